import { Hourglass } from "lucide-react";
import { useShap } from "../api/queries";
import type { Shap } from "../api/types";
import { Beeswarm } from "../charts/Beeswarm";
import { useCompetition } from "../competitions/context";
import { isActive } from "../runs/runs";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useRun } from "./context";

function Plot({ shap }: { shap: Shap }) {
  if (shap.error) return <Notice tone="bad">{shap.error}</Notice>;
  if (isActive(shap)) {
    return (
      <Empty icon={Hourglass} title="Working out SHAP values">
        This is done once for a run, as soon as a worker is free.
      </Empty>
    );
  }
  const swarms = shap.columns.map((column) => ({
    name: column.name,
    size: column.mean_abs,
    x: column.shap,
    shades: column.shade,
    labels: column.values,
  }));
  return <Beeswarm swarms={swarms} xName="SHAP value" sizeName="Mean |SHAP|" />;
}

export function ShapSummary() {
  const { task, classes } = useCompetition();
  const pushed =
    task === "binary"
      ? `the log-odds of class ${classes.at(-1) ?? ""}`
      : task === "multiclass"
        ? "its predicted class's raw score"
        : "the raw prediction";
  return (
    <Card title="SHAP summary" hint={`Each dot is a validation row: how far the column moved ${pushed}`}>
      <Loaded query={useShap(useRun())}>{(shap) => <Plot shap={shap} />}</Loaded>
    </Card>
  );
}
