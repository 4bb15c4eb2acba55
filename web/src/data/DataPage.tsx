import { ArrowRight } from "lucide-react";
import { useCompetition } from "../competitions/context";
import { plural } from "../lib/format";
import { competitionPath } from "../lib/paths";
import { LinkButton } from "../ui/Button";
import { Notice, Notices } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Columns } from "./Columns";
import { DeleteCompetition } from "./DeleteCompetition";
import { Files } from "./Files";
import { Setup } from "./Setup";
import { SubmissionPreview } from "./SubmissionPreview";

export function DataPage() {
  const { id, problem, notices, train_rows: trainRows, test_rows: testRows } = useCompetition();
  const actions = (
    <>
      <DeleteCompetition />
      {!problem && (
        <LinkButton to={competitionPath(id, "new-run")} variant="primary">
          Set up a run <ArrowRight />
        </LinkButton>
      )}
    </>
  );
  const size = `${plural(trainRows, "training row")} and ${plural(testRows, "test row")}`;
  return (
    <Page title="Data" subtitle={`${size}. Check what was inferred: corrections are saved at once.`} actions={actions}>
      {problem && (
        <Notice tone="bad" title="This competition cannot train yet">
          {problem}
        </Notice>
      )}
      <Notices notices={notices} />
      <Setup />
      <div className="halves">
        <Files />
        <SubmissionPreview />
      </div>
      <Columns />
    </Page>
  );
}
