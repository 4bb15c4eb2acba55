import { Blend, Columns3, Download, GitCompareArrows, SearchX } from "lucide-react";
import { useMemo, useState } from "react";
import { useParameters } from "../api/queries";
import { useExportRuns } from "../api/runs";
import type { Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { formatCount } from "../lib/format";
import { blendPath, comparePath } from "../lib/paths";
import { useSearchValue } from "../lib/search";
import { readings, type Reading } from "../logged/metrics";
import { Button, LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Chip, Chips } from "../ui/Chip";
import { DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { ErrorNotice } from "../ui/Notice";
import { optionsOf, Select } from "../ui/Select";
import { runColumns, runSelection, starColumn } from "./columns";
import { EditMarks } from "./Marks";
import { CancelRuns, DeleteRuns } from "./RunActions";
import { SavedFilters } from "./SavedFilters";
import { useColumnChoice } from "./useColumnChoice";
import { useRunFilters } from "./useRunFilters";

const noMatch = (
  <Empty icon={SearchX} title="No run matches" action={<LinkButton to=".">Clear the filters</LinkButton>} />
);

function ChosenActions({ chosen }: { chosen: Run[] }) {
  const { id } = useCompetition();
  const finished = chosen.filter((run) => run.state === "finished" && run.fingerprint);
  return (
    <>
      <CancelRuns runs={chosen} />
      <DeleteRuns runs={chosen} />
      <EditMarks runs={chosen} />
      {finished.length > 1 && (
        <LinkButton to={blendPath(id, finished)} icon={Blend}>
          Blend {formatCount(finished.length)} runs
        </LinkButton>
      )}
      {chosen.length > 1 && (
        <LinkButton to={comparePath(id, chosen)} variant="primary" icon={GitCompareArrows}>
          Compare {formatCount(chosen.length)} runs
        </LinkButton>
      )}
    </>
  );
}

export function RunsTable({ runs }: { runs: Run[] }) {
  const { id, metric, fold_schemes: schemes } = useCompetition();
  const definitions = useParameters().data;
  const defaults = useMemo(() => new Map(definitions?.map((row) => [row.name, row.default])), [definitions]);
  const [values, setValues] = useSearchValue("values", "last");
  const reading = Object.hasOwn(readings, values) ? (values as Reading) : "last";
  const { shown, controls } = useRunFilters(runs, defaults, reading);
  const [selected, setSelected] = useState(new Set<number>());
  const [choosing, setChoosing] = useState(false);
  const { isShown, toggle } = useColumnChoice();
  const exportRuns = useExportRuns(id);
  // Runs that a filter hides are never acted on.
  const chosen = shown.filter((run) => selected.has(run.id));

  const figures = useMemo(
    () => runColumns({ metric, runs, defaults, withFolds: schemes.length > 1, reading }),
    [runs, metric, defaults, schemes, reading],
  );
  const columns = useMemo(
    () => [runSelection(shown, selected, setSelected), starColumn, ...figures.filter(isShown)],
    [figures, isShown, shown, selected],
  );

  return (
    <>
      <div className="row">
        {controls}
        <SavedFilters />
      </div>
      <div className="row">
        <Button icon={Columns3} aria-expanded={choosing} onClick={() => setChoosing(!choosing)}>
          Columns
        </Button>
        {runs.some((run) => run.logged?.metrics.length) && (
          <Select aria-label="Logged metrics" value={reading} options={optionsOf(readings)} onChange={setValues} />
        )}
        <Button
          icon={Download}
          busy={exportRuns.isPending}
          onClick={() => exportRuns.mutate(chosen.length > 0 ? chosen : shown)}
        >
          Export CSV
        </Button>
        <span className="push muted small" role="status">
          {chosen.length > 0
            ? `${formatCount(chosen.length)} selected`
            : `${formatCount(shown.length)} of ${formatCount(runs.length)}`}
        </span>
        {chosen.length > 0 && <ChosenActions chosen={chosen} />}
      </div>
      <ErrorNotice error={exportRuns.error} />
      {choosing && (
        <Chips aria-label="Columns">
          {figures.slice(1).map((column) => (
            <Chip key={column.id} pressed={isShown(column)} onClick={() => toggle(column)}>
              {column.header}
            </Chip>
          ))}
        </Chips>
      )}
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
