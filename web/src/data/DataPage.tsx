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
import { Names } from "./Names";
import { Setup } from "./Setup";
import { SubmissionPreview } from "./SubmissionPreview";
import { Versions } from "./Versions";

export function DataPage() {
  const { id, problem, notices, files, columns, train_rows: trainRows, test_rows: testRows } = useCompetition();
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
  const hasData = columns.length > 0;
  const subtitle = hasData
    ? `${size}. Check what was inferred: corrections are saved at once.`
    : "Add the competition's files to train on it, and to score the runs that it has.";
  // What is said of a file stands beside it.
  const fileNotes = new Set(files.map(({ name, survey }) => `${name}: ${survey.note ?? ""}`));
  return (
    <Page title="Data" subtitle={subtitle} actions={actions}>
      {problem && hasData && (
        <Notice tone="bad" title="This competition cannot train yet">
          {problem}
        </Notice>
      )}
      <Notices notices={notices.filter((notice) => !fileNotes.has(notice))} />
      <Names />
      <Setup />
      <Files />
      {hasData && (
        <>
          <div className="halves">
            <SubmissionPreview />
            <Versions />
          </div>
          <Columns />
        </>
      )}
    </Page>
  );
}
