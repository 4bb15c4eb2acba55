import { Columns3, Plus, X } from "lucide-react";
import { useState } from "react";
import { shortLabel } from "../runs/parameters";
import { Button, IconButton } from "../ui/Button";
import { ColumnPicker } from "./ColumnPicker";

interface Props {
  id: string;
  name: string;
  sets: string[][];
  onChange: (sets: string[][]) => void;
}

/** One set of columns, or several to try in turn. */
export function ColumnSets({ name, sets: given, onChange, ...control }: Props) {
  const sets = given.length > 0 ? given : [[]];
  const [editing, setEditing] = useState<number>();
  return (
    <div {...control} role="group" aria-label={name} className="row">
      {sets.map((set, index) => (
        <span key={index} className="inline">
          <Button icon={Columns3} title="Choose columns" onClick={() => setEditing(index)}>
            <span className="truncate">{shortLabel(set)}</span>
          </Button>
          {sets.length > 1 && (
            <IconButton label={`Remove set ${index + 1}`} icon={X} onClick={() => onChange(sets.toSpliced(index, 1))} />
          )}
        </span>
      ))}
      <Button variant="quiet" icon={Plus} onClick={() => setEditing(sets.length)}>
        Another set to try
      </Button>
      {editing !== undefined && (
        <ColumnPicker
          title={`Choose ${name}`}
          initial={sets[editing] ?? []}
          onPick={(set) => onChange(sets.toSpliced(editing, 1, set))}
          onClose={() => setEditing(undefined)}
        />
      )}
    </div>
  );
}
