import { Copy } from "lucide-react";
import { Outlet, useNavigate, useParams } from "react-router";
import { useRunDetail } from "../api/queries";
import type { RunDetail } from "../api/types";
import { DeviceBadge } from "../devices/DeviceBadge";
import { formatCount, formatSeconds, formatTime, none } from "../lib/format";
import { clonePath, competitionPath, runPath } from "../lib/paths";
import { Fingerprint } from "../runs/Fingerprint";
import { Progress } from "../runs/Outcome";
import { describeParameters } from "../runs/parameters";
import { CancelRuns, DeleteRuns } from "../runs/RunActions";
import { isActive } from "../runs/runs";
import { StateBadge } from "../runs/StateBadge";
import { LinkButton } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { Notice, Notices } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Stat, Stats } from "../ui/Stats";
import { Tabs } from "../ui/Tabs";
import { SubmissionButton } from "./Downloads";
import { ScoreStat } from "./ScoreStat";

const tabs = {
  "": "Overview",
  "/features": "Bins and borders",
  "/explain": "Explanations",
  "/parameters": "Parameters",
  "/log": "Log",
};

function Headline({ run }: { run: RunDetail }) {
  return (
    <Stats>
      <ScoreStat label="Score" run={run} note={run.state === "running" ? <Progress run={run} /> : "Out of fold"} />
      <Stat label="Time" note="All folds">
        {run.seconds.total ? formatSeconds(run.seconds.total) : none}
      </Stat>
      <Stat label="Trees" note="Mean over folds">
        {run.trees ? formatCount(run.trees) : none}
      </Stat>
      <Stat label="Bins" note={`border_count ${run.border_count}`}>
        {run.bins ? formatCount(run.bins) : none}
      </Stat>
      <Stat label="Fingerprint" note="Same on any device">
        <Fingerprint value={run.fingerprint} />
      </Stat>
    </Stats>
  );
}

function RunView({ run }: { run: RunDetail }) {
  const navigate = useNavigate();
  const badges = (
    <>
      <StateBadge state={run.state} />
      <DeviceBadge device={run.device} name={run.device_name} />
    </>
  );
  const actions = (
    <>
      <CancelRuns runs={[run]} />
      {!isActive(run) && (
        <DeleteRuns runs={[run]} onDeleted={() => void navigate(competitionPath(run.competition_id, "runs"))} />
      )}
      <LinkButton to={clonePath(run)} icon={Copy}>
        Clone
      </LinkButton>
      {run.downloads.includes("submission") && (
        <SubmissionButton run={run} variant="primary">
          Download submission
        </SubmissionButton>
      )}
    </>
  );
  const subtitle = [
    describeParameters(run.params) || "Default parameters",
    run.fold_scheme,
    formatTime(run.created_at),
  ].join(" · ");
  return (
    <Page
      title={run.name ? `#${run.id} ${run.name}` : `Run #${run.id}`}
      badges={badges}
      subtitle={subtitle}
      actions={actions}
    >
      {run.error && (
        <Notice tone="bad" title="The run failed">
          {run.error}
        </Notice>
      )}
      <Notices notices={run.notices} />
      <Headline run={run} />
      <Tabs label="Run" tabs={Object.entries(tabs).map(([path, title]) => ({ to: runPath(run) + path, title }))} />
      <Outlet context={run} />
    </Page>
  );
}

export function RunPage() {
  return <Loaded query={useRunDetail(Number(useParams().runId))}>{(run) => <RunView key={run.id} run={run} />}</Loaded>;
}
