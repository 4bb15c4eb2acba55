import { Dices, GitCompareArrows, Send } from "lucide-react";
import { useState } from "react";
import { useEditSubmissions, useImportScores, useUploadSubmissions, type Submission } from "../api/submissions";
import { useCompetition } from "../competitions/context";
import { plural } from "../lib/format";
import { TrashButton } from "../trash/TrashButton";
import { LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { ErrorNotice, Notice, Notices } from "../ui/Notice";
import { selectionColumn } from "../ui/selection";
import { useChosen, useLoadedBoard } from "./board";
import { submissionColumns } from "./columns";
import { EditSubmission } from "./EditSubmission";
import { FileButton } from "./FileButton";
import { FromRunButton } from "./MakeSubmission";

function ChosenActions({ ids }: { ids: number[] }) {
  const search = `?chosen=${ids.join(",")}`;
  return (
    <>
      {ids.length > 1 && (
        <>
          <LinkButton to={`compare${search}`} icon={GitCompareArrows}>
            Compare {ids.length}
          </LinkButton>
          <LinkButton to={`shake-up${search}`} icon={Dices}>
            Shake up {ids.length}
          </LinkButton>
        </>
      )}
      <TrashButton kind="submission" ids={ids} what={plural(ids.length, "submission")}>
        Their scores go with them, and their runs stay.
      </TrashButton>
    </>
  );
}

export function ListTab() {
  const competition = useCompetition();
  const { submissions, leaderboards, private_hidden: privateHidden } = useLoadedBoard();
  const [chosen, setChosen] = useChosen();
  const [editing, setEditing] = useState<Submission>();
  const edit = useEditSubmissions();
  const upload = useUploadSubmissions(competition.id);
  const scores = useImportScores(competition.id);

  const columns = [
    selectionColumn({
      rows: submissions,
      keyOf: ({ id }) => id,
      nameOf: ({ id }) => `#${id}`,
      selected: new Set(chosen),
      onChange: (ids) => setChosen([...ids]),
    }),
    ...submissionColumns({
      competition,
      privateHidden,
      ranked: leaderboards.map(({ part }) => part),
      onFinal: ({ id, final }) => edit.mutate([[id, { final: !final }]]),
      onEdit: setEditing,
    }),
  ];
  const merged = scores.data;
  return (
    <>
      <div className="row">
        <FromRunButton />
        <FileButton action={upload} multiple>
          Upload submissions
        </FileButton>
        <FileButton action={scores}>Import Kaggle scores</FileButton>
        <div className="row push">{chosen.length > 0 && <ChosenActions ids={chosen} />}</div>
      </div>
      {[upload, scores, edit].map(({ error }, index) => (
        <ErrorNotice key={index} error={error} />
      ))}
      {merged && (
        <Notice tone="good">
          Scores imported: {merged.matched} matched by name, {merged.added} added without a file, {merged.known} already
          known{merged.failed > 0 && `, ${merged.failed} left out because Kaggle refused them`}.
        </Notice>
      )}
      <Notices notices={merged?.notices ?? []} />
      <Card flush>
        <DataTable
          label="Submissions"
          rows={submissions}
          columns={columns}
          defaultSort="-time"
          rowKey={({ id }) => id}
          isSelected={({ id }) => chosen.includes(id)}
          empty={
            <Empty icon={Send} title="No submissions yet">
              Make one from a run, upload files made elsewhere, or import what{" "}
              <code>kaggle competitions submissions --csv</code> prints.
            </Empty>
          }
        />
      </Card>
      {editing && <EditSubmission submission={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
