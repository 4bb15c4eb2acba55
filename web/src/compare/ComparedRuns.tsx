import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import type { Comparison, Run } from "../api/types";
import { Swatch } from "../charts/Legend";
import { useCompetition } from "../competitions/context";
import { DeviceBadge } from "../devices/DeviceBadge";
import { distinct } from "../lib/collections";
import { formatCount, formatSeconds } from "../lib/format";
import { comparePath } from "../lib/paths";
import { Fingerprint } from "../runs/Fingerprint";
import { Outcome } from "../runs/Outcome";
import { valueLabel } from "../runs/parameters";
import { RunLink } from "../runs/RunLink";
import { ranked } from "../runs/runs";
import { IconButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { modelColors } from "./analysis";
import styles from "./ComparedRuns.module.css";

export function ComparedRuns({ comparison: { runs, parameters } }: { comparison: Comparison }) {
  const { id, metric } = useCompetition();
  const navigate = useNavigate();
  const colorOf = modelColors(runs);
  const best = ranked(runs, metric)[0];
  const differing = (name: string, values: string[]) => (distinct(values).length > 1 ? [{ name, values }] : []);
  const differences = [
    ...parameters.map(({ name, values }) => ({ name, values: values.map(valueLabel) })),
    ...differing(
      "Folds",
      runs.map((run) => run.fold_scheme),
    ),
    ...differing(
      "Version",
      runs.map((run) => run.version),
    ),
  ];
  const figure = (run: Run, text: ReactNode) => <td className="numeric">{run.state === "finished" && text}</td>;
  const remove = (run: Run) =>
    navigate(
      comparePath(
        id,
        runs.filter((other) => other !== run),
      ),
      { preventScrollReset: true },
    );

  return (
    <Card
      title="Runs and their differences"
      hint={
        parameters.length > 0
          ? "Parameters that are not shown are the same in all"
          : "Every parameter is the same in all"
      }
      flush
    >
      <table className={styles.runs}>
        <thead>
          <tr>
            <th>Run</th>
            <th>Device</th>
            {differences.map(({ name }) => (
              <th key={name} className={styles.differs}>
                {name}
              </th>
            ))}
            <th>Score ± spread</th>
            <th className="numeric">Bins</th>
            <th className="numeric">Trees</th>
            <th className="numeric">Time</th>
            <th colSpan={2}>Fingerprint</th>
          </tr>
        </thead>
        <tbody>
          {runs.map((run, index) => (
            <tr key={run.id}>
              <th scope="row">
                <RunLink run={run} />
              </th>
              <td>
                <DeviceBadge device={run.device} name={run.device_name} />
              </td>
              {differences.map(({ name, values }) => (
                <td key={name} className={styles.differs} title={values[index]}>
                  {values[index]}
                </td>
              ))}
              <td>
                <Outcome run={run} best={run.score === best?.score} />
              </td>
              {figure(run, formatCount(run.bins))}
              {figure(run, formatCount(run.trees))}
              {figure(run, formatSeconds(run.seconds.total))}
              <td>
                <span className="inline">
                  <Swatch color={colorOf(run)} />
                  <Fingerprint value={run.fingerprint} />
                </span>
              </td>
              <td>
                <IconButton label={`Leave out run ${run.id}`} icon={X} onClick={() => void remove(run)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
