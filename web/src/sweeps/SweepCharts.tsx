import type { SweepDetail } from "../api/sweeps";
import { Bars } from "../charts/Bars";
import { seriesColor } from "../charts/colors";
import { Legend } from "../charts/Legend";
import { LineChart } from "../charts/LineChart";
import { formatPercent } from "../lib/format";
import { bestSoFar } from "../runs/runs";
import { Card } from "../ui/Card";
import { ParallelCoordinates, ScoreAgainstEach, trialKeys } from "./plots";
import { bestFirst, scoredTrials } from "./sweeps";

function Progress({ sweep }: { sweep: SweepDetail }) {
  // The runs that only measure time would stretch the scale.
  const complete = sweep.trials.filter((trial) => trial.score !== null && trial.stage !== "timing");
  if (complete.length < 2) return null;
  const scores = complete.flatMap((trial) => trial.score ?? []);
  const lines = [
    { label: "Best so far", color: seriesColor(0), values: bestSoFar(scores, sweep) },
    { label: "Each run", color: "var(--muted)", unjoined: true, values: scores },
  ];
  const xName = sweep.kind === "autopilot" ? "Step" : "Trial";
  return (
    <Card title="Progress">
      <LineChart label="Scores in order" xName={xName} x={complete.map((t) => t.number)} lines={lines} height={180} />
    </Card>
  );
}

function Importances({ sweep: { importances } }: { sweep: SweepDetail }) {
  const bars = importances.map(({ name, share }) => ({
    key: name,
    label: name,
    parts: [{ value: share, color: seriesColor(0) }],
    text: formatPercent(share),
  }));
  return (
    <Card title="What mattered" hint="The share of the trials' ranking that each parameter explains alone.">
      {bars.length > 0 ? <Bars bars={bars} /> : <p className="muted">It takes more trials to tell.</p>}
    </Card>
  );
}

export function SweepCharts({ sweep }: { sweep: SweepDetail }) {
  const trials = bestFirst(scoredTrials(sweep.trials), sweep);
  const { space } = sweep.settings;
  if (!space || trials.length === 0) return <Progress sweep={sweep} />;
  return (
    <>
      <Card title="Parallel coordinates" hint="A line is a trial." actions={<Legend keys={trialKeys} />}>
        <ParallelCoordinates trials={trials} space={space} />
      </Card>
      <div className="halves">
        <Importances sweep={sweep} />
        <Progress sweep={sweep} />
      </div>
      <Card title="Score against each parameter">
        <ScoreAgainstEach trials={trials} space={space} />
      </Card>
    </>
  );
}
