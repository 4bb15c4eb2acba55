import type { RunDetail } from "../api/types";
import { BlendVerdict, BlendWeights } from "../blend/BlendWeights";
import { Bars } from "../charts/Bars";
import { driverLabel } from "../devices/devices";
import { formatBytes, formatNumber, formatSeconds, formatTime } from "../lib/format";
import { LoggedOrigin, LoggedOverview } from "../logged/LoggedOverview";
import { hasTrees, isTrained } from "../runs/runs";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";
import { useRun } from "./context";
import { Downloads } from "./Downloads";
import { FoldScores } from "./FoldScores";
import { phasesOf } from "./phases";
import { RunCurves } from "./RunCurves";
import { TargetScores } from "./TargetScores";

function TimeByPhase({ run }: { run: RunDetail }) {
  const bars = phasesOf(run.seconds).map((phase) => ({
    key: phase.label,
    label: phase.label === "Boost" && !hasTrees(run) ? "Fit" : phase.label,
    parts: [phase],
    text: formatSeconds(phase.value),
  }));
  return (
    <Card title="Time by phase" hint="All folds">
      <Bars bars={bars} />
    </Card>
  );
}

function Details({ run }: { run: RunDetail }) {
  const facts = {
    Device: run.device_name,
    [driverLabel(run.device)]: run.driver,
    "Peak memory": run.peak_memory_bytes && formatBytes(run.peak_memory_bytes),
    "Device memory": run.device_memory_bytes && formatBytes(run.device_memory_bytes),
    Thresholds: run.thresholds.map(formatNumber).join(", "),
    Started: run.started_at && formatTime(run.started_at),
    Ended: run.finished_at && formatTime(run.finished_at),
    "Data version": run.data_version,
    "Podium version": run.version,
    Fingerprint: run.fingerprint && <code>{run.fingerprint}</code>,
  };
  return (
    <Card title="Details">
      <Facts facts={facts} />
    </Card>
  );
}

export function OverviewTab() {
  const run = useRun();
  return (
    <div className="with-aside">
      <div className="stack">
        {run.note && (
          <Card title="Note">
            <p style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>{run.note}</p>
          </Card>
        )}
        {run.blend && <BlendVerdict run={run} blend={run.blend} />}
        {run.blend && <BlendWeights run={run} blend={run.blend} />}
        {run.kind === "uploaded" && <FoldScores run={run} />}
        {run.logged && <LoggedOverview run={run} logged={run.logged} />}
        {hasTrees(run) && <RunCurves run={run} />}
        {isTrained(run) && run.seconds.total > 0 && <TimeByPhase run={run} />}
      </div>
      <div className="stack">
        {run.kind !== "uploaded" && <FoldScores run={run} />}
        <TargetScores run={run} />
        <Downloads run={run} />
        {run.logged && <LoggedOrigin run={run} logged={run.logged} />}
        {(run.started_at ?? run.finished_at) && <Details run={run} />}
      </div>
    </div>
  );
}
