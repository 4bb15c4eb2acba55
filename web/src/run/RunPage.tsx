import { Copy } from "lucide-react";
import { Navigate, Outlet, useLocation, useNavigate, useParams } from "react-router";
import { useRunDetail } from "../api/queries";
import type { RunDetail } from "../api/types";
import { methods } from "../blend/methods";
import { formatCount, formatSeconds, formatTime, none } from "../lib/format";
import { clonePath, competitionPath, runPath } from "../lib/paths";
import { FinishRun, LoggedNotices } from "../logged/LoggedNotices";
import { AdjustRun } from "../recipes/AdjustRun";
import { Fingerprint } from "../runs/Fingerprint";
import { EditMarks, StarButton, Tags } from "../runs/Marks";
import { Progress } from "../runs/Outcome";
import { describeParameters, valueText } from "../runs/parameters";
import { CancelRuns, DeleteRuns } from "../runs/RunActions";
import { hasTrees, isActive, isLive, isTrained } from "../runs/runs";
import { SourceBadge } from "../runs/SourceBadge";
import { RunStateBadge } from "../runs/StateBadge";
import { MakeSubmission } from "../submissions/MakeSubmission";
import { LinkButton } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { Notice, Notices } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Stat, Stats } from "../ui/Stats";
import { Tabs } from "../ui/Tabs";
import { SubmissionButton } from "./Downloads";
import { ScoreStat } from "./ScoreStat";

const plainTabs = { "": "Overview", "/errors": "Errors", "/log": "Log" };

const loggedTabs = {
  "": "Overview",
  "/errors": "Errors",
  "/artifacts": "Artifacts",
  "/parameters": "Parameters",
  "/log": "Log",
};

const trainedTabs = {
  "": "Overview",
  "/features": "Bins and borders",
  "/explain": "Explanations",
  "/errors": "Errors",
  "/columns": "Columns",
  "/parameters": "Parameters",
  "/log": "Log",
};

function tabsOf(run: RunDetail): Record<string, string> {
  if (!isTrained(run)) return run.logged ? loggedTabs : plainTabs;
  return Object.fromEntries(Object.entries(trainedTabs).filter(([path]) => path !== "/features" || hasTrees(run)));
}

function Headline({ run }: { run: RunDetail }) {
  return (
    <Stats>
      <ScoreStat
        label="Score"
        run={run}
        note={run.state === "running" && !run.logged ? <Progress run={run} /> : "Out of fold"}
      />
      {run.kind !== "uploaded" && (
        <Stat label="Time" note={run.logged ? "From start to end" : "All folds"}>
          {run.seconds.total ? formatSeconds(run.seconds.total) : none}
        </Stat>
      )}
      {isTrained(run) && !hasTrees(run) && (
        <Stat label="Neighbours" note="In the first fold">
          {valueText(run.resolved_params.knn_neighbors) || none}
        </Stat>
      )}
      {hasTrees(run) && (
        <>
          <Stat label="Trees" note="Mean over folds">
            {run.trees ? formatCount(run.trees) : none}
          </Stat>
          <Stat label="Bins" note={`border_count ${run.border_count}`}>
            {run.bins ? formatCount(run.bins) : none}
          </Stat>
        </>
      )}
      <Stat label="Fingerprint" note={isTrained(run) ? "Same on any device" : "Of its predictions"}>
        <Fingerprint value={run.fingerprint} />
      </Stat>
    </Stats>
  );
}

function describeOrigin(run: RunDetail): string {
  if (run.logged) return "Logged with MLflow";
  if (run.blend) return methods[run.blend.method].title;
  return isTrained(run) ? describeParameters(run.params) || "Default parameters" : "Predictions from elsewhere";
}

function RunView({ run }: { run: RunDetail }) {
  const navigate = useNavigate();
  const tab = useLocation().pathname.slice(runPath(run).length);
  const tabs = tabsOf(run);
  const badges = (
    <>
      <RunStateBadge run={run} />
      <SourceBadge run={run} />
      <Tags run={run} />
    </>
  );
  const actions = (
    <>
      <StarButton run={run} />
      {run.logged && isActive(run) && <FinishRun run={run} />}
      <CancelRuns runs={[run]} />
      {!isLive(run) && (
        <DeleteRuns runs={[run]} onDeleted={() => navigate(competitionPath(run.competition_id, "runs"))} />
      )}
      <EditMarks runs={[run]} />
      {isTrained(run) && (
        <LinkButton to={clonePath(run)} icon={Copy}>
          Clone
        </LinkButton>
      )}
      {run.downloads.includes("oof") && run.state === "finished" && <AdjustRun run={run} />}
      {run.downloads.includes("submission") && run.state === "finished" && <MakeSubmission run={run} />}
      {run.downloads.includes("submission") && (
        <SubmissionButton run={run} variant="primary">
          Download submission
        </SubmissionButton>
      )}
    </>
  );
  const subtitle = [describeOrigin(run), run.fold_scheme, formatTime(run.created_at)].filter(Boolean).join(" · ");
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
      {run.logged && <LoggedNotices run={run} logged={run.logged} />}
      <Notices notices={run.notices} />
      {(!run.logged || run.fingerprint) && <Headline run={run} />}
      <Tabs
        label="Run"
        tabs={Object.entries(tabs).map(([path, title]) => ({
          to: runPath(run) + path,
          title,
        }))}
      />
      {tab.replace(/\/$/, "") in tabs ? <Outlet context={run} /> : <Navigate to={runPath(run)} replace />}
    </Page>
  );
}

export function RunPage() {
  return <Loaded query={useRunDetail(Number(useParams().runId))}>{(run) => <RunView key={run.id} run={run} />}</Loaded>;
}
