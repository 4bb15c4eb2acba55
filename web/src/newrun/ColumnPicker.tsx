import { SearchX } from "lucide-react";
import { useState } from "react";
import type { DataColumn } from "../api/types";
import { useCompetition } from "../competitions/context";
import { contains } from "../lib/collections";
import { formatCount } from "../lib/format";
import { Card } from "../ui/Card";
import { DataTable, type Column } from "../ui/DataTable";
import { Dialog } from "../ui/Dialog";
import { Empty } from "../ui/Empty";
import { SearchBox } from "../ui/SearchBox";
import { selectionColumn } from "../ui/selection";

interface Props {
  title: string;
  /** The columns to choose from, if not the features. */
  among?: DataColumn[];
  initial: string[];
  onPick: (names: string[]) => void;
  onClose: () => void;
}

const nameOf = (column: DataColumn) => column.name;

export function ColumnPicker({ title, among, initial, onPick, onClose }: Props) {
  const all = useCompetition().columns;
  const features = among ?? all.filter((column) => column.role === "feature");
  const [selected, setSelected] = useState(new Set(initial));
  const [query, setQuery] = useState("");
  const rows = features.filter((column) => contains(column.name, query));
  const columns: Column<DataColumn>[] = [
    selectionColumn({ rows, keyOf: nameOf, nameOf, selected, onChange: setSelected }),
    { id: "name", header: "Column", width: 300, cell: ({ name }) => <span title={name}>{name}</span> },
    { id: "kind", header: "Kind", width: 100, cell: (column) => <span className="muted">{column.kind}</span> },
  ];

  function pick() {
    onPick([...selected]);
    onClose();
  }

  return (
    <Dialog title={title} confirm="Done" onConfirm={pick} onClose={onClose}>
      <div className="row">
        <SearchBox label="Find columns" value={query} onChange={setQuery} />
        <span className="push muted small">
          {formatCount(selected.size)} of {formatCount(features.length)}
        </span>
      </div>
      <Card flush>
        <DataTable
          label="Columns"
          rows={rows}
          columns={columns}
          rowKey={nameOf}
          rowHeight={38}
          height={340}
          isSelected={(column) => selected.has(column.name)}
          empty={<Empty icon={SearchX} title="No column matches" />}
        />
      </Card>
    </Dialog>
  );
}
