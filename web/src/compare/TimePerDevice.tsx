import type { Run } from "../api/types";
import { Bars } from "../charts/Bars";
import { Legend } from "../charts/Legend";
import { DeviceBadge } from "../devices/DeviceBadge";
import { formatSeconds } from "../lib/format";
import { phasesOf, withoutTransfer } from "../run/phases";
import { Card } from "../ui/Card";
import { cpuFirst } from "./analysis";

function barOf({ id, device, device_name: name, seconds }: Run) {
  return {
    key: id,
    label: (
      <span className="inline">
        <DeviceBadge device={device} name={name} />#{id}
      </span>
    ),
    parts: phasesOf(seconds).map((phase) => ({ ...phase, title: `${phase.label}: ${formatSeconds(phase.value)}` })),
    text: (
      <>
        <strong>{formatSeconds(seconds.total)}</strong>{" "}
        <span className="muted">/ {formatSeconds(withoutTransfer(seconds))}</span>
      </>
    ),
  };
}

export function TimePerDevice({ runs }: { runs: Run[] }) {
  const bars = cpuFirst(runs).map(barOf);
  return (
    <Card title="Time per device" hint="With transfer / without transfer">
      <Bars bars={bars} />
      <Legend keys={bars[0]?.parts ?? []} />
    </Card>
  );
}
