import { Hourglass, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useClusterErrors, useFailures, type ClusterErrors, type Failures } from "../api/insights";
import { largest } from "../lib/collections";
import { formatCount, formatPercent, formatRough } from "../lib/format";
import { useRun } from "../run/context";
import { isActive } from "../runs/runs";
import { Range } from "../submissions/Range";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { useClusterChoices } from "./ClusterChoices";
import { Marks } from "./Conditions";
import { DeviceSelect, useTaskDevice } from "./device";
import { Inquiry } from "./Inquiry";
import styles from "./insight.module.css";
import { describeFindings, SliceTable } from "./SliceTable";

const failuresTitle = "Where this model fails";
const clustersTitle = "Error by cluster";

function FailuresCard({ found, times }: { found: Failures; times: ReactNode }) {
  return (
    <Card title={failuresTitle} hint={found.slices.length > 0 && describeFindings(found)} flush>
      {found.slices.length > 0 ? (
        <SliceTable
          slices={found.slices}
          examined={found.examined}
          sides={[
            { title: "Loss", color: "var(--bad)" },
            { title: "Elsewhere", color: "var(--line-strong)" },
          ]}
        />
      ) : (
        <Empty icon={ShieldCheck} title="No weak spot stands out">
          Among {formatCount(found.examined)} out-of-fold rows, no short condition marks a higher {found.loss} that
          holds on rows that did not find it.
        </Empty>
      )}
      {times}
    </Card>
  );
}

function ClustersCard({ found, times }: { found: ClusterErrors; times: ReactNode }) {
  const clusters = found.clusters
    .map((cluster) => ({ ...cluster, margin: 2 * cluster.standard_error }))
    .toSorted((a, b) => b.loss - a.loss);
  const scale = largest(clusters.map(({ loss, margin }) => loss + Math.min(margin, loss))) || 1;
  const place = (loss: number) => Math.min(Math.max(loss / scale, 0), 1);
  return (
    <Card
      title={clustersTitle}
      hint={`k-means on ${formatCount(found.examined)} rows, blind to the target. The line marks their mean ${found.loss}, ${formatRough(found.mean)}.`}
      flush
    >
      <table>
        <thead>
          <tr>
            <th>What marks the cluster</th>
            <th className="numeric" colSpan={2}>
              Size
            </th>
            <th className="numeric">Loss</th>
            <th>95% interval</th>
          </tr>
        </thead>
        <tbody>
          {clusters.map(({ marks, rows, loss, margin }, index) => {
            const tone =
              rows < 2 || Math.abs(loss - found.mean) <= margin ? "muted" : loss > found.mean ? "bad" : "good";
            return (
              <tr key={index}>
                <th scope="row" className={styles.wide}>
                  <Marks marks={marks} />
                </th>
                <td className="numeric">{formatCount(rows)}</td>
                <td className="numeric muted">{formatPercent(rows / found.examined)}</td>
                <td className="numeric">
                  <strong>{formatRough(loss)}</strong>
                </td>
                <td>
                  <Range
                    from={place(loss - margin)}
                    to={place(loss + margin)}
                    mark={place(loss)}
                    zero={place(found.mean)}
                    color={`var(--${tone})`}
                  />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {times}
    </Card>
  );
}

function Errors({ run }: { run: number }) {
  const device = useTaskDevice();
  const { body, controls } = useClusterChoices();
  return (
    <>
      <div className="row">
        <DeviceSelect />
        {controls}
      </div>
      <Inquiry title={failuresTitle} query={useFailures(run, { device })}>
        {(found, times) => <FailuresCard found={found} times={times} />}
      </Inquiry>
      <Inquiry title={clustersTitle} query={useClusterErrors(run, { device, ...body })}>
        {(found, times) => <ClustersCard found={found} times={times} />}
      </Inquiry>
    </>
  );
}

export function ErrorsTab() {
  const run = useRun();
  if (run.downloads.includes("oof")) return <Errors run={run.id} />;
  return (
    <Card>
      <Empty icon={Hourglass} title="No out-of-fold predictions">
        {isActive(run) ? "This appears by itself once the run has them." : "They are what errors are measured on."}
      </Empty>
    </Card>
  );
}
