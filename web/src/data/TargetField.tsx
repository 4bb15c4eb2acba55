import { useState } from "react";
import { useChangeCompetition } from "../api/mutations";
import { useCompetition } from "../competitions/context";
import { formatList, plural } from "../lib/format";
import { ColumnPicker } from "../newrun/ColumnPicker";
import { SelectField } from "../ui/Select";

// No column can have these names, since names are trimmed.
const [present, several] = [" present", " several"];

export function TargetField({ change }: { change: ReturnType<typeof useChangeCompetition> }) {
  const { targets, columns } = useCompetition();
  const [picking, setPicking] = useState(false);
  const candidates = columns.filter(({ role }) => role !== "id");
  const [first = "", second] = targets;
  const asked = change.isPending ? change.variables.target : undefined;
  return (
    <>
      <SelectField
        label="Target"
        hint={second && targets.length <= 4 ? formatList(targets) : ""}
        value={asked ?? (second ? present : first)}
        options={[
          ...(second ? [{ value: present, label: plural(targets.length, "target") }] : []),
          ...columns.map(({ name }) => name),
          { value: several, label: "Several…" },
        ]}
        onChange={(target) => (target === several ? setPicking(true) : change.mutate({ target }))}
      />
      {picking && (
        <ColumnPicker
          title="Targets"
          among={candidates}
          initial={targets}
          onPick={(picked) => change.mutate({ targets: picked })}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}
