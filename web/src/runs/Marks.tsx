import { Pencil, Star, Tag } from "lucide-react";
import { useState } from "react";
import { useChangeRuns } from "../api/runs";
import type { Run } from "../api/types";
import { distinct } from "../lib/collections";
import { plural } from "../lib/format";
import { Badge } from "../ui/Badge";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { NameField } from "../ui/NameField";

export function StarButton({ run }: { run: Run }) {
  const change = useChangeRuns([run]);
  const starred = change.isPending ? change.variables.starred : run.starred;
  return (
    <IconButton
      label={`Star run ${run.id}`}
      aria-pressed={starred}
      onClick={() => change.mutate({ starred: !starred })}
    >
      <Star {...(starred && { color: "var(--warn)", fill: "var(--warn)" })} />
    </IconButton>
  );
}

export function Tags({ run }: { run: Run }) {
  return (
    <span className="inline" title={run.tags.join(" ")}>
      {run.tags.map((tag) => (
        <Badge key={tag} color="var(--accent)">
          {tag}
        </Badge>
      ))}
    </span>
  );
}

/** Edits the tags that the runs share. A single run also has its name and note. */
function MarksDialog({ runs, onClose }: { runs: Run[]; onClose: () => void }) {
  const only = runs.length === 1 ? runs[0] : undefined;
  const shared = (runs[0]?.tags ?? []).filter((tag) => runs.every((run) => run.tags.includes(tag)));
  const [typed, setTyped] = useState(shared.join(" "));
  const [name, setName] = useState(only?.name ?? "");
  const [note, setNote] = useState(only?.note ?? "");
  const change = useChangeRuns(runs);

  function save() {
    const tags = distinct(typed.split(/[\s,]+/).filter(Boolean));
    const removed = shared.filter((tag) => !tags.includes(tag));
    change.mutate({ add_tags: tags, remove_tags: removed, ...(only && { name, note }) }, { onSuccess: onClose });
  }
  return (
    <Dialog
      title={only ? `Run #${only.id}` : `Tag ${plural(runs.length, "run")}`}
      confirm="Save"
      action={change}
      onConfirm={save}
      onClose={onClose}
    >
      {only && <NameField value={name} onChange={setName} />}
      <Field label="Tags" hint={`Words with spaces between.${only ? "" : " Tags that only some of them have stay."}`}>
        {(control) => <input {...control} value={typed} onChange={(event) => setTyped(event.target.value)} />}
      </Field>
      {only && (
        <Field label="Note">
          {(control) => (
            <textarea {...control} rows={5} value={note} onChange={(event) => setNote(event.target.value)} />
          )}
        </Field>
      )}
    </Dialog>
  );
}

export function EditMarks({ runs }: { runs: Run[] }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={runs.length > 1 ? Tag : Pencil} onClick={() => setOpen(true)}>
        {runs.length > 1 ? "Tag" : "Edit"}
      </Button>
      {open && <MarksDialog runs={runs} onClose={() => setOpen(false)} />}
    </>
  );
}
