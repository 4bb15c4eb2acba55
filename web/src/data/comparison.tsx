import type { DataColumn } from "../api/types";
import { formatPercent, none } from "../lib/format";
import { Badge } from "../ui/Badge";
import type { Column } from "../ui/DataTable";
import { Distribution } from "./Profile";

/** Past this, and past what chance gives samples of their size, train and test differ enough to look into. */
const notableDrift = 0.1;

function Drift({ column: { kind, profile, test } }: { column: DataColumn }) {
  if (!test || kind === "text") return null;
  const byChance = 2 * Math.sqrt(1 / profile.rows + 1 / test.profile.rows);
  const text = test.drift.toFixed(2);
  return test.drift > Math.max(notableDrift, byChance) ? (
    <Badge color="var(--warn)">{text}</Badge>
  ) : (
    <span className="muted">{text}</span>
  );
}

function Unseen({ column: { kind, test } }: { column: DataColumn }) {
  if (!test || kind !== "categorical") return null;
  if (test.unseen === 0) return <span className="muted">{none}</span>;
  return <span title={`Such as ${(test.unseen_values ?? []).join(", ")}`}>{formatPercent(test.unseen)}</span>;
}

const measure = { width: 72, numeric: true, descendingFirst: true };

/** The table's columns that set test beside train. */
export const comparison: Column<DataColumn>[] = [
  {
    id: "test",
    header: "Test",
    width: 120,
    cell: (column) => column.test && <Distribution profile={column.test.profile} column={column} />,
  },
  {
    ...measure,
    id: "drift",
    header: <span title="From 0, for the same distribution, to 1, for no overlap">Drift</span>,
    value: ({ test }) => test?.drift,
    cell: (column) => <Drift column={column} />,
  },
  {
    ...measure,
    id: "unseen",
    header: <span title="Test's rows with a category that train lacks">Unseen</span>,
    value: ({ test }) => test?.unseen,
    cell: (column) => <Unseen column={column} />,
  },
];
