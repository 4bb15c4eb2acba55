import type { Competition } from "../api/types";
import { plural } from "../lib/format";

export const taskTitles = {
  binary: "Binary classification",
  multiclass: "Multiclass classification",
  regression: "Regression",
};

export function describe({ task, targets, classes, train_rows: rows }: Competition): string {
  const goal = targets.length > 0 && `${taskTitles[task]} of ${targets.join(", ")}`;
  return [goal, task === "multiclass" && plural(classes.length, "class", "classes"), plural(rows, "row")]
    .filter(Boolean)
    .join(" · ");
}
