import { Gauge } from "lucide-react";
import { useLab, useMeasure, type Lab } from "../api/lab";
import { useDevices } from "../api/queries";
import type { Device } from "../api/types";
import { formatBytes, formatTime } from "../lib/format";
import { isActive } from "../runs/runs";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Meter } from "../ui/Meter";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { DeviceBadge } from "./DeviceBadge";
import { SeriesCard } from "./SeriesCard";

function factsOf(device: Device) {
  if (device.kind === "cpu") {
    return {
      Cores: device.cores,
      Threads: device.threads,
      "Vector instructions": device.vectors,
      "Podium uses": device.driver,
    };
  }
  return {
    "Compute capability": device.capability,
    Memory: device.memory_bytes && formatBytes(device.memory_bytes),
    Multiprocessors: device.multiprocessors,
    Driver: device.driver_version,
    Supports: device.driver,
  };
}

function DeviceCard({ device, lab }: { device: Device; lab: Lab | undefined }) {
  const { id, name, problem } = device;
  const measuredAt = lab?.reports.find((report) => report.device.id === id)?.measured_at;
  const work = lab?.measurements.find((measurement) => measurement.device === id);
  let hint = measuredAt ? `Measured ${formatTime(measuredAt)}` : "Not measured yet";
  if (problem) hint = "Cannot be used";
  else if (work && isActive(work)) hint = work.state === "queued" ? "Waiting for its turn to be measured" : "Measuring";
  const status = work?.error ? (
    <Notice tone="bad">{work.error}</Notice>
  ) : (
    work?.state === "running" && <Meter share={work.progress} progressOf={`Measuring ${id}`} />
  );
  return (
    <Card title={device.driver ? name : "GPU"} hint={hint} actions={<DeviceBadge device={id} />} status={status}>
      {problem && <Notice tone="warn">{problem}</Notice>}
      <Facts facts={factsOf(device)} />
    </Card>
  );
}

function Measurements({ lab }: { lab: Lab }) {
  const series = new Map(lab.reports.flatMap((report) => report.series).map((one) => [one.name, one]));
  if (series.size === 0) {
    return (
      <Empty icon={Gauge} title="No measurements yet">
        Measuring takes a few seconds a device. It shows where a GPU starts to win, and tells the automatic choice of
        device how fast each one really is.
      </Empty>
    );
  }
  return (
    <div className="halves">
      {[...series.values()].map((one) => (
        <SeriesCard key={one.name} lab={lab} series={one} />
      ))}
    </div>
  );
}

export function DevicesPage() {
  const lab = useLab();
  const measure = useMeasure();
  const busy = measure.isPending || lab.data?.measurements.some(isActive);
  return (
    <Page
      title="Devices"
      subtitle="The same data, parameters and seed give the same model on each. Only the time differs."
      actions={
        <Button variant="primary" icon={Gauge} busy={busy} onClick={() => measure.mutate(undefined)}>
          Measure devices
        </Button>
      }
    >
      <ErrorNotice error={measure.error} />
      <Loaded query={useDevices()}>
        {(devices) => (
          <div className="halves">
            {devices.map((device) => (
              <DeviceCard key={device.id} device={device} lab={lab.data} />
            ))}
          </div>
        )}
      </Loaded>
      <Loaded query={lab}>{(loaded) => <Measurements lab={loaded} />}</Loaded>
    </Page>
  );
}
