import { Plus, RotateCcw, X } from "lucide-react";
import { useState } from "react";
import { useChangeCompetition } from "../api/mutations";
import type { CompetitionDetail } from "../api/types";
import { useCompetition } from "../competitions/context";
import { distinct } from "../lib/collections";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SelectField } from "../ui/Select";
import styles from "./JoinDialog.module.css";

export type DataFile = CompetitionDetail["files"][number];
type Link = NonNullable<DataFile["survey"]["join"]>;

export function JoinDialog({ file, onClose }: { file: DataFile; onClose: () => void }) {
  const { id, columns, id_column: idColumn } = useCompetition();
  const change = useChangeCompetition(id);
  const { join, columns: theirs = [] } = file.survey;
  const own = columns.filter((column) => column.file !== file.name && column.role !== "target");
  const names = distinct([...own.map(({ name }) => name), ...(join?.keys ?? []).map(({ main }) => main)]);
  const times = own.filter(({ kind }) => kind === "date" || kind === "numeric").map(({ name }) => name);
  const firstKey = { main: names.includes(idColumn) ? idColumn : (names[0] ?? ""), side: theirs[0] ?? "" };
  const [link, setLink] = useState<Link>(join ?? {});
  const keys = link.keys ?? [firstKey];
  const setKeys = (changed: typeof keys) => setLink({ ...link, keys: changed });

  function save(chosen: Link) {
    // A file that the user left unused gets its role inferred again, now that it has a key.
    const roles = file.role === "unused" ? { [file.id]: "" } : {};
    change.mutate({ joins: { [file.name]: chosen }, roles }, { onSuccess: onClose });
  }

  return (
    <Dialog
      title={`How ${file.name} joins`}
      confirm="Join"
      action={change}
      onConfirm={() => save({ ...link, keys })}
      onClose={onClose}
    >
      {keys.map((key, index) => (
        <div key={index} className={styles.key}>
          <SelectField
            label="Column of train"
            value={key.main}
            options={names}
            onChange={(main) => setKeys(keys.with(index, { ...key, main }))}
          />
          <SelectField
            label="equals the file's"
            value={key.side}
            options={theirs}
            onChange={(side) => setKeys(keys.with(index, { ...key, side }))}
          />
          <IconButton
            label={`Remove key ${index + 1}`}
            icon={X}
            disabled={keys.length === 1}
            onClick={() => setKeys(keys.toSpliced(index, 1))}
          />
        </div>
      ))}
      {file.role === "history" && (
        <div className="fields">
          <SelectField
            label="Order"
            hint="Says which rows are first and last"
            value={link.order ?? ""}
            options={[{ value: "", label: "As in the file" }, ...theirs]}
            onChange={(order) => setLink({ ...link, order, before: order && (link.before ?? "") })}
          />
          <SelectField
            label="Only rows before"
            hint="Keeps each row from seeing its future"
            value={link.before ?? ""}
            disabled={!link.order}
            options={[{ value: "", label: "No limit" }, ...times]}
            onChange={(before) => setLink({ ...link, before })}
          />
        </div>
      )}
      <div className="row">
        <Button icon={Plus} onClick={() => setKeys([...keys, firstKey])}>
          Add a key
        </Button>
        <Button variant="quiet" icon={RotateCcw} disabled={change.isPending} onClick={() => save({})}>
          Infer it again
        </Button>
      </div>
    </Dialog>
  );
}
