import { ChartLine } from "lucide-react";
import type { ReactNode } from "react";
import type { Key } from "../charts/Legend";
import { LineChart } from "../charts/LineChart";
import { useSearchValue } from "../lib/search";
import { Card } from "../ui/Card";
import { Chip } from "../ui/Chip";
import { Empty } from "../ui/Empty";
import { endOfStart, roundsOf } from "./curves";

interface Props {
  title: string;
  hint: string;
  lines: (Key & { values: number[] })[];
  keys?: Key[];
  actions?: ReactNode;
  initialRange: "all" | "late";
}

export function CurveCard({ title, hint, lines, keys, actions, initialRange }: Props) {
  const [range, setRange] = useSearchValue("rounds", initialRange);
  const late = range === "late";
  const curves = lines.map((line) => line.values);
  const rounds = roundsOf(curves);
  const first = late ? endOfStart(curves) : 0;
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
