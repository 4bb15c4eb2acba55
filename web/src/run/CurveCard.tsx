import { ChartLine } from "lucide-react";
import type { ReactNode } from "react";
import type { Key } from "../charts/Legend";
import { LineChart } from "../charts/LineChart";
import { useSearchValue } from "../lib/search";
import { Card } from "../ui/Card";
import { Chip } from "../ui/Chip";
import { Empty } from "../ui/Empty";
import { roundsOf } from "./curves";

interface Props {
  title: string;
  hint: string;
  lines: (Key & { values: number[] })[];
  keys?: Key[];
  actions?: ReactNode;
}

// The steep start of a curve flattens the rest, where runs differ.
const startShare = 0.15;

export function CurveCard({ title, hint, lines, keys, actions }: Props) {
  const [range, setRange] = useSearchValue("rounds", "all");
  const late = range === "late";
  const rounds = roundsOf(lines.map((line) => line.values));
  const first = late ? Math.floor(startShare * rounds.length) : 0;
  const controls = (
    <>
      {actions}
      <Chip pressed={late} onClick={() => setRange(late ? "all" : "late")}>
        Skip the start
      </Chip>
    </>
  );
  return (
    <Card title={title} hint={hint} actions={rounds.length > 0 && controls}>
      {rounds.length === 0 ? (
        <Empty icon={ChartLine} title="No curves">
          They appear with the first trees, and grow as training goes on.
        </Empty>
      ) : (
        <LineChart
          label={title}
          xName="Round"
          x={rounds.slice(first)}
          lines={lines.map((line) => ({ ...line, values: line.values.slice(first) }))}
          keys={keys}
          height={280}
        />
      )}
    </Card>
  );
}
