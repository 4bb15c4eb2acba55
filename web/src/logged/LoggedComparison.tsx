import { useQueries } from "@tanstack/react-query";
import { loggedCurveQuery } from "../api/logged";
import type { Run } from "../api/types";
import { seriesColor } from "../charts/colors";
import { LineChart } from "../charts/LineChart";
import { useSearchValue } from "../lib/search";
import { RunLink } from "../runs/RunLink";
import { runName } from "../runs/runs";
import { Card } from "../ui/Card";
import { ErrorNotice } from "../ui/Notice";
import { Select } from "../ui/Select";
import { loggedParameterColumns, metricColumns, variedLogged } from "./columns";
import { align, curveKeys, metricOf } from "./metrics";

function Curves({ runs, keys }: { runs: Run[]; keys: string[] }) {
  const [asked, setKey] = useSearchValue("metric");
  const key = keys.includes(asked) ? asked : (keys[0] ?? "");
  const having = runs.flatMap((run) => {
    const metric = metricOf(run, key);
    return metric ? [{ run, metric }] : [];
  });
  const queries = useQueries({ queries: having.map(({ run, metric }) => loggedCurveQuery(run, metric)) });
  const { x, values } = align(queries.map(({ data }) => data ?? { steps: [], values: [] }));
  const lines = having.map(({ run }, index) => ({
    label: `#${run.id} ${runName(run)}`,
    color: seriesColor(index),
    values: values[index] ?? [],
  }));
  return (
    <Card
      title="Logged curves"
      actions={<Select aria-label="Metric" value={key} options={keys} onChange={setKey} />}
      status={<ErrorNotice error={queries.find(({ error }) => error)?.error ?? null} />}
    >
      <LineChart label={key} xName="Step" x={x} lines={lines} height={280} />
    </Card>
  );
}

/** Sets what clients logged for some runs side by side. */
export function LoggedComparison({ runs: all }: { runs: Run[] }) {
  const runs = all.filter((run) => run.logged);
  const keys = curveKeys(runs);
  const rows = [...loggedParameterColumns(variedLogged(runs)), ...metricColumns(runs, "best")];
  return (
    <>
      {keys.length > 0 && <Curves runs={runs} keys={keys} />}
      {runs.length > 1 && rows.length > 0 && (
        <Card title="Logged runs" hint="The parameters that differ, and each metric at its best" flush>
          <table className="dense">
            <thead>
              <tr>
                <td />
                {runs.map((run) => (
                  <th key={run.id}>
                    <RunLink run={run} />
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ id, header, cell }) => (
                <tr key={id}>
                  <th scope="row">{header}</th>
                  {runs.map((run) => (
                    <td key={run.id} className="truncate" style={{ maxWidth: 220 }}>
                      {cell(run)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      )}
    </>
  );
}
