import type { RunDetail } from "../api/types";
import { formatScore } from "../lib/format";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";

export function TargetScores({ run: { target_scores: scores = [] } }: { run: RunDetail }) {
  if (scores.length === 0) return null;
  return (
    <Card title="Scores by target">
      <Facts facts={Object.fromEntries(scores.map(({ target, score }) => [target, formatScore(score)]))} />
    </Card>
  );
}
