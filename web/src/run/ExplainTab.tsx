import { useFeatures } from "../api/queries";
import { Bars } from "../charts/Bars";
import { seriesColor } from "../charts/colors";
import { formatPercent } from "../lib/format";
import { hasTrees } from "../runs/runs";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useRun } from "./context";
import { NotYet } from "./NotYet";
import { ShapSummary } from "./ShapSummary";

const columnsShown = 30;

function Importance() {
  return (
    <Card title="Gain importance" hint="Share of the gain of all splits">
      <Loaded query={useFeatures(useRun())}>
        {({ columns }) => (
          <Bars
            bars={columns.slice(0, columnsShown).map(({ column: name, gain }) => ({
              key: name,
              label: <span title={name}>{name}</span>,
              parts: [{ value: gain, color: seriesColor(0) }],
              text: formatPercent(gain),
            }))}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function ExplainTab() {
  const run = useRun();
  if (run.state !== "finished") return <NotYet />;
  if (!hasTrees(run)) return <Notice tone="muted">SHAP values and gains explain trees, and this run has none.</Notice>;
  return (
    <div className="with-aside">
      <ShapSummary />
      <Importance />
    </div>
  );
}
