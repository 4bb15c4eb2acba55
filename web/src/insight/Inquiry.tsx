import type { ComponentProps, ReactNode } from "react";
import { useTaskTimes, type Insight, type Timing } from "../api/insights";
import type { Task } from "../api/tasks";
import { seriesColor } from "../charts/colors";
import { DeviceBadge } from "../devices/DeviceBadge";
import { largest } from "../lib/collections";
import { formatSeconds } from "../lib/format";
import { Study } from "../ui/Study";
import styles from "./insight.module.css";

const phases = [
  { phase: "read", label: "Read", color: seriesColor(4) },
  { phase: "prepare", label: "Prepare", color: seriesColor(1) },
  { phase: "transfer", label: "Transfer", color: seriesColor(2) },
  { phase: "compute", label: "Compute", color: seriesColor(0) },
] as const;

/** The time that the task took on each device that has done it. */
function Times({ task, own }: { task: Task; own: Timing }) {
  const times = useTaskTimes(task).data ?? [own];
  const longest = largest(times.map(({ seconds }) => seconds.total));
  return (
    <ul className={styles.times} aria-label="Time per device">
      {times.map(({ device, device_name: name, seconds }, index) => (
        <li key={index}>
          <DeviceBadge device={device} name={name} />
          <span className={styles.phases}>
            {phases.map(({ phase, color }) => (
              <span key={phase} style={{ width: `${(100 * seconds[phase]) / longest}%`, background: color }} />
            ))}
          </span>
          <strong>{formatSeconds(seconds.total)}</strong>
          <span className="muted">
            {phases
              .filter(({ phase }) => seconds[phase] > 0)
              .map(({ phase, label }) => `${label} ${formatSeconds(seconds[phase])}`)
              .join(" · ")}
          </span>
        </li>
      ))}
      {task.device_reason && <li className={styles.reason}>{task.device_reason}</li>}
    </ul>
  );
}

interface Props<Found> {
  title: string;
  query: ComponentProps<typeof Study<Insight<Found>>>["query"];
  /** `times` belongs at the foot of a card. */
  children: (found: Found, times: ReactNode) => ReactNode;
}

/** Shows what a task on a device found, or how far it has come. */
export function Inquiry<Found>({ title, query, children }: Props<Found>) {
  return (
    <Study title={title} query={query}>
      {(result, task) => children(result.found, <Times task={task} own={result} />)}
    </Study>
  );
}
