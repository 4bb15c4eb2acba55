import { Pencil, Play, Sparkles } from "lucide-react";
import { useNavigate } from "react-router";
import { useCreateRuns } from "../api/mutations";
import { useRuns } from "../api/queries";
import { useFeatureSearch, type Finding, type RunToStudy } from "../api/recipes";
import type { Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { formatCount, formatScore, plural } from "../lib/format";
import { runPath } from "../lib/paths";
import { useSearchValue } from "../lib/search";
import { isTrained, runName } from "../runs/runs";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { SelectField } from "../ui/Select";
import { Stat, Stats } from "../ui/Stats";
import { Study } from "../ui/Study";
import { draftKeyOf, recipesPath } from "./recipes";
import styles from "./recipes.module.css";

const studyOf = (source?: Run): RunToStudy => ({ params: source?.params, fold_scheme: source?.fold_scheme });

function Found({ finding, source }: { finding: Finding; source?: Run }) {
  const { id } = useCompetition();
  const navigate = useNavigate();
  const create = useCreateRuns(id);
  const { features, before, after, tried, recipe } = finding;
  if (features.length === 0) {
    return (
      <Notice title={`None of ${formatCount(tried)} candidates was kept`}>
        No gain held on the folds that did not choose it.
      </Notice>
    );
  }
  function edit() {
    sessionStorage.setItem(draftKeyOf(id, undefined, source), recipe);
    void navigate(recipesPath(id, source && `run=${source.id}`));
  }
  function run() {
    const request = { ...studyOf(source), name: "With the search's features", params: { ...source?.params, recipe } };
    create.mutate(request, { onSuccess: ([first]) => first && void navigate(runPath(first)) });
  }
  const actions = (
    <>
      <Button icon={Pencil} onClick={edit}>
        Edit the recipe
      </Button>
      <Button variant="primary" icon={Play} busy={create.isPending} onClick={run}>
        Run it
      </Button>
    </>
  );
  return (
    <>
      <Stats>
        <Stat label="Before" note="The search's own fits, without them">
          {formatScore(before)}
        </Stat>
        <Stat label="After" note="Each fold with what the others chose">
          {formatScore(after, before)}
        </Stat>
        <Stat label="Kept" note={`Of ${plural(tried, "candidate")}`}>
          {features.length}
        </Stat>
      </Stats>
      <Card
        title="Features"
        hint="Trust the gain from Before to After. A run with them may show more, since all of its rows had a say in the choice."
        actions={actions}
        status={<ErrorNotice error={create.error} />}
        flush
      >
        <table>
          <thead>
            <tr>
              <th>Formula</th>
              <th className="numeric">Folds that tried it</th>
            </tr>
          </thead>
          <tbody>
            {features.map(({ name, formula, folds }) => (
              <tr key={name}>
                <td className={`fill truncate ${styles.code}`}>{formula}</td>
                <td className="numeric">{folds}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Card>
    </>
  );
}

function Search({ source }: { source?: Run }) {
  return (
    <Study title="Searching" query={useFeatureSearch(useCompetition().id, studyOf(source))}>
      {(finding) => <Found finding={finding} source={source} />}
    </Study>
  );
}

function SearchForm({ runs }: { runs: Run[] }) {
  const [runId, setRunId] = useSearchValue("run");
  const [started, setStarted] = useSearchValue("started");
  const usable = runs.filter((run) => isTrained(run) && run.state === "finished" && run.params.trainer !== "knn");
  const options = usable.map((run) => ({ value: String(run.id), label: `#${run.id} ${runName(run)}` }));
  return (
    <>
      <Card>
        <div className="stack">
          <SelectField
            label="Start from"
            hint="The search fits each fold up to four times."
            value={runId}
            options={[{ value: "", label: "Default parameters" }, ...options]}
            onChange={(value) => {
              setStarted("");
              setRunId(value);
            }}
          />
          <div className="row">
            <Button variant="primary" icon={Sparkles} disabled={Boolean(started)} onClick={() => setStarted("yes")}>
              Search
            </Button>
          </div>
        </div>
      </Card>
      {started && <Search source={usable.find((run) => String(run.id) === runId)} />}
    </>
  );
}

export function SearchPage() {
  const { id, problem } = useCompetition();
  const runs = useRuns(id);
  if (problem) return <SetupNeeded title="Feature search" />;
  return (
    <Page
      title="Feature search"
      subtitle="Tries pairs of columns and group statistics, and keeps those whose gain holds on folds that did not choose them."
    >
      <Loaded query={runs}>{(loaded) => <SearchForm runs={loaded} />}</Loaded>
    </Page>
  );
}
