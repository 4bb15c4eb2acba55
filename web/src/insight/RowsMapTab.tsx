import { useMemo, useState, type ReactNode } from "react";
import { useRowMap, type MapRow, type RowMap } from "../api/insights";
import { useRuns } from "../api/queries";
import { seriesColor } from "../charts/colors";
import { Swatch } from "../charts/Legend";
import { PointMap } from "../charts/PointMap";
import { useCompetition } from "../competitions/context";
import { formatCount, formatRough, none } from "../lib/format";
import { useSearchValue } from "../lib/search";
import { ranked } from "../runs/runs";
import { Card } from "../ui/Card";
import { Select } from "../ui/Select";
import { useClusterChoices } from "./ClusterChoices";
import { coloringOf } from "./colorings";
import { Marks } from "./Conditions";
import { DeviceSelect, useTaskDevice } from "./device";
import { Inquiry } from "./Inquiry";
import styles from "./insight.module.css";
import { describeStress } from "./MapPage";

const title = "Which rows are alike";
const sizes = ["500", "1500", "5000"];
const runsToColorBy = 5;

function RowFacts({ row, map }: { row: MapRow; map: RowMap }) {
  const facts = row.cells.map((cell, index) => [map.columns[index], cell || none]);
  if (!row.test) facts.push(["Target", row.target]);
  if (row.loss !== undefined) facts.push([map.loss, formatRough(row.loss)]);
  return (
    <div className={styles.cells}>
      <strong>
        {row.name} of {row.test ? "test" : "train"}
      </strong>
      {facts.map(([name, value], index) => (
        <div key={index}>
          <span className="muted">{name}</span> {value}
        </div>
      ))}
    </div>
  );
}

function Mapped({ map, colour, times }: { map: RowMap; colour: string; times: ReactNode }) {
  const [pointed, setPointed] = useState<number>();
  const coloring = useMemo(() => coloringOf(colour, map), [colour, map]);
  const spots = useMemo(
    () =>
      map.rows.map((row, key) => {
        const color = coloring.of(row);
        const faded = pointed === undefined ? !color : row.cluster !== pointed;
        return { key, x: row.x, y: row.y, color: color ?? "var(--series-7)", faded };
      }),
    [map, coloring, pointed],
  );
  return (
    <div className="with-aside">
      <Card
        title={title}
        hint={`A sample of ${formatCount(map.rows.length)} rows. ${describeStress(map.stress)}`}
        flush
      >
        <div className={styles.padded}>
          <PointMap
            label="Map of rows"
            spots={spots}
            radius={map.rows.length > 2000 ? 2.5 : 3.5}
            describe={(key) => map.rows[key] && <RowFacts row={map.rows[key]} map={map} />}
          />
          {coloring.legend}
        </div>
        {times}
      </Card>
      <Card title="Clusters" hint="Point at one to find it on the map." flush>
        <ul className={styles.clusters} onPointerLeave={() => setPointed(undefined)}>
          {map.clusters.map(({ rows, marks }, cluster) => (
            <li key={cluster} onPointerEnter={() => setPointed(cluster)}>
              <span className="inline">
                {colour === "cluster" && <Swatch color={seriesColor(cluster)} />}
                <strong>Cluster {cluster + 1}</strong>
                <span className="muted">{formatCount(rows)} of train</span>
              </span>
              <Marks marks={marks} />
            </li>
          ))}
        </ul>
      </Card>
    </div>
  );
}

export function RowsMapTab() {
  const { id, metric, test_rows: testRows } = useCompetition();
  // A number is the run whose loss gives the colour.
  const [colour, setColour] = useSearchValue("colour", "cluster");
  const [rows, setRows] = useSearchValue("rows", "1500");
  const { body, controls } = useClusterChoices();
  const best = ranked(useRuns(id).data ?? [], metric).slice(0, runsToColorBy);
  const colours = [
    { value: "cluster", label: "Colour: cluster" },
    { value: "target", label: "Colour: target" },
    ...(testRows > 0 ? [{ value: "part", label: "Colour: train or test" }] : []),
    ...best.map((run) => ({ value: String(run.id), label: `Colour: loss of #${run.id}` })),
  ];
  const query = useRowMap(id, {
    ...body,
    rows: Number(rows),
    run: Number(colour) || undefined,
    device: useTaskDevice(),
  });
  return (
    <>
      <div className="row">
        <DeviceSelect />
        {controls}
        <Select
          aria-label="Sample"
          value={rows}
          options={sizes.map((value) => ({ value, label: `${formatCount(Number(value))} rows` }))}
          onChange={setRows}
        />
        <Select aria-label="Colour" value={colour} options={colours} onChange={setColour} />
      </div>
      <Inquiry title={title} query={query}>
        {(map, times) => <Mapped map={map} colour={colour} times={times} />}
      </Inquiry>
    </>
  );
}
