import type { Parameter } from "../api/types";
import { toggled } from "../lib/collections";
import { valueLabel } from "../runs/parameters";
import { Badge } from "../ui/Badge";
import { Chip, Chips } from "../ui/Chip";
import { Field } from "../ui/Field";
import { ColumnSets } from "./ColumnSets";
import { choicesOf, isScalar, valuesOf, type Value } from "./draft";
import styles from "./ParameterField.module.css";

interface Props {
  parameter: Parameter;
  entry: Value[] | undefined;
  onChange: (entry: Value[]) => void;
}

const manyChoices = 4;

export function ParameterField({ parameter, entry = [], onChange }: Props) {
  const { name, type, help } = parameter;
  const choices = choicesOf(parameter);
  const count = valuesOf(parameter, entry).length;
  const fallback = valueLabel(parameter.default);
  const label = (
    <span className={styles.label}>
      <code>{name}</code>
      {count > 1 && <Badge color="var(--accent)">{count} values</Badge>}
    </span>
  );

  if (choices) {
    return (
      <div className={choices.length > manyChoices ? styles.wide : undefined}>
        <Field label={label} hint={`${help} Default: ${fallback}.`}>
          {(control) => (
            <Chips {...control} aria-label={name}>
              {choices.map((choice) => (
                <Chip key={choice} pressed={entry.includes(choice)} onClick={() => onChange(toggled(entry, choice))}>
                  {choice}
                </Chip>
              ))}
            </Chips>
          )}
        </Field>
      </div>
    );
  }
  if (type === "columns") {
    return (
      <div className={styles.wide}>
        <Field label={label} hint={help}>
          {(control) => (
            <ColumnSets {...control} name={name} sets={entry.filter((set) => Array.isArray(set))} onChange={onChange} />
          )}
        </Field>
      </div>
    );
  }
  return (
    <Field label={label} hint={isScalar(parameter) ? help : `${help} Semicolons part a list of values.`}>
      {(control) => (
        <input
          {...control}
          autoComplete="off"
          spellCheck={false}
          list={type === "column" ? columnListId : undefined}
          placeholder={fallback}
          value={entry[0] ?? ""}
          onChange={(event) => onChange([event.target.value])}
        />
      )}
    </Field>
  );
}

export const columnListId = "column-names";
