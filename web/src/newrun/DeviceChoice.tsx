import { Sparkles } from "lucide-react";
import type { Device } from "../api/types";
import { DeviceBadge } from "../devices/DeviceBadge";
import { toggled } from "../lib/collections";
import { Badge } from "../ui/Badge";
import styles from "./DeviceChoice.module.css";

interface Props {
  devices: Device[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
  offersAuto?: boolean;
}

export const auto = "auto";

export function DeviceChoice({ devices, chosen, onChange, offersAuto }: Props) {
  const named = chosen.filter((id) => id !== auto);
  return (
    <fieldset className={styles.devices}>
      <legend>Devices</legend>
      {offersAuto && (
        <label>
          <input
            type="checkbox"
            checked={chosen.includes(auto)}
            onChange={({ target }) => onChange(target.checked ? [auto] : [])}
          />
          <Badge icon={Sparkles}>{auto}</Badge>
          <span className="muted small truncate">Whichever will finish first</span>
        </label>
      )}
      {devices.map(({ id, name, problem }) => (
        <label key={id}>
          <input
            type="checkbox"
            disabled={Boolean(problem)}
            checked={chosen.includes(id)}
            onChange={() => onChange(toggled(named, id))}
          />
          <DeviceBadge device={id} />
          <span className="muted small truncate" title={name}>
            {problem ? "Cannot be used" : name}
          </span>
          {problem && <span className={styles.problem}>{problem}</span>}
        </label>
      ))}
    </fieldset>
  );
}
