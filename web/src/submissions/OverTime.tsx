import { seriesColor } from "../charts/colors";
import { LineChart } from "../charts/LineChart";
import { useCompetition } from "../competitions/context";
import { formatTime } from "../lib/format";
import { bestSoFar } from "../runs/runs";
import { Card } from "../ui/Card";
import { sentAt, useLoadedBoard } from "./board";

const msPerDay = 24 * 60 * 60 * 1000;

export function OverTime() {
  const { metric } = useCompetition();
  const scored = useLoadedBoard()
    .submissions.filter((submission) => submission.public.score !== null)
    .toSorted((a, b) => Date.parse(sentAt(a)) - Date.parse(sentAt(b)));
  const [first] = scored;
  if (!first || scored.length < 2) return null;
  const scores = scored.flatMap((submission) => submission.public.score ?? []);
  const lines = [
    { label: "Best public so far", color: seriesColor(0), values: bestSoFar(scores, metric) },
    { label: "Public", color: seriesColor(0), unjoined: true, values: scores },
    { label: "CV", color: "var(--muted)", unjoined: true, values: scored.map(({ cv }) => cv) },
    { label: "Private", color: seriesColor(1), unjoined: true, values: scored.map((one) => one.private.score) },
  ].filter(({ values }) => values.some((value) => value !== null));
  const days = scored.map((submission) => (Date.parse(sentAt(submission)) - Date.parse(sentAt(first))) / msPerDay);
  // Within a day or two, whole days would not tell submissions apart.
  const byDay = (days.at(-1) ?? 0) > 2;
  return (
    <Card title="Progress" hint={`Since ${formatTime(sentAt(first))}.`}>
      <LineChart
        label="Scores over time"
        xName={byDay ? "Day" : "Submission"}
        x={byDay ? days : scored.map((_, index) => index + 1)}
        lines={lines}
        height={200}
      />
    </Card>
  );
}
