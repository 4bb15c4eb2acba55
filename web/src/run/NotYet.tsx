import { Hourglass } from "lucide-react";
import { isActive } from "../runs/runs";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { useRun } from "./context";

/** Stands in for what only a trained model can show. */
export function NotYet() {
  const active = isActive(useRun());
  return (
    <Card>
      <Empty icon={Hourglass} title={active ? "Not ready yet" : "Nothing to show"}>
        {active ? "This appears by itself once the model is trained." : "The run ended before it had a model."}
      </Empty>
    </Card>
  );
}
