import { GitCompareArrows, List } from "lucide-react";
import { useComparison, useRuns } from "../api/queries";
import type { Comparison } from "../api/types";
import { useCompetition } from "../competitions/context";
import { ContrastCard } from "../insight/ContrastCard";
import { distinct } from "../lib/collections";
import { comparePath, competitionPath } from "../lib/paths";
import { useSearchValue } from "../lib/search";
import { LoggedComparison } from "../logged/LoggedComparison";
import { hasTrees, isTrained } from "../runs/runs";
import { LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { BorderCountCharts } from "./BorderCountCharts";
import { ComparedRuns } from "./ComparedRuns";
import { OverlaidCurves } from "./OverlaidCurves";
import { TimePerDevice } from "./TimePerDevice";
import { Verdict } from "./Verdict";

const latestCount = 8;

function NothingChosen() {
  const { id } = useCompetition();
  const latest = (useRuns(id).data ?? []).filter((run) => run.state === "finished").slice(0, latestCount);
  const action = latest.length > 1 && (
    <LinkButton to={comparePath(id, latest)} variant="primary">
      Compare the latest {latest.length} runs
    </LinkButton>
  );
  return (
    <Card>
      <Empty icon={GitCompareArrows} title="Choose two runs or more" action={action}>
        Select runs in the table to see what differs between them, and whether they trained the same model.
      </Empty>
    </Card>
  );
}

function Sections({ comparison }: { comparison: Comparison }) {
  const trained = comparison.runs.filter(isTrained);
  const finished = trained.filter((run) => run.state === "finished");
  return (
    <>
      <Verdict comparison={comparison} />
      <BorderCountCharts runs={finished.filter(hasTrees)} />
      <ComparedRuns comparison={comparison} />
      <LoggedComparison runs={comparison.runs} />
      <ContrastCard runs={comparison.runs} />
      <div className="halves">
        {trained.some(hasTrees) && <OverlaidCurves runs={trained.filter(hasTrees)} />}
        {finished.length > 0 && <TimePerDevice runs={finished} />}
      </div>
    </>
  );
}

function Compared({ ids }: { ids: number[] }) {
  return <Loaded query={useComparison(ids)}>{(comparison) => <Sections comparison={comparison} />}</Loaded>;
}

export function ComparePage() {
  const { id } = useCompetition();
  const [listed] = useSearchValue("runs");
  const ids = distinct(listed.split(",").map(Number).filter(Boolean));
  const choose = (
    <LinkButton to={competitionPath(id, "runs")} icon={List}>
      Choose runs
    </LinkButton>
  );
  return (
    <Page title={ids.length > 1 ? `Compare ${ids.length} runs` : "Compare"} actions={choose}>
      {ids.length > 1 ? <Compared ids={ids} /> : <NothingChosen />}
    </Page>
  );
}
