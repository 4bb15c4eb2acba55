import { Check } from "lucide-react";
import { Link } from "react-router";
import { useFinishRun, type Logged } from "../api/logged";
import type { Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { formatTime } from "../lib/format";
import { competitionPath } from "../lib/paths";
import { Button } from "../ui/Button";
import { ErrorNotice, Notice } from "../ui/Notice";

interface Props {
  run: Run;
  logged: Logged;
}

function Scoring({ run, logged }: Props) {
  const { id, problem } = useCompetition();
  if (logged.unscored && problem) {
    return (
      <Notice title="Its predictions wait for the competition's data">
        They are scored as soon as that is ready. <Link to={competitionPath(id, "data")}>Open the data</Link>
      </Notice>
    );
  }
  if (logged.unscored) return <Notice>Its predictions are being scored.</Notice>;
  if (logged.misfit) {
    const title = run.fingerprint ? "Its test predictions do not fit" : "Its predictions cannot be scored";
    return (
      <Notice tone="bad" title={title}>
        {logged.misfit}
      </Notice>
    );
  }
  if (run.fingerprint || run.state !== "finished") return null;
  return (
    <Notice>
      Log artifacts named <code>oof</code> and <code>test</code>, as CSV or Parquet, to have this run scored, blended
      and submitted.
    </Notice>
  );
}

/** Says why a logged run has no score, and when its client has gone silent. */
export function LoggedNotices({ run, logged }: Props) {
  return (
    <>
      {logged.silent && (
        <Notice tone="warn" title={`Its client has logged nothing since ${formatTime(logged.heard_at)}`}>
          It may be busy, or it may have stopped without ending the run.
        </Notice>
      )}
      <Scoring run={run} logged={logged} />
    </>
  );
}

export function FinishRun({ run }: { run: Run }) {
  const finish = useFinishRun();
  return (
    <>
      <ErrorNotice error={finish.error} />
      <Button icon={Check} busy={finish.isPending} onClick={() => finish.mutate(run)}>
        Mark as finished
      </Button>
    </>
  );
}
