import type { ComponentProps } from "react";
import { Field } from "./Field";

export function NumberField({ label, hint, ...rest }: ComponentProps<"input"> & { label: string; hint?: string }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <input type="number" min={0} {...control} {...rest} />}
    </Field>
  );
}
