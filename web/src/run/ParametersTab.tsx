import { useParameters } from "../api/queries";
import type { Parameter, RunDetail } from "../api/types";
import { groupBy } from "../lib/collections";
import { LoggedParameters } from "../logged/LoggedParameters";
import { applicable, draftOf } from "../newrun/draft";
import { valueLabel } from "../runs/parameters";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { useRun } from "./context";

function valueOf(run: RunDetail, { name, default: fallback }: Parameter) {
  const asked = name in run.params;
  const label = valueLabel(run.resolved_params[name] ?? run.params[name] ?? fallback);
  return (
    <span className="inline">
      {asked && <Badge color="var(--accent)">set</Badge>}
      {!asked && fallback === "auto" && label !== "auto" && <Badge title="Chosen from the data">auto</Badge>}
      <code style={{ whiteSpace: "pre-wrap" }}>{label}</code>
    </span>
  );
}

export function ParametersTab() {
  const run = useRun();
  const parameters = useParameters();
  if (run.logged) return <LoggedParameters run={run} />;
  return (
    <Loaded query={parameters}>
      {(parameters) => (
        <div className="halves">
          {groupBy(applicable(parameters, draftOf(parameters, run.params)), (parameter) => parameter.group).map(
            ([group, members]) => (
              <Card key={group} title={group}>
                <Facts
                  facts={Object.fromEntries(members.map((parameter) => [parameter.name, valueOf(run, parameter)]))}
                />
              </Card>
            ),
          )}
        </div>
      )}
    </Loaded>
  );
}
