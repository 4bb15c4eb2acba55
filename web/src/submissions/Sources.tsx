import { X } from "lucide-react";
import { useDeleteLeaderboard, useImportLeaderboard, useUploadSolution, type Part } from "../api/submissions";
import { useCompetition } from "../competitions/context";
import { formatCount, plural } from "../lib/format";
import { IconButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { ErrorNotice } from "../ui/Notice";
import { partTitles, useLoadedBoard } from "./board";
import { FileButton } from "./FileButton";

export function LeaderboardCard({ part }: { part: Part }) {
  const { id } = useCompetition();
  const board = useLoadedBoard().leaderboards.find((one) => one.part === part);
  const load = useImportLeaderboard(id, part);
  const remove = useDeleteLeaderboard(id, part);
  const actions = (
    <>
      <FileButton action={load}>{board ? "Replace" : "Import"}</FileButton>
      {board && (
        <IconButton icon={X} label={`Remove the ${part} leaderboard`} onClick={() => remove.mutate(undefined)} />
      )}
    </>
  );
  return (
    <Card
      title={`${partTitles[part]} leaderboard`}
      actions={actions}
      status={<ErrorNotice error={load.error ?? remove.error} />}
    >
      {board ? (
        <p title={board.name}>
          {plural(board.teams, "team")}
          {board.partial && ", from the first page only, so medals are not known"}
        </p>
      ) : (
        <p className="muted">Kaggle’s zip or CSV gives each score a rank and a medal.</p>
      )}
    </Card>
  );
}

export function SolutionCard() {
  const { id, solution } = useCompetition();
  const load = useUploadSolution(id);
  const actions = <FileButton action={load}>{solution ? "Replace" : "Add"}</FileButton>;
  return (
    <Card title="Solution" actions={actions} status={<ErrorNotice error={load.error} />}>
      {solution ? (
        `${formatCount(solution.public_rows)} public and ${plural(solution.private_rows, "private row")}`
      ) : (
        <p className="muted">With the answers for test, Podium scores each submission itself.</p>
      )}
    </Card>
  );
}
