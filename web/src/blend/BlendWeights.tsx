import { useState } from "react";
import { useMetrics, useRuns } from "../api/queries";
import type { Blend } from "../api/runs";
import type { RunDetail } from "../api/types";
import { useCompetition } from "../competitions/context";
import { largest } from "../lib/collections";
import { formatNumber, formatScore, plural } from "../lib/format";
import { RunLink } from "../runs/RunLink";
import { runName } from "../runs/runs";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Meter } from "../ui/Meter";
import { Notice } from "../ui/Notice";
import { methods } from "./methods";

interface Props {
  run: RunDetail;
  blend: Blend;
}

const formatWeight = (weight: number) => weight.toFixed(3);

/** Says whether blending did better than its best run. */
export function BlendVerdict({ run, blend }: Props) {
  // A formula is not among the listed metrics.
  const metric = [useCompetition().metric, ...(useMetrics().data ?? [])].find(({ name }) => name === run.metric);
  const sign = metric?.higher_is_better === false ? -1 : 1;
  const best = blend.members
    .flatMap(({ run_id: id, score }) => (score === null ? [] : { id, score }))
    .sort((a, b) => sign * (b.score - a.score))[0];
  if (!best || run.score === null) return null;
  const gain = sign * (run.score - best.score);
  const rival = `${blend.formula ? "run" : "its best run,"} #${best.id} (${formatScore(best.score)})`;
  return (
    <Notice
      tone={gain > 0 ? "good" : "muted"}
      title={gain > 0 ? `Better than ${rival}, by ${formatNumber(gain)}` : `No gain over ${rival}`}
    >
      {!["mean", "rank_mean", "formula"].includes(blend.method) &&
        `Each fold was scored with weights fitted without it. On the rows that they were fitted to, the final weights score ${formatScore(blend.fitted_score)}.`}
    </Notice>
  );
}

export function BlendWeights({ run, blend }: Props) {
  const runs = useRuns(run.competition_id).data;
  const [showAll, setShowAll] = useState(false);
  if (blend.formula) {
    return (
      <Card title="Formula" hint="Out of fold, groups are made within each fold.">
        <code>{blend.formula}</code>
      </Card>
    );
  }
  const finished = run.state === "finished";
  const members = blend.members.toSorted((a, b) => b.weight - a.weight);
  const shown = members.filter((member) => showAll || !finished || member.weight !== 0);
  const heaviest = largest(members.map((member) => Math.abs(member.weight)));
  const intercept = blend.intercept === 0 ? "" : ` The intercept is ${formatNumber(blend.intercept)}.`;
  const more = shown.length < members.length && (
    <Button onClick={() => setShowAll(true)}>Show {plural(members.length - shown.length, "unused run")}</Button>
  );
  return (
    <Card title="Weights" hint={methods[blend.method].help + intercept} actions={more} flush>
      <table>
        <thead>
          <tr>
            <th>Run</th>
            <th className="numeric">Its score</th>
            <th className="numeric">Weight</th>
            <th className="numeric">Range over folds</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((member) => {
            const { run_id: id, weight, fold_weights: byFold } = member;
            const source = runs?.find((each) => each.id === id);
            return (
              <tr key={id}>
                <th scope="row" className="fill truncate">
                  {source ? (
                    <RunLink run={source} />
                  ) : (
                    <span className="muted">
                      #{id} {runName(member)} {runs && "(deleted)"}
                    </span>
                  )}
                </th>
                <td className="numeric">{formatScore(member.score)}</td>
                <td className="numeric">
                  {finished && (
                    <span className="inline">
                      <Meter share={Math.abs(weight) / heaviest} color={weight < 0 ? "var(--bad)" : undefined} />
                      <strong>{formatWeight(weight)}</strong>
                    </span>
                  )}
                </td>
                <td className="numeric muted">
                  {finished && `${formatWeight(Math.min(...byFold))} to ${formatWeight(Math.max(...byFold))}`}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Card>
  );
}
