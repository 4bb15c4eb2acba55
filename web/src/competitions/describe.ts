import type { Competition } from "../api/types";
import { plural } from "../lib/format";

export const taskTitles = {
  binary: "Binary classification",
  multiclass: "Multiclass classification",
  regression: "Regression",
};

export function describe({ task, targets, classes, train_rows: rows }: Competition): string {
  if (targets.length === 0) return "No data yet";
  const goal = `${taskTitles[task]} of ${targets.length > 3 ? plural(targets.length, "target") : targets.join(", ")}`;
  return [goal, task === "multiclass" && plural(classes.length, "class", "classes"), plural(rows, "row")]
    .filter(Boolean)
    .join(" · ");
}
