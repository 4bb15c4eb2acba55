import { useContrast, type Slice } from "../api/insights";
import type { RunDetail } from "../api/types";
import { seriesColor } from "../charts/colors";
import { useCompetition } from "../competitions/context";
import { useSearchValue } from "../lib/search";
import { ranked, runName } from "../runs/runs";
import { Card } from "../ui/Card";
import { Select } from "../ui/Select";
import { DeviceSelect, useTaskDevice } from "./device";
import { Inquiry } from "./Inquiry";
import styles from "./insight.module.css";
import { describeFindings, SliceTable } from "./SliceTable";

interface Rival {
  id: number;
  color: string;
}

function Wins({ winner, loser, slices, examined }: { winner: Rival; loser: Rival; slices: Slice[]; examined: number }) {
  const sideOf = ({ id, color }: Rival) => ({ title: `#${id}`, color });
  return (
    <>
      <div className={styles.heading}>
        <h3>
          Where #{winner.id} beats #{loser.id}
        </h3>
        {slices.length === 0 && <span className="muted">Nowhere by more than it does on the rest.</span>}
      </div>
      {slices.length > 0 && <SliceTable slices={slices} examined={examined} sides={[sideOf(winner), sideOf(loser)]} />}
    </>
  );
}

const title = "Where each one wins";

function Contrasted({ runs, defaults }: { runs: RunDetail[]; defaults: [number, number] }) {
  const [a, setA] = useSearchValue("a");
  const [b, setB] = useSearchValue("b");
  const known = (id: string, fallback: number) => runs.find((run) => run.id === Number(id))?.id ?? fallback;
  const first = { id: known(a, defaults[0]), color: seriesColor(0) };
  const second = { id: known(b, defaults[1]), color: seriesColor(1) };
  const options = runs.map((run) => ({ value: String(run.id), label: `#${run.id} ${runName(run)}`.slice(0, 32) }));
  const actions = (
    <>
      {runs.length > 2 && (
        <>
          <Select aria-label="First run" value={String(first.id)} options={options} onChange={setA} />
          <Select aria-label="Second run" value={String(second.id)} options={options} onChange={setB} />
        </>
      )}
      <DeviceSelect />
    </>
  );
  return (
    <Inquiry title={title} query={useContrast(first.id, { against: second.id, device: useTaskDevice() })}>
      {(found, times) => (
        <Card
          title={title}
          hint={found.first.length + found.second.length > 0 && describeFindings(found)}
          actions={actions}
          flush
        >
          <Wins winner={first} loser={second} slices={found.first} examined={found.examined} />
          <Wins winner={second} loser={first} slices={found.second} examined={found.examined} />
          {times}
        </Card>
      )}
    </Inquiry>
  );
}

/** Sets the best of the compared runs against the next that is another model. */
export function ContrastCard({ runs }: { runs: RunDetail[] }) {
  const { metric } = useCompetition();
  const scored = runs.filter((run) => run.downloads.includes("oof"));
  const order = [...ranked(scored, metric), ...scored];
  const best = order[0];
  const next = order.find((run) => run.fingerprint !== best?.fingerprint);
  return best && next && <Contrasted runs={scored} defaults={[best.id, next.id]} />;
}
