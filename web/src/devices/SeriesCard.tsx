import type { Lab, LabSeries } from "../api/lab";
import { seriesColor } from "../charts/colors";
import { Legend } from "../charts/Legend";
import { formatCount, formatRough } from "../lib/format";
import { Card } from "../ui/Card";
import { deviceColor, isGpu } from "./devices";
import { formatBrief, RacePlot, type Mark, type Racer } from "./RacePlot";

/** The first CPU and the first GPU keep their usual colours. */
function colorOf(lab: Lab, device: string): string {
  const ids = lab.reports.map((report) => report.device.id);
  const isFirst = ids.find((id) => isGpu(id) === isGpu(device)) === device;
  return isFirst ? deviceColor(device) : seriesColor(ids.indexOf(device) + 2);
}

function racersOf(lab: Lab, name: string): Racer[] {
  return lab.reports.flatMap(({ device: { id }, series }) => {
    const measured = series.find((one) => one.name === name)?.points ?? [];
    if (measured.length === 0) return [];
    const alone = { label: id, color: colorOf(lab, id), points: measured };
    if (measured.every((point) => point.seconds === point.with_transfer)) return [alone];
    const points = measured.map(({ size, with_transfer: seconds }) => ({ size, seconds }));
    return [alone, { ...alone, label: `${id} with transfer`, dashed: true, points }];
  });
}

export function SeriesCard({ lab, series: { name, title, unit, points } }: { lab: Lab; series: LabSeries }) {
  const racers = racersOf(lab, name);
  const from = (size: number) => (size > 0 ? `from ${formatRough(size)} ${unit}` : "at none of these sizes");
  const crossovers = lab.crossovers.filter((crossover) => crossover.series === name);
  const marks = crossovers.flatMap(({ device, size, with_transfer: later }): Mark[] => [
    { label: `${device} wins ${from(size)}`, color: colorOf(lab, device), size },
    { label: `With transfer, ${device} wins ${from(later)}`, color: colorOf(lab, device), size: later, dashed: true },
  ]);
  const verdicts = crossovers.map(
    ({ device, size, with_transfer: later }) => `${device} wins ${from(size)}, and with transfer ${from(later)}.`,
  );
  return (
    <Card title={title} hint={verdicts.join(" ")}>
      <RacePlot
        label={`${title}: time by ${unit}`}
        unit={unit}
        racers={racers}
        marks={marks.filter(({ size }) => size)}
      />
      <div className="row">
        <Legend keys={racers} />
        <span className="push muted small">{unit}</span>
      </div>
      <details>
        <summary className="muted small">Figures</summary>
        <table className="dense">
          <thead>
            <tr>
              {[unit, ...racers.map(({ label }) => label)].map((header) => (
                <th key={header} className="numeric">
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {points.map(({ size }, row) => (
              <tr key={size}>
                <td className="numeric">{formatCount(size)}</td>
                {racers.map((racer) => (
                  <td key={racer.label} className="numeric">
                    {formatBrief(racer.points[row]?.seconds ?? 0)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </Card>
  );
}
