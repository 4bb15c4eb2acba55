import { ArrowRight, Rocket } from "lucide-react";
import { useRunDetail, useRuns } from "../api/queries";
import type { Run } from "../api/types";
import { NewRunButton } from "../newrun/NewRunButton";
import { ScoreStat } from "../run/ScoreStat";
import { SubmissionButton } from "../run/Downloads";
import { formatCount, formatSeconds, none, plural } from "../lib/format";
import { sum } from "../lib/collections";
import { RunLink } from "../runs/RunLink";
import { isActive, ranked } from "../runs/runs";
import { LinkButton } from "../ui/Button";
import { Callout } from "../ui/Callout";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Stat, Stats } from "../ui/Stats";
import { useCompetition } from "./context";
import { describe } from "./describe";
import { nextStep, type Step } from "./nextStep";
import { ProgressChart } from "./ProgressChart";
import { RunList } from "./RunList";

function NextStep({ step: { title, why, action, to } }: { step: Step }) {
  return (
    <Callout title={title} text={why}>
      <LinkButton to={to}>
        {action} <ArrowRight />
      </LinkButton>
    </Callout>
  );
}

/** A run has no submission if there is no test, or if it was uploaded without predictions for it. */
function BestSubmission({ run }: { run: Run }) {
  const { data } = useRunDetail(run.id);
  return data?.downloads.includes("submission") && <SubmissionButton run={run}>Best submission</SubmissionButton>;
}

function Home({ runs }: { runs: Run[] }) {
  const competition = useCompetition();
  const scored = ranked(runs, competition.metric);
  const [best] = scored;
  const active = runs.filter(isActive).toReversed();
  const features = competition.columns.filter((column) => column.role === "feature");
  const actions = (
    <>
      {best && <BestSubmission run={best} />}
      <LinkButton to="autopilot" icon={Rocket}>
        Autopilot
      </LinkButton>
      <NewRunButton />
    </>
  );
  return (
    <Page title={competition.name} subtitle={describe(competition)} actions={actions}>
      <Stats>
        <ScoreStat label="Best score" run={best} note={best ? <RunLink run={best} /> : "No finished run yet"} />
        <Stat label="Finished runs" note={`${formatCount(active.length)} running or queued`}>
          {formatCount(scored.length)}
        </Stat>
        <Stat label="Training time" note="Over all runs">
          {best ? formatSeconds(sum(runs.map((run) => run.seconds.total))) : none}
        </Stat>
        <Stat
          label="Features"
          note={competition.test_rows ? plural(competition.test_rows, "test row") : "No test file"}
        >
          {formatCount(features.length)}
        </Stat>
      </Stats>
      <NextStep step={nextStep(competition, runs)} />
      {active.length > 0 && <RunList title="Running now" runs={active} />}
      {best && (
        <div className="halves">
          <RunList title="Best runs" runs={scored} />
          {scored.length > 1 && <ProgressChart runs={scored} />}
        </div>
      )}
    </Page>
  );
}

export function HomePage() {
  return <Loaded query={useRuns(useCompetition().id)}>{(runs) => <Home runs={runs} />}</Loaded>;
}
