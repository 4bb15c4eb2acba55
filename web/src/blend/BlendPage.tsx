import { Blend } from "lucide-react";
import { useMemo, useState } from "react";
import { useNavigate } from "react-router";
import { useRuns } from "../api/queries";
import { useCreateBlend, type BlendMethod } from "../api/runs";
import type { Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { plural } from "../lib/format";
import { runPath } from "../lib/paths";
import { useSearchValue } from "../lib/search";
import { NewRunButton } from "../newrun/NewRunButton";
import { leadingColumns, runSelection } from "../runs/columns";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { NameField } from "../ui/NameField";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { SelectField } from "../ui/Select";
import { methods } from "./methods";

type Weighing = Exclude<BlendMethod, "formula">;

const methodOptions = Object.entries(methods)
  .filter(([value]) => value !== "formula")
  .map(([value, { title }]) => ({ value: value as Weighing, label: title }));

const noCandidates = (
  <Empty icon={Blend} title="No finished runs on these folds" action={<NewRunButton />}>
    A blend needs two runs or more.
  </Empty>
);

function BlendForm({ runs }: { runs: Run[] }) {
  const { id, metric, fold_schemes: schemes } = useCompetition();
  const [listed] = useSearchValue("runs");
  const finished = useMemo(() => runs.filter((run) => run.state === "finished" && run.fingerprint), [runs]);
  // Until the user chooses, the selection follows the list, which may still be loading its newest runs.
  const [picked, setSelected] = useState(listed ? new Set(listed.split(",").map(Number)) : undefined);
  const selected = useMemo(
    () => picked ?? new Set(finished.filter((run) => run.kind !== "blend").map((run) => run.id)),
    [picked, finished],
  );
  const [scheme, setScheme] = useState(
    () => finished.find((run) => selected.has(run.id))?.fold_scheme ?? schemes[0]?.name ?? "",
  );
  const [method, setMethod] = useState<Weighing>("hill_climbing");
  const [name, setName] = useState("");
  const create = useCreateBlend(id);
  const navigate = useNavigate();

  const candidates = useMemo(() => finished.filter((run) => run.fold_scheme === scheme), [finished, scheme]);
  const columns = useMemo(
    () => [runSelection(candidates, selected, setSelected), ...leadingColumns(metric, candidates)],
    [candidates, selected, metric],
  );
  const chosen = candidates.filter((run) => selected.has(run.id)).map((run) => run.id);

  return (
    <div className="with-aside">
      <Card flush>
        <DataTable
          label="Runs to blend"
          rows={candidates}
          columns={columns}
          defaultSort={metric.higher_is_better ? "-score" : "score"}
          rowKey={(run) => run.id}
          empty={noCandidates}
        />
      </Card>
      <Card title="New blend">
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            create.mutate({ name, method, runs: chosen }, { onSuccess: (run) => void navigate(runPath(run)) });
          }}
        >
          <SelectField
            label="Method"
            hint={methods[method].help}
            value={method}
            options={methodOptions}
            onChange={setMethod}
          />
          {schemes.length > 1 && (
            <SelectField
              label="Folds"
              hint="A blend's runs must share their folds."
              value={scheme}
              options={schemes.map((each) => each.name)}
              onChange={setScheme}
            />
          )}
          <NameField value={name} onChange={setName} />
          <ErrorNotice error={create.error} />
          <Button type="submit" variant="primary" icon={Blend} busy={create.isPending} disabled={chosen.length < 2}>
            {chosen.length < 2 ? "Select two runs or more" : `Blend ${plural(chosen.length, "run")}`}
          </Button>
        </form>
      </Card>
    </div>
  );
}

export function BlendPage() {
  const { id, problem } = useCompetition();
  const runs = useRuns(id);
  if (problem) return <SetupNeeded title="Blend" />;
  return (
    <Page title="Blend" subtitle="A blend is a run. Each fold is scored with weights that were fitted without it.">
      <Loaded query={runs}>{(loaded) => <BlendForm runs={loaded} />}</Loaded>
    </Page>
  );
}
