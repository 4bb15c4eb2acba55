import { Blend, Upload } from "lucide-react";
import type { Run } from "../api/types";
import { DeviceBadge } from "../devices/DeviceBadge";
import { Badge } from "../ui/Badge";
import { sourceOf } from "./runs";

export function SourceBadge({ run }: { run: Run }) {
  if (run.kind === "trained") return <DeviceBadge device={run.device} name={run.device_name} />;
  return <Badge icon={run.kind === "blend" ? Blend : Upload}>{sourceOf(run)}</Badge>;
}
