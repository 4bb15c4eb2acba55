import { GitCompareArrows, SearchX } from "lucide-react";
import { useMemo, useState } from "react";
import { useParameters } from "../api/queries";
import type { Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { formatCount } from "../lib/format";
import { comparePath } from "../lib/paths";
import { LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { selectionColumn } from "../ui/selection";
import { foldsColumn, runColumns } from "./columns";
import { variedParameters } from "./parameters";
import { CancelRuns, DeleteRuns } from "./RunActions";
import { ranked } from "./runs";
import { useRunFilters } from "./useRunFilters";

const noMatch = (
  <Empty icon={SearchX} title="No run matches" action={<LinkButton to=".">Clear the filters</LinkButton>} />
);

export function RunsTable({ runs }: { runs: Run[] }) {
  const { id, metric, fold_schemes: schemes } = useCompetition();
  const definitions = useParameters().data;
  const defaults = useMemo(() => new Map(definitions?.map((row) => [row.name, row.default])), [definitions]);
  const { shown, controls } = useRunFilters(runs, defaults);
  const [selected, setSelected] = useState(new Set<number>());
  // Runs that a filter hides are never acted on.
  const chosen = shown.filter((run) => selected.has(run.id));

  const figures = useMemo(() => {
    const columns = runColumns({
      metric,
      bestId: ranked(runs, metric)[0]?.id,
      parameters: variedParameters(runs),
      defaults,
    });
    return schemes.length > 1 ? columns.toSpliced(-1, 0, foldsColumn) : columns;
  }, [runs, metric, defaults, schemes]);
  const columns = useMemo(() => {
    const nameOf = (run: Run) => `run ${run.id}`;
    return [
      selectionColumn({ rows: shown, keyOf: (run) => run.id, nameOf, selected, onChange: setSelected }),
      ...figures,
    ];
  }, [figures, shown, selected]);

  return (
    <>
      <div className="row">
        {controls}
        <span className="push muted small" role="status">
          {chosen.length > 0
            ? `${formatCount(chosen.length)} selected`
            : `${formatCount(shown.length)} of ${formatCount(runs.length)}`}
        </span>
        <CancelRuns runs={chosen} />
        {chosen.length > 0 && <DeleteRuns runs={chosen} />}
        {chosen.length > 1 && (
          <LinkButton to={comparePath(id, chosen)} variant="primary" icon={GitCompareArrows}>
            Compare {formatCount(chosen.length)} runs
          </LinkButton>
        )}
      </div>
      <Card flush>
        <DataTable
          label="Runs"
          rows={shown}
          columns={columns}
          defaultSort="-id"
          rowKey={(run) => run.id}
          isSelected={(run) => selected.has(run.id)}
          empty={noMatch}
        />
      </Card>
    </>
  );
}
