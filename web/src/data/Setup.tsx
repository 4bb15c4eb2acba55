import { useChangeCompetition } from "../api/mutations";
import { useMetrics } from "../api/queries";
import { useCompetition } from "../competitions/context";
import { taskTitles } from "../competitions/describe";
import { distinct } from "../lib/collections";
import { formatList, plural } from "../lib/format";
import { Card } from "../ui/Card";
import { Field } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";
import { optionsOf, SelectField } from "../ui/Select";

const classesShown = 4;

function describeClasses(classes: string[]): string {
  if (classes.length > classesShown) return plural(classes.length, "class", "classes");
  return classes.length > 0 ? `Classes ${formatList(classes)}` : "";
}

export function Setup() {
  const competition = useCompetition();
  const { name, task, classes, metric, id_column: idColumn } = competition;
  const change = useChangeCompetition(competition.id);
  const asked = change.isPending ? change.variables : {};
  const target = competition.targets[0] ?? "";
  const names = competition.columns.map((column) => column.name);
  const metrics = [...(useMetrics().data ?? []), metric].filter(({ tasks }) => tasks.includes(task));
  const metricTitles = new Map(metrics.map((each) => [each.name, each.title]));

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
          <SelectField
            label="Id column"
            value={asked.id_column ?? idColumn}
            // An id that only the test file has is not among the columns.
            options={[{ value: "", label: "None" }, ...distinct([idColumn, ...names]).filter(Boolean)]}
            onChange={(value) => change.mutate({ id_column: value })}
          />
          <SelectField
            label="Target"
            value={asked.target ?? target}
            options={target ? names : [{ value: "", label: "Choose…" }, ...names]}
            onChange={(value) => change.mutate({ target: value })}
          />
          {target && (
            <SelectField
              label="Task"
              hint={describeClasses(classes)}
              value={asked.task ?? task}
              options={optionsOf(taskTitles)}
              onChange={(value) => change.mutate({ task: value })}
            />
          )}
          {metric.name && (
            <SelectField
              label="Metric"
              hint={metric.higher_is_better ? "Higher is better" : "Lower is better"}
              value={asked.metric ?? metric.name}
              options={[...metricTitles].map(([value, label]) => ({ value, label }))}
              onChange={(value) => change.mutate({ metric: value })}
            />
          )}
        </div>
        <ErrorNotice error={change.error} />
      </div>
    </Card>
  );
}
