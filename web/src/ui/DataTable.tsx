import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { memo, useMemo, useRef, type ReactNode } from "react";
import { compareValues } from "../lib/collections";
import { useSearchValue } from "../lib/search";
import styles from "./DataTable.module.css";

export interface Column<T> {
  id: string;
  header: ReactNode;
  /** In pixels; columns share any room that is left in proportion. */
  width: number;
  numeric?: boolean;
  /** What the column sorts by; rows without a value come last. */
  value?: (row: T) => string | number | undefined;
  descendingFirst?: boolean;
  cell: (row: T) => ReactNode;
}

interface Props<T> {
  label: string;
  rows: T[];
  columns: Column<T>[];
  /** A column's id, after a minus sign for descending. The address's `sort` overrides it. */
  defaultSort?: string;
  rowKey: (row: T) => string | number;
  rowHeight?: number;
  /** In pixels. Without it the table grows until it fills the window. */
  height?: number;
  isSelected?: (row: T) => boolean;
  /** Shown under the header when there are no rows. */
  empty: ReactNode;
}

/** Reads each row's value once, which keeps ten thousand rows quick. Equal rows keep their order. */
function sortRows<T>(rows: T[], value: Column<T>["value"], descending: boolean): T[] {
  if (!value) return rows;
  return rows
    .map((row) => ({ row, key: value(row) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
      return descending ? compareValues(b, a) : compareValues(a, b);
    })
    .map(({ row }) => row);
}

function HeaderCell<T>({ column, sort, onSort }: { column: Column<T>; sort: string; onSort: (sort: string) => void }) {
  const { id, header, width, numeric, value, descendingFirst } = column;
  const direction = sort === id ? "ascending" : sort === `-${id}` ? "descending" : undefined;
  const nextDescends = direction ? direction === "ascending" : descendingFirst;
  return (
    <th className={clsx(numeric && "numeric")} style={{ width }} aria-sort={direction}>
      {value ? (
        <button type="button" onClick={() => onSort(nextDescends ? `-${id}` : id)}>
          <span className="truncate">{header}</span>
          {direction && (direction === "ascending" ? <ArrowUp /> : <ArrowDown />)}
        </button>
      ) : (
        header
      )}
    </th>
  );
}

function PlainCells<T>({ row, columns }: { row: T; columns: Column<T>[] }): ReactNode {
  return columns.map((column) => (
    <td key={column.id} className={clsx("truncate", column.numeric && "numeric")}>
      {column.cell(row)}
    </td>
  ));
}

// Scrolling, and the address catching up with a sort, render the table again with most rows as they were.
const Cells = memo(PlainCells) as typeof PlainCells;

/** A sortable table that renders only the rows in view. */
export function DataTable<T>(props: Props<T>) {
  const { label, columns, defaultSort, rowKey, rowHeight = 42, height, isSelected, empty } = props;
  const [sort, setSort] = useSearchValue("sort", defaultSort);
  const { id, value } = columns.find((column) => sort === column.id || sort === `-${column.id}`) ?? {};
  const rows = useMemo(() => sortRows(props.rows, value, sort !== id), [props.rows, value, sort, id]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 4,
  });
  const inView = virtualizer.getVirtualItems();
  const minWidth = columns.reduce((sum, column) => sum + column.width, 0);

  return (
    <div ref={scroller} className={styles.scroller} style={{ height }}>
      <table aria-label={label} aria-rowcount={rows.length + 1} style={{ minWidth }}>
        <thead>
          <tr>
            {columns.map((column) => (
              <HeaderCell key={column.id} column={column} sort={sort} onSort={setSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: inView[0]?.start ?? 0 }} />
          {inView.map(({ index }) => {
            const row = rows[index];
            if (!row) return null;
            const className = clsx(isSelected?.(row) && styles.selected);
            return (
              <tr key={rowKey(row)} className={className} style={{ height: rowHeight }} aria-rowindex={index + 2}>
                <Cells row={row} columns={columns} />
              </tr>
            );
          })}
          <tr aria-hidden style={{ height: virtualizer.getTotalSize() - (inView.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
      {rows.length === 0 && empty}
    </div>
  );
}
