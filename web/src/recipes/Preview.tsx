import clsx from "clsx";
import { useEffect, useEffectEvent, useState } from "react";
import { useRecipePreview, type PreviewColumn, type RunToStudy } from "../api/recipes";
import { useCancelTask, type Task } from "../api/tasks";
import { useCompetition } from "../competitions/context";
import { formatNumber, formatPercent, none, plural } from "../lib/format";
import { isActive } from "../runs/runs";
import { Card } from "../ui/Card";
import { ErrorNotice, Notice } from "../ui/Notice";
import styles from "./recipes.module.css";

const classOf = ({ kind, origin }: PreviewColumn) =>
  clsx(kind === "numeric" && "numeric", origin !== "table" && styles.made);

function describe({ origin, distinct, missing }: PreviewColumn): string {
  const facts = [
    origin === "fold" && "in fold",
    plural(distinct, "value"),
    missing > 0 && `${formatPercent(missing)} missing`,
  ];
  return facts.filter(Boolean).join(" · ");
}

function cellText(column: PreviewColumn, row: number): string {
  const cell = column.cells[row];
  if (!cell) return none;
  return column.kind === "numeric" && !Number.isInteger(Number(cell)) ? formatNumber(Number(cell)) : cell;
}

function Rows({ columns }: { columns: PreviewColumn[] }) {
  return (
    <div className={styles.scroller}>
      <table className={`dense ${styles.preview}`}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} className={classOf(column)}>
                <strong>{column.name}</strong>
                {describe(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {columns[0]?.cells.map((_, row) => (
            <tr key={row}>
              {columns.map((column) => (
                <td key={column.name} className={classOf(column)} title={column.cells[row]}>
                  {cellText(column, row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The last preview stays on show while the next is worked out. */
export function Preview({ run }: { run: RunToStudy }) {
  const { data: task, error } = useRecipePreview(useCompetition().id, run);
  const { mutate: cancel } = useCancelTask();
  const [awaited, setAwaited] = useState<Task>();
  if (task && task !== awaited) setAwaited(task);
  // On a large table, the previews of earlier texts would hold up that of the latest.
  const dropAwaited = useEffectEvent(() => awaited && isActive(awaited) && cancel(awaited));
  useEffect(() => () => void dropAwaited(), [run]);
  const [shown, setShown] = useState(task?.result);
  if (task?.result && task.result !== shown) setShown(task.result);
  const mistake = task?.result?.mistake;
  const problem = mistake ? `Line ${mistake.line}: ${mistake.message}` : task?.error;
  return (
    <Card
      title="Preview"
      hint={task?.result ? "The first rows of train, as the first fold has them." : "Working it out on all rows…"}
      status={problem ? <Notice tone="bad">{problem}</Notice> : <ErrorNotice error={error} />}
      flush
    >
      {shown && <Rows columns={shown.columns} />}
    </Card>
  );
}
