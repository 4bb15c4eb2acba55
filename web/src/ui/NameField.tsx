import { Field } from "./Field";

/** A name that the server makes up when it is left empty. */
export function NameField({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  return (
    <Field label="Name">
      {(control) => (
        <input {...control} placeholder="Optional" value={value} onChange={(event) => onChange(event.target.value)} />
      )}
    </Field>
  );
}
