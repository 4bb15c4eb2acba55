import { Ban, Check, CircleAlert, Clock, Play, WifiOff } from "lucide-react";
import type { Run, RunState } from "../api/types";
import { formatTime } from "../lib/format";
import { Badge } from "../ui/Badge";

const looks = {
  queued: { children: "Queued", icon: Clock },
  running: { children: "Running", icon: Play, color: "var(--accent)" },
  finished: { children: "Finished", icon: Check, color: "var(--good)" },
  failed: { children: "Failed", icon: CircleAlert, color: "var(--bad)" },
  cancelled: { children: "Cancelled", icon: Ban },
};

export const stateOptions = Object.entries(looks).map(([value, look]) => ({ value, label: look.children }));

export function StateBadge({ state, title }: { state: RunState; title?: string }) {
  return <Badge {...looks[state]} title={title} />;
}

/** A run's state, or that its client has gone silent. */
export function RunStateBadge({ run }: { run: Run }) {
  if (!run.logged?.silent) return <StateBadge state={run.state} title={run.error} />;
  return (
    <Badge icon={WifiOff} color="var(--warn)" title={`Last heard ${formatTime(run.logged.heard_at)}`}>
      Silent
    </Badge>
  );
}
