import { Blend, GitCompareArrows, Waypoints } from "lucide-react";
import { useState, type ReactNode } from "react";
import { usePredictionMap, type PredictionMap } from "../api/insights";
import { useRuns } from "../api/queries";
import { useBoard } from "../api/submissions";
import { rampOf } from "../charts/colors";
import { RampLegend, Swatch } from "../charts/Legend";
import { PointMap } from "../charts/PointMap";
import { useCompetition } from "../competitions/context";
import { distinct, toggled } from "../lib/collections";
import { formatRough, formatScore, plural } from "../lib/format";
import { blendPath, comparePath } from "../lib/paths";
import { useSearchValue } from "../lib/search";
import { NewRunButton } from "../newrun/NewRunButton";
import { RunLink } from "../runs/RunLink";
import { ranked } from "../runs/runs";
import { Button, LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { optionsOf, Select } from "../ui/Select";
import { DeviceSelect, useTaskDevice } from "./device";
import { entriesOf, meritOf, type Entry } from "./entries";
import { Inquiry } from "./Inquiry";
import styles from "./insight.module.css";
import { describeStress } from "./MapPage";

const title = "How predictions differ";
const bases = { oof: "Out-of-fold predictions", test: "Files for test" };
const scores = { cv: "Colour: CV score", public: "Colour: public score" };

function Actions({ chosen }: { chosen: Entry[] }) {
  const { id } = useCompetition();
  const runs = chosen.flatMap(({ run }) => run ?? []);
  if (runs.length < 2) {
    return (
      <Button icon={Blend} disabled>
        Draw around runs to blend
      </Button>
    );
  }
  return (
    <>
      <LinkButton to={comparePath(id, runs)} icon={GitCompareArrows}>
        Compare
      </LinkButton>
      <LinkButton to={blendPath(id, runs)} icon={Blend} variant="primary">
        Blend {plural(runs.length, "run")}
      </LinkButton>
    </>
  );
}

function Mapped({ map, entries, times }: { map: PredictionMap; entries: Entry[]; times: ReactNode }) {
  const { metric } = useCompetition();
  const score = useSearchValue("colour", "cv")[0] === "public" ? "public" : "cv";
  const [chosen, setChosen] = useState<number[]>([]);
  const merit = (entry: Entry) => meritOf(entry[score], metric);
  const order = entries.toSorted((a, b) => merit(b) - merit(a) || a.key - b.key);
  const scored = order.filter((entry) => entry[score] !== null);
  const ramp = rampOf(scored.map(merit));
  const colorOf = (entry: Entry) => (entry[score] === null ? "var(--series-7)" : ramp(merit(entry)));
  const fromBest = (entry: Entry) => formatRough(map.distances[order[0]?.key ?? 0]?.[entry.key] ?? 0);
  const spots = order.toReversed().map((entry) => ({
    ...entry,
    color: colorOf(entry),
    square: entry.submitted,
    ringed: chosen.includes(entry.key),
  }));
  function describe(key: number) {
    const entry = entries.find((one) => one.key === key);
    return (
      entry && (
        <div className={styles.cells}>
          <strong>{entry.name}</strong>
          {entry.cv !== null && <div>CV {formatScore(entry.cv)}</div>}
          {entry.public !== null && <div>Public {formatScore(entry.public)}</div>}
        </div>
      )
    );
  }
  return (
    <div className="with-aside">
      <Card
        title={title}
        hint="Good runs that lie far apart are worth blending."
        actions={<Actions chosen={entries.filter(({ key }) => chosen.includes(key))} />}
        flush
      >
        <div className={styles.padded}>
          <PointMap
            label="Map of runs"
            spots={spots}
            radius={entries.length > 60 ? 6 : 9}
            describe={describe}
            onClick={(key) => setChosen(toggled(chosen, key))}
            onLasso={(keys, adding) => setChosen(adding ? distinct([...chosen, ...keys]) : keys)}
          />
          <RampLegend
            name={metric.title}
            from={formatScore(scored.at(-1)?.[score])}
            to={formatScore(scored[0]?.[score])}
          />
          <p className="muted small">
            Distance is {map.measure}. {describeStress(map.stress)}
            {entries.some(({ submitted }) => submitted) && " Squares have been submitted."}
            {map.left_out > 0 && ` ${plural(map.left_out, "more is", "more are")} left out.`}
          </p>
        </div>
        {times}
      </Card>
      <Card title="Best first" hint="With each one's distance from the best" flush>
        <div className={styles.scrolling}>
          <table aria-label="Runs on the map">
            <tbody>
              {order.map((entry) => (
                <tr key={entry.key}>
                  <td>
                    <span className="inline">
                      <input
                        type="checkbox"
                        aria-label={`Select ${entry.name}`}
                        checked={chosen.includes(entry.key)}
                        onChange={() => setChosen(toggled(chosen, entry.key))}
                      />
                      <Swatch color={colorOf(entry)} />
                    </span>
                  </td>
                  <th scope="row" className="fill truncate">
                    {entry.run ? <RunLink run={entry.run} /> : entry.name}
                  </th>
                  <td className="numeric">{formatScore(entry[score])}</td>
                  <td className="numeric muted">{fromBest(entry)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </Card>
    </div>
  );
}

function Drawn({ on, entries }: { on: keyof typeof bases; entries: (map: PredictionMap) => Entry[] }) {
  return (
    <Inquiry title={title} query={usePredictionMap(useCompetition().id, { on, device: useTaskDevice() })}>
      {(map, times) => (
        <Mapped
          key={map.points.map(({ run, submission }) => run ?? `s${submission}`).join()}
          map={map}
          entries={entries(map)}
          times={times}
        />
      )}
    </Inquiry>
  );
}

const tooFew = (
  <Card>
    <Empty icon={Waypoints} title="A map needs two scored runs" action={<NewRunButton />}>
      It shows which runs predict differently, and so are worth blending.
    </Empty>
  </Card>
);

export function RunsMapTab() {
  const { id, metric, test_rows: testRows } = useCompetition();
  const [basis, setBasis] = useSearchValue("on", "oof");
  const [score, setScore] = useSearchValue("colour", "cv");
  const submissions = useBoard(id, false).data?.submissions ?? [];
  const on = basis === "test" ? "test" : "oof";
  const lone = on === "test" ? submissions.filter((one) => !one.run_id).length : 0;
  return (
    <>
      <div className="row">
        <DeviceSelect />
        {testRows > 0 && <Select aria-label="Predictions" value={on} options={optionsOf(bases)} onChange={setBasis} />}
        {submissions.some((one) => one.public.score !== null) && (
          <Select aria-label="Colour" value={score} options={optionsOf<string>(scores)} onChange={setScore} />
        )}
      </div>
      <Loaded query={useRuns(id)}>
        {(runs) =>
          ranked(runs, metric).length + lone < 2 ? (
            tooFew
          ) : (
            <Drawn on={on} entries={(map) => entriesOf(map, runs, submissions)} />
          )
        }
      </Loaded>
    </>
  );
}
