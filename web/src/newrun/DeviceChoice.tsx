import type { Device } from "../api/types";
import { DeviceBadge } from "../devices/DeviceBadge";
import { toggled } from "../lib/collections";
import styles from "./DeviceChoice.module.css";

interface Props {
  devices: Device[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

export function DeviceChoice({ devices, chosen, onChange }: Props) {
  return (
    <fieldset className={styles.devices}>
      <legend>Devices</legend>
      {devices.map(({ id, name, problem }) => (
        <label key={id}>
          <input
            type="checkbox"
            disabled={Boolean(problem)}
            checked={chosen.includes(id)}
            onChange={() => onChange(toggled(chosen, id))}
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
