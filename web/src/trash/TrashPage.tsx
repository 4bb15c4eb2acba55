import { Trash2, Undo2 } from "lucide-react";
import { useEffect } from "react";
import { useEmptyTrash, usePurge, useRestore, useTrash, type TrashEntry } from "../api/trash";
import { formatTime, plural } from "../lib/format";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { DataTable, type Column } from "../ui/DataTable";
import { DeleteButton } from "../ui/DeleteButton";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { offerUndo } from "./undo";

const kinds: Record<TrashEntry["kind"], { title: string; lost: string }> = {
  competition: { title: "Competition", lost: "Its files, runs, sweeps and submissions go too." },
  fold_scheme: { title: "Fold scheme", lost: "The deleted runs that used it go too." },
  run: { title: "Run", lost: "Blends, submissions and runs that were made from it stay whole." },
  submission: { title: "Submission", lost: "Its file and scores go too." },
  sweep: { title: "Sweep", lost: "Its runs stay." },
  logged_model: { title: "Logged model", lost: "Its artifacts go too." },
};

const nameOf = ({ kind, id, name }: TrashEntry) => (kind === "run" || name === "" ? `#${id} ${name}`.trim() : name);

function Purge({ entry }: { entry: TrashEntry }) {
  const purge = usePurge();
  return (
    <DeleteButton what={nameOf(entry)} label="Delete for good" action={purge} onConfirm={() => purge.mutate(entry)}>
      {kinds[entry.kind].lost}
    </DeleteButton>
  );
}

function words(header: string, width: number, value: (entry: TrashEntry) => string): Column<TrashEntry> {
  return { id: header.toLowerCase(), header, width, value, cell: value };
}

function Entries({ entries }: { entries: TrashEntry[] }) {
  const restore = useRestore();
  const columns: Column<TrashEntry>[] = [
    words("Name", 240, nameOf),
    words("Kind", 110, ({ kind }) => kinds[kind].title),
    words("Competition", 180, (entry) => entry.competition_name),
    { ...words("Deleted", 120, (entry) => entry.deleted_at), cell: (entry) => formatTime(entry.deleted_at) },
    {
      id: "actions",
      header: <span className="visually-hidden">Actions</span>,
      width: 270,
      numeric: true,
      cell: (entry) => (
        <span className="inline">
          <Button icon={Undo2} title={`Restore ${nameOf(entry)}`} onClick={() => restore.mutate([entry])}>
            Restore
          </Button>
          <Purge entry={entry} />
        </span>
      ),
    },
  ];
  const empty = (
    <Empty icon={Trash2} title="The trash is empty">
      What you delete waits here until you empty it.
    </Empty>
  );
  return (
    <>
      <ErrorNotice error={restore.error} />
      <Card flush>
        <DataTable
          label="Trash"
          rows={entries}
          columns={columns}
          rowKey={({ kind, id }) => `${kind} ${id}`}
          rowHeight={48}
          empty={empty}
        />
      </Card>
    </>
  );
}

export function TrashPage() {
  const trash = useTrash();
  const empty = useEmptyTrash();
  const count = trash.data?.length ?? 0;
  // What it offers may be restored or deleted here.
  useEffect(() => offerUndo(undefined), []);
  const actions = count > 0 && (
    <DeleteButton
      what={plural(count, "item")}
      label="Empty the trash"
      action={empty}
      onConfirm={() => empty.mutate({})}
    >
      Their files leave the disk. Blends, submissions and runs that were made from them stay whole.
    </DeleteButton>
  );
  return (
    <Page
      title="Trash"
      subtitle="What is here can be restored, and takes disk space until it is deleted for good."
      actions={actions}
    >
      <Loaded query={trash}>{(entries) => <Entries entries={entries} />}</Loaded>
    </Page>
  );
}
