import { Copy, FlaskConical, Shuffle, Sparkles } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useCreateRuns } from "../api/mutations";
import { useRanking, type Ranking } from "../api/recipes";
import { Bars } from "../charts/Bars";
import { seriesColor } from "../charts/colors";
import { formatRough, plural } from "../lib/format";
import { runPath } from "../lib/paths";
import { useSearchValue } from "../lib/search";
import { useRun } from "../run/context";
import { NotYet } from "../run/NotYet";
import { Button, LinkButton } from "../ui/Button";
import { Callout } from "../ui/Callout";
import { Card } from "../ui/Card";
import { ErrorNotice } from "../ui/Notice";
import { NumberField } from "../ui/NumberField";
import { Study } from "../ui/Study";
import { listOf, recipeOf, recipesPath, searchPath } from "./recipes";
import styles from "./recipes.module.css";

const columnsShown = 200;

function Ranked({ ranking: { columns, metric } }: { ranking: Ranking }) {
  const run = useRun();
  const navigate = useNavigate();
  const create = useCreateRuns(run.competition_id);
  const [count, setCount] = useState(String(columns.filter(({ loss }) => loss > 0).length || 1));
  const kept = Number(count);
  const bars = columns.slice(0, columnsShown).map(({ name, loss, spread }, place) => ({
    key: name,
    label: <span title={name}>{name}</span>,
    parts: [{ value: Math.max(loss, 0), color: seriesColor(place < kept ? 0 : 7) }],
    text: `${formatRough(loss)} ± ${formatRough(spread)}`,
  }));
  function clone() {
    const ignored = [...listOf(run.params.ignored_features), ...columns.slice(kept).map(({ name }) => name)];
    create.mutate(
      {
        name: `The best ${plural(kept, "column")} of #${run.id}`,
        params: { ...run.params, ignored_features: ignored },
        fold_scheme: run.fold_scheme,
      },
      { onSuccess: ([first]) => first && void navigate(runPath(first)) },
    );
  }
  return (
    <div className="with-aside">
      <Card
        title="Permutation importance"
        hint={`How much worse ${metric} gets, out of fold, when a column is shuffled: the mean and spread over folds.`}
      >
        <Bars bars={bars} />
      </Card>
      <Card title="Clone with the best">
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            clone();
          }}
        >
          <NumberField
            label="Columns to keep"
            hint="They were ranked on the rows that will score the clone, so a small gain may be luck."
            min={1}
            max={columns.length}
            required
            value={count}
            onChange={(event) => setCount(event.target.value)}
          />
          <ErrorNotice error={create.error} />
          <Button type="submit" variant="primary" icon={Copy} busy={create.isPending}>
            Run with the best {count}
          </Button>
        </form>
      </Card>
    </div>
  );
}

function Importance() {
  return (
    <Study title="Permutation importance" query={useRanking(useRun().id)}>
      {(ranking) => <Ranked ranking={ranking} />}
    </Study>
  );
}

/** What a run's columns are worth, and the ways to more of them. */
export function ColumnsTab() {
  const run = useRun();
  const [started, setStarted] = useSearchValue("ranked");
  if (run.state !== "finished") return <NotYet />;
  const actions = (
    <>
      <LinkButton to={`${searchPath(run.competition_id)}?run=${run.id}`} icon={Sparkles}>
        Search for features
      </LinkButton>
      <LinkButton to={recipesPath(run.competition_id, `run=${run.id}`)} icon={FlaskConical}>
        Open in the editor
      </LinkButton>
    </>
  );
  return (
    <>
      {started ? (
        <Importance />
      ) : (
        <Callout
          title="Which columns does it need?"
          text="Ranking them fits the folds again, and shuffles each column."
        >
          <Button variant="primary" icon={Shuffle} onClick={() => setStarted("yes")}>
            Rank the columns
          </Button>
        </Callout>
      )}
      <Card title="Recipe" actions={actions}>
        <pre className={`${styles.code} ${styles.scroller}`}>{recipeOf(run) || "# The run has none."}</pre>
      </Card>
    </>
  );
}
