import { none } from "../lib/format";

export function Fingerprint({ value }: { value: string }) {
  return value ? <code title={value}>{value.slice(0, 8)}</code> : <span className="muted">{none}</span>;
}
