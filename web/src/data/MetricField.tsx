import { useState } from "react";
import { useChangeCompetition } from "../api/mutations";
import { useMetrics } from "../api/queries";
import { useCompetition } from "../competitions/context";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { SelectField } from "../ui/Select";

const ownFormula = " formula";

function FormulaDialog({ onClose }: { onClose: () => void }) {
  const { id, metric } = useCompetition();
  const change = useChangeCompetition(id);
  const [text, setText] = useState(/^m(in|ax)imize /.test(metric.name) ? metric.name : "minimize mean(abs(y - p))");
  return (
    <Dialog
      title="The competition's own metric"
      confirm="Use it"
      action={change}
      onConfirm={() => change.mutate({ metric: text }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Field
        label="Formula"
        hint="Begin with minimize or maximize. y is the truth and p the prediction, inside aggregates such as mean and sum."
      >
        {(control) => (
          <textarea
            {...control}
            rows={3}
            spellCheck={false}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}

export function MetricField({ change }: { change: ReturnType<typeof useChangeCompetition> }) {
  const { metric, task, targets } = useCompetition();
  const [writing, setWriting] = useState(false);
  // Until there is a target, any task may come.
  const suited = (useMetrics().data ?? []).filter(({ tasks }) => targets.length === 0 || tasks.includes(task));
  const titles = new Map([...suited, metric].map(({ name, title }) => [name, title]));
  const direction = metric.higher_is_better ? "Higher is better" : "Lower is better";
  return (
    <>
      <SelectField
        label="Metric"
        hint={targets.length > 1 ? `${direction}; averaged over the targets` : direction}
        value={(change.isPending ? change.variables.metric : undefined) ?? metric.name}
        options={[...titles, [ownFormula, "Own formula…"] as const].map(([value, label]) => ({ value, label }))}
        onChange={(name) => (name === ownFormula ? setWriting(true) : change.mutate({ metric: name }))}
      />
      {writing && <FormulaDialog onClose={() => setWriting(false)} />}
    </>
  );
}
