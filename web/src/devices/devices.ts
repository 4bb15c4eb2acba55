export const isGpu = (device: string): boolean => device.startsWith("gpu");

export const deviceColor = (device: string): string => (isGpu(device) ? "var(--gpu)" : "var(--cpu)");

/** Where a GPU reports its driver, the CPU reports the instruction set in use. */
export const driverLabel = (device: string): string => (isGpu(device) ? "Driver" : "Instructions");
