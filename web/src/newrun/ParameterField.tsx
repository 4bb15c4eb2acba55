import type { Parameter } from "../api/types";
import { useCompetition } from "../competitions/context";
import { distinct, toggled } from "../lib/collections";
import { RecipePicker } from "../recipes/RecipePicker";
import { valueLabel } from "../runs/parameters";
import { Badge } from "../ui/Badge";
import { Chip, Chips } from "../ui/Chip";
import { Field, type ControlProps } from "../ui/Field";
import { ColumnSets } from "./ColumnSets";
import { choicesOf, isScalar, valuesOf, type Value } from "./draft";
import { launchFormId } from "./LaunchPanel";
import styles from "./ParameterField.module.css";
import { RunChoice } from "./RunChoice";

interface Props {
  parameter: Parameter;
  entry: Value[];
  onChange: (entry: Value[]) => void;
}

function ColumnNames({ id }: { id: string }) {
  return (
    <datalist id={id}>
      {useCompetition().columns.map(({ name }) => (
        <option key={name} value={name} />
      ))}
    </datalist>
  );
}

function Control({ parameter, entry, onChange, ...control }: Props & ControlProps) {
  const { name, type } = parameter;
  const { metric } = useCompetition();
  const text = String(entry[0] ?? "");
  if (name === "recipe") return <RecipePicker value={text} onChange={(recipe) => onChange([recipe])} />;
  if (name === "feature_runs" || name === "baseline_run") {
    return <RunChoice {...control} text={text} several={type === "numbers"} onChange={(runs) => onChange([runs])} />;
  }
  const choices = choicesOf(parameter);
  if (name === "trainer") {
    return (
      <Chips {...control} aria-label={name}>
        {choices?.map((choice) => (
          <Chip
            key={choice}
            pressed={choice === (text || parameter.default)}
            onClick={() => onChange(choice === parameter.default ? [] : [choice])}
          >
            {choice}
          </Chip>
        ))}
      </Chips>
    );
  }
  if (choices) {
    return (
      <Chips {...control} aria-label={name}>
        {distinct([...choices, ...(name === "eval_metric" ? [metric.name] : []), ...entry.flat()]).map((choice) => (
          <Chip key={choice} pressed={entry.includes(choice)} onClick={() => onChange(toggled(entry, choice))}>
            {choice}
          </Chip>
        ))}
      </Chips>
    );
  }
  if (type === "columns") {
    return <ColumnSets {...control} name={name} sets={entry.filter((set) => Array.isArray(set))} onChange={onChange} />;
  }
  const suggestions = type === "column" ? `${control.id}-columns` : undefined;
  return (
    <>
      <input
        {...control}
        form={launchFormId}
        autoComplete="off"
        spellCheck={false}
        list={suggestions}
        placeholder={valueLabel(parameter.default)}
        value={text}
        onChange={(event) => onChange([event.target.value])}
      />
      {suggestions && <ColumnNames id={suggestions} />}
    </>
  );
}

function hintOf(parameter: Parameter): string {
  if (["trainer", "recipe", "feature_runs"].includes(parameter.name)) return parameter.help;
  if (choicesOf(parameter)) return `${parameter.help} Default: ${valueLabel(parameter.default)}.`;
  if (isScalar(parameter) || parameter.type === "columns") return parameter.help;
  return `${parameter.help} To try several, put semicolons between them.`;
}

export function ParameterField(props: Props) {
  const { parameter, entry } = props;
  const count = valuesOf(parameter, entry).length;
  const label = (
    <>
      <code>{parameter.name}</code> {count > 1 && <Badge color="var(--accent)">{count} values</Badge>}
    </>
  );
  return (
    <Field label={label} hint={hintOf(parameter)} className={styles.field}>
      {(control) => <Control {...props} {...control} />}
    </Field>
  );
}
