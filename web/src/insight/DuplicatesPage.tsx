import { CopyCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useDuplicates, type Duplicate, type Duplicates } from "../api/insights";
import { seriesColor } from "../charts/colors";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { largest } from "../lib/collections";
import { formatCount, formatPercent, plural } from "../lib/format";
import { competitionPath } from "../lib/paths";
import { useSearchValue } from "../lib/search";
import { Button, LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { Stat, Stats } from "../ui/Stats";
import { DeviceSelect, useTaskDevice } from "./device";
import { Inquiry } from "./Inquiry";
import styles from "./insight.module.css";

const title = "Duplicates";

function Differences({ pair: { differences, differing } }: { pair: Duplicate }) {
  return (
    <div className={styles.conditions}>
      {differences.map(({ column, test, train }) => (
        <span key={column} className={styles.condition}>
          <span className="muted">{column}</span> {test || <i>missing</i>} <span className="muted">against</span>{" "}
          {train || <i>missing</i>}
        </span>
      ))}
      {differing > differences.length && <span className="muted small">and {differing - differences.length} more</span>}
      {differing === 0 && <span className="muted">Nothing</span>}
    </div>
  );
}

function Pairs({ title, pairs, count }: { title: string; pairs: Duplicate[]; count: number }) {
  if (count === 0) return null;
  return (
    <Card title={title} hint={count > pairs.length && `The first ${pairs.length} of ${formatCount(count)}`} flush>
      <div className={styles.pairs}>
        <table>
          <thead>
            <tr>
              <th>In test</th>
              <th>In train</th>
              <th>Its target</th>
              <th className={styles.wide}>What differs</th>
            </tr>
          </thead>
          <tbody>
            {pairs.map((pair, index) => (
              <tr key={index}>
                <th scope="row">{pair.test}</th>
                <td>{pair.train}</td>
                <td>{pair.target}</td>
                <td>
                  <Differences pair={pair} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}

function Closeness({ found: { closeness } }: { found: Duplicates }) {
  const tallest = largest(closeness.map(({ rows }) => rows)) || 1;
  return (
    <div className={styles.padded}>
      <div className={styles.histogram} role="img" aria-label="Rows of test by their closeness to train">
        {closeness.map(({ rows, near }, bin) => (
          <span
            key={bin}
            title={`${plural(rows, "row")}, ${plural(near, "near-duplicate")}`}
            style={{ height: rows && `max(2px, ${(100 * rows) / tallest}%)` }}
          >
            <span style={{ height: near && `max(2px, ${(100 * near) / rows}%)`, background: seriesColor(2) }} />
          </span>
        ))}
      </div>
      <div className={`${styles.ends} muted small`}>
        <span>0: the same row</span>
        <span>1: no nearer than nine others</span>
      </div>
    </div>
  );
}

function Found({ found, times, onAll }: { found: Duplicates; times: ReactNode; onAll: () => void }) {
  const { exact, near, searched, repeated, conflicting, test_rows: testRows } = found;
  const sampled = searched > 0 && exact + searched < testRows;
  return (
    <>
      <Stats>
        <Stat label="Exact duplicates" note={`${formatPercent(exact / testRows)} of test equals a row of train`}>
          {formatCount(exact)}
        </Stat>
        <Stat
          label="Near-duplicates"
          note={`Among ${sampled ? "a sample of" : "the other"} ${plural(searched, "row")}`}
        >
          {formatCount(near)}
        </Stat>
        <Stat label="Repeated within train" note={`${formatCount(conflicting)} of them with another target`}>
          {formatCount(repeated)}
        </Stat>
      </Stats>
      <Card
        title="How close test is to train"
        hint="Each row's distance to its nearest row of train, as a share of that to the tenth nearest. Near-duplicates are in colour."
        actions={sampled && <Button onClick={onAll}>Search all of test</Button>}
        flush
      >
        <Closeness found={found} />
        {times}
      </Card>
      <Pairs title="Near-duplicates" pairs={found.near_pairs} count={near} />
      <Pairs title="Exact duplicates" pairs={found.exact_pairs} count={exact} />
    </>
  );
}

function Searched() {
  const [all, setAll] = useSearchValue("all");
  return (
    <Inquiry title={title} query={useDuplicates(useCompetition().id, { device: useTaskDevice(), all: Boolean(all) })}>
      {(found, times) => <Found found={found} times={times} onAll={() => setAll("1")} />}
    </Inquiry>
  );
}

export function DuplicatesPage() {
  const { id, problem, test_rows: testRows } = useCompetition();
  if (problem) return <SetupNeeded title={title} />;
  const action = <LinkButton to={competitionPath(id, "data")}>Open the data</LinkButton>;
  return (
    <Page title={title} subtitle="Rows of test that train also has, or nearly has" actions={<DeviceSelect />}>
      {testRows > 0 ? (
        <Searched />
      ) : (
        <Card>
          <Empty icon={CopyCheck} title="There is no test file" action={action}>
            Add one to compare its rows with train's.
          </Empty>
        </Card>
      )}
    </Page>
  );
}
