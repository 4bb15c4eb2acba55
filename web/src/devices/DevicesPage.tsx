import { useDevices } from "../api/queries";
import type { Device } from "../api/types";
import { formatBytes } from "../lib/format";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { DeviceBadge } from "./DeviceBadge";
import { driverLabel } from "./devices";

function DeviceCard({ device }: { device: Device }) {
  const { id, kind, name, driver, threads, memory_bytes: memory, problem } = device;
  return (
    <Card
      title={problem ? kind.toUpperCase() : name}
      hint={problem ? "Cannot be used" : "Ready"}
      actions={<DeviceBadge device={id} />}
    >
      {problem ? (
        <Notice tone="warn">{problem}</Notice>
      ) : (
        <Facts facts={{ Threads: threads, Memory: memory && formatBytes(memory), [driverLabel(id)]: driver }} />
      )}
    </Card>
  );
}

export function DevicesPage() {
  return (
    <Page
      title="Devices"
      subtitle="The same data, parameters and seed give the same model on each. Only the time differs."
    >
      <Loaded query={useDevices()}>
        {(devices) => (
          <div className="halves">
            {devices.map((device) => (
              <DeviceCard key={device.id} device={device} />
            ))}
          </div>
        )}
      </Loaded>
    </Page>
  );
}
