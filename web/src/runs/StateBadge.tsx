import { Ban, Check, CircleAlert, Clock, Play } from "lucide-react";
import type { RunState } from "../api/types";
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
