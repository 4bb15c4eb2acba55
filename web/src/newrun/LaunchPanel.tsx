import { Play } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useCreateRuns } from "../api/mutations";
import type { Device, Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { plural } from "../lib/format";
import { competitionPath, runPath } from "../lib/paths";
import { shortLabel } from "../runs/parameters";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";
import { NameField } from "../ui/NameField";
import { ErrorNotice } from "../ui/Notice";
import { SelectField } from "../ui/Select";
import { auto, DeviceChoice } from "./DeviceChoice";
import { gridSize, requestOf, type Setting } from "./draft";
import styles from "./LaunchPanel.module.css";

interface Props {
  devices: Device[];
  settings: Setting[];
  /** The run being cloned. */
  source: Run | undefined;
}

/** Fields outside the panel join its form by this id, so that Enter in any of them starts the runs. */
export const launchFormId = "launch";

export function LaunchPanel({ devices, settings, source }: Props) {
  const { id, fold_schemes: schemes } = useCompetition();
  const navigate = useNavigate();
  const create = useCreateRuns(id);
  const [name, setName] = useState("");
  const usable = devices.filter((device) => !device.problem).map((device) => device.id);
  const offersAuto = usable.length > 1;
  const [chosen, setChosen] = useState(offersAuto ? [auto] : usable);
  const [scheme, setScheme] = useState(source?.fold_scheme ?? schemes[0]?.name ?? "");
  const size = gridSize(settings, chosen);
  const facts = settings.map(
    ({ name, values }) => [name, <strong key={name}>{values.map(shortLabel).join(" · ")}</strong>] as const,
  );

  function onSuccess([first, ...others]: Run[]) {
    void navigate(first && others.length === 0 ? runPath(first) : competitionPath(id, "runs"));
  }

  return (
    <form
      id={launchFormId}
      className={styles.panel}
      onSubmit={(event) => {
        event.preventDefault();
        create.mutate(
          { name: name.trim(), devices: chosen, fold_scheme: scheme, ...requestOf(settings) },
          { onSuccess },
        );
      }}
    >
      <Card>
        <div className="stack">
          <DeviceChoice devices={devices} chosen={chosen} onChange={setChosen} offersAuto={offersAuto} />
          <SelectField label="Folds" value={scheme} options={schemes.map((each) => each.name)} onChange={setScheme} />
          <NameField value={name} onChange={setName} />
          <div className={styles.summary} aria-live="polite">
            {settings.length > 0 ? (
              <Facts facts={Object.fromEntries(facts)} />
            ) : (
              <p className="muted">Every parameter has its default.</p>
            )}
          </div>
          <ErrorNotice error={create.error} />
          <Button type="submit" variant="primary" icon={Play} busy={create.isPending} disabled={size === 0}>
            {size === 0 ? "Choose a device" : `Start ${plural(size, "run")}`}
          </Button>
        </div>
      </Card>
    </form>
  );
}
