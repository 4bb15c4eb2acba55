import { Cpu, Gpu } from "lucide-react";
import { Badge } from "../ui/Badge";
import { deviceColor, isGpu } from "./devices";

export function DeviceBadge({ device, name }: { device: string; name?: string }) {
  return (
    <Badge color={deviceColor(device)} icon={isGpu(device) ? Gpu : Cpu} title={name}>
      {device}
    </Badge>
  );
}
