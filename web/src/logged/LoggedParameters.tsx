import { useLogbook } from "../api/logged";
import type { Run } from "../api/types";
import { valueText } from "../runs/parameters";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";

function Pairs({ pairs }: { pairs: Record<string, unknown> }) {
  const facts = Object.entries(pairs).map(([key, value]) => [key, <code key={key}>{valueText(value)}</code>] as const);
  return facts.length > 0 ? <Facts facts={Object.fromEntries(facts)} /> : <p className="muted">None were logged.</p>;
}

export function LoggedParameters({ run }: { run: Run }) {
  return (
    <div className="halves">
      <Card title="Parameters">
        <Pairs pairs={run.params} />
      </Card>
      <Card title="MLflow tags">
        <Loaded query={useLogbook(run)}>{({ tags }) => <Pairs pairs={tags} />}</Loaded>
      </Card>
    </div>
  );
}
