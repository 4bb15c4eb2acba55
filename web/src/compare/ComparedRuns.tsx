import { X } from "lucide-react";
import { useNavigate } from "react-router";
import type { Comparison, Run } from "../api/types";
import { Swatch } from "../charts/Legend";
import { useCompetition } from "../competitions/context";
import { distinct } from "../lib/collections";
import { formatCount, formatSeconds, none } from "../lib/format";
import { comparePath } from "../lib/paths";
import { Fingerprint } from "../runs/Fingerprint";
import { Outcome } from "../runs/Outcome";
import { valueLabel } from "../runs/parameters";
import { RunLink } from "../runs/RunLink";
import { ranked } from "../runs/runs";
import { SourceBadge } from "../runs/SourceBadge";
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
    ...parameters.map(({ name, values }) => ({
      name,
      values: values.map((value) => (value === null ? none : valueLabel(value))),
    })),
    ...differing(
      "Folds",
      runs.map((run) => run.fold_scheme),
    ),
    ...differing(
      "Version",
      runs.map((run) => run.version),
    ),
  ];
  const figure = (run: Run, value: number, format: (value: number) => string) => (
    <td className="numeric">{run.state === "finished" && (value ? format(value) : none)}</td>
  );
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
            <th>Source</th>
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
                <SourceBadge run={run} />
              </td>
              {differences.map(({ name, values }) => (
                <td key={name} className={styles.differs} title={values[index]}>
                  {values[index]}
                </td>
              ))}
              <td>
                <Outcome run={run} best={run.score === best?.score} />
              </td>
              {figure(run, run.bins, formatCount)}
              {figure(run, run.trees, formatCount)}
              {figure(run, run.seconds.total, formatSeconds)}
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
