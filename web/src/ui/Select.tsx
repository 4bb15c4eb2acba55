import type { ComponentProps } from "react";
import { Field } from "./Field";

type Option<T extends string> = T | { value: T; label: string };

export const optionsOf = <T extends string>(labels: Record<T, string>): Option<T>[] =>
  Object.entries<string>(labels).map(([value, label]) => ({ value: value as T, label }));

interface Props<T extends string> extends Omit<ComponentProps<"select">, "onChange"> {
  value: T;
  options: readonly Option<T>[];
  onChange: (value: T) => void;
}

export function Select<T extends string>({ options, onChange, ...rest }: Props<T>) {
  return (
    <select {...rest} onChange={(event) => onChange(event.target.value as T)}>
      {options.map((option) => {
        const { value, label } = typeof option === "string" ? { value: option, label: option } : option;
        return (
          <option key={value} value={value}>
            {label}
          </option>
        );
      })}
    </select>
  );
}

export function SelectField<T extends string>({ label, hint, ...rest }: Props<T> & { label: string; hint?: string }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <Select {...control} {...rest} />}
    </Field>
  );
}
