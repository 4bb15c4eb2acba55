import { useChangeCompetition } from "../api/mutations";
import { useCompetition } from "../competitions/context";
import { taskTitles } from "../competitions/describe";
import { distinct } from "../lib/collections";
import { formatList, plural } from "../lib/format";
import { Card } from "../ui/Card";
import { Field } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";
import { optionsOf, SelectField } from "../ui/Select";
import { MetricField } from "./MetricField";
import { TargetField } from "./TargetField";

const classesShown = 4;

function describeClasses(classes: string[]): string {
  if (classes.length > classesShown) return plural(classes.length, "class", "classes");
  return classes.length > 0 ? `Classes ${formatList(classes)}` : "";
}

export function Setup() {
  const competition = useCompetition();
  const { name, task, classes, targets, id_column: idColumn } = competition;
  const change = useChangeCompetition(competition.id);
  const asked = change.isPending ? change.variables : {};
  const names = competition.columns.map((column) => column.name);

  function rename(typed: string) {
    if (typed.trim() !== name) change.mutate({ name: typed.trim() });
  }

  return (
    <Card>
      <div className="stack">
        <div className="fields">
          <Field label="Name">
            {(control) => (
              <input
                {...control}
                defaultValue={name}
                onBlur={(event) => rename(event.target.value)}
                onKeyDown={(event) => {
                  if (event.key === "Enter") rename(event.currentTarget.value);
                }}
              />
            )}
          </Field>
          {targets.length > 0 && (
            <>
              <SelectField
                label="Id column"
                value={asked.id_column ?? idColumn}
                // An id that only the test file has is not among the columns.
                options={[{ value: "", label: "None" }, ...distinct([idColumn, ...names]).filter(Boolean)]}
                onChange={(value) => change.mutate({ id_column: value })}
              />
              <TargetField change={change} />
              <SelectField
                label="Task"
                hint={describeClasses(classes)}
                value={asked.task ?? task}
                options={optionsOf(taskTitles)}
                onChange={(value) => change.mutate({ task: value })}
              />
            </>
          )}
          <MetricField change={change} />
        </div>
        <ErrorNotice error={change.error} />
      </div>
    </Card>
  );
}
