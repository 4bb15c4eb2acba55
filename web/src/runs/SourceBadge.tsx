import { Blend, NotebookPen, Upload } from "lucide-react";
import type { Run } from "../api/types";
import { DeviceBadge } from "../devices/DeviceBadge";
import { Badge } from "../ui/Badge";
import { sourceOf } from "./runs";

const icons = { blend: Blend, uploaded: Upload, logged: NotebookPen };

export function SourceBadge({ run }: { run: Run }) {
  if (run.kind === "trained") return <DeviceBadge device={run.device} name={run.device_name} />;
  return <Badge icon={icons[run.kind]}>{sourceOf(run)}</Badge>;
}
