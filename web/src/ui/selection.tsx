import type { Column } from "./DataTable";

interface Selection<T, K> {
  /** The rows that the header's box selects. */
  rows: T[];
  keyOf: (row: T) => K;
  nameOf: (row: T) => string;
  selected: Set<K>;
  onChange: (selected: Set<K>) => void;
}

export function selectionColumn<T, K>({ rows, keyOf, nameOf, selected, onChange }: Selection<T, K>): Column<T> {
  function box(label: string, targets: T[]) {
    const keys = targets.map(keyOf);
    const checked = keys.length > 0 && keys.every((key) => selected.has(key));
    function toggle() {
      const next = new Set(selected);
      for (const key of keys) next[checked ? "delete" : "add"](key);
      onChange(next);
    }
    return <input type="checkbox" aria-label={label} checked={checked} onChange={toggle} />;
  }
  return {
    id: "select",
    width: 44,
    header: box("Select all", rows),
    cell: (row) => box(`Select ${nameOf(row)}`, [row]),
  };
}
