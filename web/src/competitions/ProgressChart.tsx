import type { Run } from "../api/types";
import { seriesColor } from "../charts/colors";
import { LineChart } from "../charts/LineChart";
import { bestSoFar } from "../runs/runs";
import { Card } from "../ui/Card";
import { useCompetition } from "./context";

export function ProgressChart({ runs }: { runs: Run[] }) {
  const { metric } = useCompetition();
  const inOrder = runs.toSorted((a, b) => a.id - b.id);
  const scores = inOrder.flatMap((run) => run.score ?? []);
  const lines = [
    { label: "Best so far", color: seriesColor(0), values: bestSoFar(scores, metric) },
    { label: "Each run", color: "var(--muted)", unjoined: true, values: scores },
  ];
  return (
    <Card title="Progress">
      <LineChart label="Score by run" xName="Run" x={inOrder.map((run) => run.id)} lines={lines} height={200} />
    </Card>
  );
}
