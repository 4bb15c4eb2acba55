import { BookmarkPlus } from "lucide-react";
import { useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { useDeleteFilter, useSavedFilters, useSaveFilter } from "../api/runs";
import { useCompetition } from "../competitions/context";
import { Button } from "../ui/Button";
import { Chip, Chips } from "../ui/Chip";
import { DeleteButton } from "../ui/DeleteButton";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";

function SaveDialog({ query, onClose }: { query: string; onClose: () => void }) {
  const save = useSaveFilter(useCompetition().id);
  const [name, setName] = useState("");
  return (
    <Dialog
      title="Save this filter"
      confirm="Save"
      action={save}
      onConfirm={() => save.mutate({ name, query }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Field label="Name" hint="The order and the columns are saved with it.">
        {(control) => <input {...control} required value={name} onChange={(event) => setName(event.target.value)} />}
      </Field>
    </Dialog>
  );
}

/** A saved filter is a query of the table's address. */
export function SavedFilters() {
  const filters = useSavedFilters(useCompetition().id).data ?? [];
  const query = useLocation().search.slice(1);
  const navigate = useNavigate();
  const remove = useDeleteFilter();
  const [saving, setSaving] = useState(false);
  const current = filters.find((filter) => filter.query === query);
  return (
    <>
      {filters.length > 0 && (
        <Chips aria-label="Saved filters">
          {filters.map((filter) => (
            <Chip
              key={filter.id}
              pressed={filter === current}
              onClick={() => void navigate({ search: filter === current ? "" : `?${filter.query}` })}
            >
              {filter.name}
            </Chip>
          ))}
        </Chips>
      )}
      {current ? (
        <DeleteButton
          key={current.id}
          what={`the filter “${current.name}”`}
          label="Delete filter"
          action={remove}
          onConfirm={() => remove.mutate(current.id)}
        >
          Its runs stay.
        </DeleteButton>
      ) : (
        <Button icon={BookmarkPlus} disabled={query === ""} onClick={() => setSaving(true)}>
          Save filter
        </Button>
      )}
      {saving && <SaveDialog query={query} onClose={() => setSaving(false)} />}
    </>
  );
}
