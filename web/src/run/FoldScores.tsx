import type { RunDetail } from "../api/types";
import { seriesColor } from "../charts/colors";
import { Swatch, type Key } from "../charts/Legend";
import { formatCount, formatScore, formatSeconds } from "../lib/format";
import { hasTrees, isTrained } from "../runs/runs";
import { StateBadge } from "../runs/StateBadge";
import { Card } from "../ui/Card";

export const foldKey = (fold: number): Key => ({ label: `Fold ${fold}`, color: seriesColor(fold - 1) });

export function FoldScores({ run }: { run: RunDetail }) {
  if (run.folds.length === 0) return null;
  return (
    <Card title="Fold scores" flush>
      <table>
        <thead>
          <tr>
            <th>Fold</th>
            <th className="numeric">Score</th>
            {hasTrees(run) && <th className="numeric">Trees</th>}
            {isTrained(run) && <th className="numeric">Time</th>}
          </tr>
        </thead>
        <tbody>
          {run.folds.map(({ fold, state, score, trees, seconds }) => (
            <tr key={fold}>
              <th scope="row">
                <span className="inline">
                  <Swatch {...foldKey(fold)} />
                  {foldKey(fold).label}
                </span>
              </th>
              {state === "finished" ? (
                <>
                  <td className="numeric">
                    <strong>{formatScore(score)}</strong>
                  </td>
                  {hasTrees(run) && <td className="numeric">{formatCount(trees)}</td>}
                  {isTrained(run) && <td className="numeric">{formatSeconds(seconds.total)}</td>}
                </>
              ) : (
                <td colSpan={3} className="numeric">
                  <StateBadge state={state} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
