import { List, Upload } from "lucide-react";
import { useRuns } from "../api/queries";
import { useCompetition } from "../competitions/context";
import { competitionPath } from "../lib/paths";
import { NewRunButton } from "../newrun/NewRunButton";
import { LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { RunsTable } from "./RunsTable";

const noRuns = (
  <Card>
    <Empty icon={List} title="No runs yet" action={<NewRunButton />}>
      A run trains a model on each fold and scores it on the rows that it did not see. Runs that an MLflow client logs
      to this server appear here too.
    </Empty>
  </Card>
);

export function RunsPage() {
  const { id, metric, problem } = useCompetition();
  const direction = metric.higher_is_better ? "higher" : "lower";
  return (
    <Page
      title="Runs"
      subtitle={
        !problem &&
        `Scored out of fold by ${metric.title}; ${direction} is better. Select runs to compare, blend or tag them.`
      }
      actions={
        <>
          <LinkButton to={competitionPath(id, "upload")} icon={Upload}>
            Upload a run
          </LinkButton>
          <NewRunButton />
        </>
      }
    >
      <Loaded query={useRuns(id)}>{(runs) => (runs.length > 0 ? <RunsTable runs={runs} /> : noRuns)}</Loaded>
    </Page>
  );
}
