import { useDevices } from "../api/queries";
import { useSearchValue } from "../lib/search";
import { Select } from "../ui/Select";

/** The device that the address names for the page's tasks. */
export const useTaskDevice = (): string => useSearchValue("device", "auto")[0];

export function DeviceSelect() {
  const [device, setDevice] = useSearchValue("device", "auto");
  const usable = (useDevices().data ?? []).filter(({ problem }) => !problem).map(({ id }) => id);
  const options = ["auto", ...usable].map((value) => ({ value, label: `Device: ${value}` }));
  return <Select aria-label="Device" value={device} options={options} onChange={setDevice} />;
}
