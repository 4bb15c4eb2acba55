import { Cpu, Gpu } from "lucide-react";
import { deviceColor, isGpu } from "../charts/colors";
import { Badge } from "../ui/Badge";

export function DeviceBadge({ device, name }: { device: string; name?: string }) {
  return (
    <Badge color={deviceColor(device)} icon={isGpu(device) ? Gpu : Cpu} title={name}>
      {device}
    </Badge>
  );
}
