import { Plus } from "lucide-react";
import { useState } from "react";
import { useCreateFoldScheme } from "../api/mutations";
import type { FoldKind } from "../api/types";
import { useCompetition } from "../competitions/context";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { NameField } from "../ui/NameField";
import { ErrorNotice } from "../ui/Notice";
import { NumberField } from "../ui/NumberField";
import { SelectField } from "../ui/Select";
import { foldKinds, isShuffled } from "./schemes";

const kindOptions = Object.entries(foldKinds).map(([value, { title }]) => ({ value: value as FoldKind, label: title }));

export function SchemeForm() {
  const { id, columns } = useCompetition();
  const create = useCreateFoldScheme(id);
  const [name, setName] = useState("");
  const [kind, setKind] = useState<FoldKind>("stratified");
  const [column, setColumn] = useState("");
  const hasColumn = kind !== "stratified" && kind !== "plain";

  function submit(form: FormData) {
    const number = (field: string) => (form.get(field) ? Number(form.get(field)) : undefined);
    const numbers = { count: number("count"), seed: number("seed"), horizon: number("horizon"), gap: number("gap") };
    create.mutate({ name: name.trim(), kind, column: hasColumn ? column : "", ...numbers });
  }

  return (
    <Card title="New scheme">
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit(new FormData(event.currentTarget));
        }}
      >
        <SelectField label="Kind" hint={foldKinds[kind].help} value={kind} options={kindOptions} onChange={setKind} />
        {hasColumn && (
          <SelectField
            label="Column"
            required={kind !== "time"}
            value={column}
            options={[
              { value: "", label: kind === "time" ? "The order of the rows" : "Choose…" },
              ...columns.map((each) => each.name),
            ]}
            onChange={setColumn}
          />
        )}
        {kind !== "column" && <NumberField label="Number of folds" name="count" defaultValue={5} required />}
        {isShuffled(kind) && <NumberField label="Seed" name="seed" defaultValue={0} />}
        {kind === "time" && (
          <>
            <NumberField
              label="Horizon"
              name="horizon"
              step="any"
              placeholder="Equal periods"
              hint="How long each scored period is: days for dates, else the column's units."
            />
            <NumberField
              label="Gap"
              name="gap"
              step="any"
              placeholder="0"
              hint="Time left out before each scored period."
            />
          </>
        )}
        <NameField value={name} onChange={setName} />
        <ErrorNotice error={create.error} />
        <Button type="submit" variant="primary" icon={Plus} busy={create.isPending}>
          Create scheme
        </Button>
      </form>
    </Card>
  );
}
