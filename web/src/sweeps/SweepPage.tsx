import { CircleStop } from "lucide-react";
import { Link, useNavigate, useParams } from "react-router";
import { useCancelSweep, useSweep, type SweepDetail } from "../api/sweeps";
import { useCompetition } from "../competitions/context";
import { formatCount, formatList, formatScore, formatSeconds } from "../lib/format";
import { runPath } from "../lib/paths";
import { SubmissionButton } from "../run/Downloads";
import { describeParameters } from "../runs/parameters";
import { StateBadge } from "../runs/StateBadge";
import { TrashButton } from "../trash/TrashButton";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Meter } from "../ui/Meter";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Stat, Stats } from "../ui/Stats";
import { SweepCharts } from "./SweepCharts";
import { describeBudget, listPath, methods, sweepName } from "./sweeps";
import { TrialsTable } from "./TrialsTable";

function describe({ settings: { method, devices = [], fold_scheme: scheme, params = {} }, metric }: SweepDetail) {
  const facts = [method && methods[method], metric, scheme, formatList(devices), describeParameters(params)];
  return facts.filter(Boolean).join(" · ");
}

function SweepView({ sweep }: { sweep: SweepDetail }) {
  const navigate = useNavigate();
  const { test_rows: testRows } = useCompetition();
  const cancel = useCancelSweep();
  const best = sweep.best_run_id !== null && { id: sweep.best_run_id, competition_id: sweep.competition_id };
  const count = (state: string) => formatCount(sweep.trials.filter((trial) => trial.state === state).length);
  const [running, pilot] = [sweep.state === "running", sweep.kind === "autopilot"];
  const actions = (
    <>
      {running && (
        <Button icon={CircleStop} busy={cancel.isPending} onClick={() => cancel.mutate(sweep.id)}>
          Cancel
        </Button>
      )}
      <TrashButton kind="sweep" ids={[sweep.id]} what={sweepName(sweep)} onDeleted={() => navigate(listPath(sweep))}>
        Its runs stay.
      </TrashButton>
      {best && testRows > 0 && (
        <SubmissionButton run={best} variant={running ? undefined : "primary"}>
          {running ? "Best submission so far" : "Download submission"}
        </SubmissionButton>
      )}
    </>
  );
  return (
    <Page
      title={sweepName(sweep)}
      badges={<StateBadge state={sweep.state} />}
      subtitle={describe(sweep)}
      actions={actions}
    >
      <ErrorNotice error={cancel.error} />
      {sweep.error && <Notice tone="bad">{sweep.error}</Notice>}
      <Stats>
        <Stat label={pilot ? "Score" : "Best score"} note={best && <Link to={runPath(best)}>Run {best.id}</Link>}>
          {formatScore(sweep.best_score)}
        </Stat>
        <Stat label={pilot ? "Steps" : "Trials"} note={`${count("pruned")} pruned, ${count("failed")} failed`}>
          {formatCount(sweep.ended_trials)}
        </Stat>
        <Stat label="Time" note={`The budget is ${describeBudget(sweep)}`}>
          {formatSeconds(sweep.seconds)}
        </Stat>
      </Stats>
      {running && <Meter share={sweep.progress} progressOf={sweepName(sweep)} />}
      <SweepCharts sweep={sweep} />
      <Card flush>
        <TrialsTable sweep={sweep} />
      </Card>
    </Page>
  );
}

export function SweepPage() {
  return <Loaded query={useSweep(Number(useParams().sweepId))}>{(sweep) => <SweepView sweep={sweep} />}</Loaded>;
}
