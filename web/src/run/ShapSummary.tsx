import { Hourglass } from "lucide-react";
import { useShap } from "../api/queries";
import type { Shap } from "../api/types";
import { Beeswarm } from "../charts/Beeswarm";
import { useCompetition } from "../competitions/context";
import { useSearchValue } from "../lib/search";
import { isActive } from "../runs/runs";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Select } from "../ui/Select";
import { useRun } from "./context";

function Plot({ shap, target }: { shap: Shap; target: string }) {
  if (shap.error) return <Notice tone="bad">{shap.error}</Notice>;
  if (isActive(shap)) {
    return (
      <Empty icon={Hourglass} title="Working out SHAP values">
        This is done once for a run, as soon as a worker is free.
      </Empty>
    );
  }
  const { columns } = shap.targets?.find((each) => each.target === target) ?? shap;
  const swarms = columns.map((column) => ({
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
  const query = useShap(useRun());
  const [target, setTarget] = useSearchValue("target");
  const targets = query.data?.targets?.map((each) => each.target);
  const pushed =
    task === "binary"
      ? `the log-odds${targets ? "" : ` of class ${classes.at(-1) ?? ""}`}`
      : task === "multiclass"
        ? "its predicted class's raw score"
        : "the raw prediction";
  return (
    <Card
      title="SHAP summary"
      hint={`Each dot is a validation row: how far the column moved ${pushed}`}
      actions={targets && <Select aria-label="Target" value={target} options={targets} onChange={setTarget} />}
    >
      <Loaded query={query}>{(shap) => <Plot shap={shap} target={target} />}</Loaded>
    </Card>
  );
}
