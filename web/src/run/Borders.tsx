import { useBorders } from "../api/queries";
import type { Feature } from "../api/types";
import { seriesColor } from "../charts/colors";
import { LineChart } from "../charts/LineChart";
import { plural } from "../lib/format";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { useRun } from "./context";

function BorderList({ borders }: { borders: number[] }) {
  if (borders.length === 0) return <p className="muted">This feature has no borders.</p>;
  const lines = [{ label: "Value", color: seriesColor(0), values: borders }];
  return (
    <div className="stack">
      {borders.length > 1 && (
        <LineChart
          label="Borders in order"
          xName="Border"
          x={borders.map((_, index) => index + 1)}
          lines={lines}
          keys={[]}
          height={170}
        />
      )}
      <textarea aria-label="Borders" readOnly rows={Math.min(borders.length, 10)} value={borders.join("\n")} />
    </div>
  );
}

export function Borders({ feature: { name, bins } }: { feature: Feature }) {
  return (
    <Card title={name} hint={`${plural(bins, "bin")}. A value above a border goes to the next bin.`}>
      <Loaded query={useBorders(useRun(), name)}>{(borders) => <BorderList key={name} borders={borders} />}</Loaded>
    </Card>
  );
}
