import type { Run } from "../api/types";
import { LineChart } from "../charts/LineChart";
import { useCompetition } from "../competitions/context";
import { formatSeconds } from "../lib/format";
import { Card } from "../ui/Card";
import { againstBorderCount } from "./analysis";

const common = { xName: "border_count", points: true, height: 170 };

export function BorderCountCharts({ runs }: { runs: Run[] }) {
  const { metric } = useCompetition();
  const scores = againstBorderCount(
    runs.filter((run) => run.metric === metric.name),
    (run) => run.score ?? 0,
  );
  const times = againstBorderCount(runs, (run) => run.seconds.total);
  if (scores.x.length < 2) return null;
  return (
    <div className="halves">
      <Card
        title="Score against border_count"
        hint={`${metric.title}; ${metric.higher_is_better ? "higher" : "lower"} is better`}
      >
        <LineChart label="Score against border_count" {...common} {...scores} />
      </Card>
      <Card title="Time against border_count" hint="All folds">
        <LineChart label="Time against border_count" {...common} {...times} fromZero formatY={formatSeconds} />
      </Card>
    </div>
  );
}
