import type { Part } from "../api/submissions";
import { seriesColor } from "../charts/colors";
import { Legend } from "../charts/Legend";
import { Scatter } from "../charts/Scatter";
import { useCompetition } from "../competitions/context";
import { formatScore } from "../lib/format";
import { Card } from "../ui/Card";
import { parts, partTitles, titleOf, useLoadedBoard } from "./board";
import { OverTime } from "./OverTime";
import { LeaderboardCard, SolutionCard } from "./Sources";

const finalKey = { label: "Final pick", color: seriesColor(2) };

function CvAgainst({ part }: { part: Part }) {
  const { metric } = useCompetition();
  const board = useLoadedBoard();
  const correlation = board[`cv_${part}`];
  const dots = board.submissions.flatMap((submission) => {
    const {
      id,
      cv,
      final,
      [part]: { score },
    } = submission;
    if (cv === null || score === null) return [];
    const title = `${titleOf(submission)}\nCV ${formatScore(cv)}, ${part} ${formatScore(score)}`;
    return { key: id, x: cv, y: score, color: final ? finalKey.color : seriesColor(0), title };
  });
  const title = `CV against ${part} score`;
  const hint =
    correlation === null
      ? "A rank correlation needs three different submissions with both scores."
      : `Rank correlation ${correlation.toFixed(2)}. Near 1, CV orders them as the leaderboard does.`;
  return (
    <Card title={title} hint={dots.length > 0 && hint}>
      {dots.length > 0 ? (
        <>
          <Scatter label={title} xName={`CV ${metric.title}`} yName={partTitles[part]} dots={dots} />
          {dots.some(({ color }) => color === finalKey.color) && <Legend keys={[finalKey]} />}
        </>
      ) : (
        <p className="muted">
          {part === "private" && board.private_hidden
            ? "Private scores are hidden."
            : `No submission from a run has a ${part} score yet.`}
        </p>
      )}
    </Card>
  );
}

export function LeaderboardTab() {
  return (
    <>
      <div className="fields">
        {parts.map((part) => (
          <LeaderboardCard key={part} part={part} />
        ))}
        <SolutionCard />
      </div>
      <div className="halves">
        {parts.map((part) => (
          <CvAgainst key={part} part={part} />
        ))}
      </div>
      <OverTime />
    </>
  );
}
