import { SearchX } from "lucide-react";
import { useMemo } from "react";
import { useChangeCompetition } from "../api/mutations";
import type { DataColumn } from "../api/types";
import { useCompetition } from "../competitions/context";
import { contains } from "../lib/collections";
import { formatCount, formatList, formatPercent, none, plural } from "../lib/format";
import { useSearchValue } from "../lib/search";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";
import { DataTable, type Column } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { ErrorNotice } from "../ui/Notice";
import { SearchBox } from "../ui/SearchBox";
import { optionsOf, Select } from "../ui/Select";
import { comparison } from "./comparison";
import { Distribution, Values } from "./Profile";

const kinds = optionsOf({
  numeric: "Numeric",
  categorical: "Categorical",
  text: "Text",
  date: "Date",
  date_day_first: "Date, day first",
  date_month_first: "Date, month first",
});

// In the order in which the table lists them.
const roles = {
  target: <Badge color="var(--accent)">Target</Badge>,
  id: <Badge>Id</Badge>,
  left_out: <Badge color="var(--warn)">Left out</Badge>,
  feature: <span className="muted">Feature</span>,
};

const nameAndRole: Column<DataColumn>[] = [
  {
    id: "name",
    header: "Column",
    width: 215,
    value: ({ name }) => name,
    cell: ({ name, file }) => <strong title={file ? `${name}, from ${file}` : name}>{name}</strong>,
  },
  {
    id: "role",
    header: "Role",
    width: 80,
    value: ({ role }) => role,
    descendingFirst: true,
    cell: ({ role }) => roles[role],
  },
];

const count = { width: 76, numeric: true, descendingFirst: true };

const profiles: Column<DataColumn>[] = [
  {
    ...count,
    id: "missing",
    header: "Missing",
    value: ({ profile }) => profile.missing,
    cell: ({ profile: { missing, rows } }) =>
      missing > 0 ? formatPercent(missing / rows) : <span className="muted">{none}</span>,
  },
  {
    ...count,
    id: "distinct",
    header: "Distinct",
    value: ({ profile }) => profile.distinct,
    cell: ({ profile }) => formatCount(profile.distinct),
  },
  {
    id: "distribution",
    header: "Train",
    width: 134,
    cell: (column) => column.role !== "id" && <Distribution profile={column.profile} column={column} />,
  },
];

const values: Column<DataColumn> = {
  id: "values",
  header: "Values",
  width: 160,
  cell: ({ profile }) => <Values profile={profile} />,
};

export function Columns() {
  const { id, columns, test_rows: testRows, test_only: testOnly } = useCompetition();
  const change = useChangeCompetition(id);
  const [query, setQuery] = useSearchValue("q");
  const rows = useMemo(() => {
    const place = ({ role }: DataColumn) => Object.keys(roles).indexOf(role);
    return columns.filter(({ name }) => contains(name, query)).sort((a, b) => place(a) - place(b));
  }, [columns, query]);
  const asked = new Map(Object.entries((change.isPending ? change.variables.kinds : undefined) ?? {}));
  const onlyInTest = testOnly.length > 0 ? `. Only test has ${formatList(testOnly.slice(0, 8))}` : "";
  const kindColumn: Column<DataColumn> = {
    id: "kind",
    header: "Kind",
    width: 140,
    value: ({ kind }) => kind,
    cell: ({ name, kind, role }) =>
      role === "feature" && (
        <Select
          aria-label={`Kind of ${name}`}
          value={asked.get(name) ?? kind}
          options={kinds}
          onChange={(value) => change.mutate({ kinds: { [name]: value } })}
        />
      ),
  };
  return (
    <Card
      title={plural(columns.length, "column")}
      hint={`Numbers that are really codes learn better as categories${onlyInTest}`}
      actions={<SearchBox label="Find columns" value={query} onChange={setQuery} />}
      status={<ErrorNotice error={change.error} />}
      flush
    >
      <DataTable
        label="Columns"
        rows={rows}
        columns={[...nameAndRole, kindColumn, ...profiles, ...(testRows > 0 ? comparison : []), values]}
        rowKey={({ name }) => name}
        empty={<Empty icon={SearchX} title="No column matches" />}
      />
    </Card>
  );
}
