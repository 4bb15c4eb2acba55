import { Plus, Send } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useRuns } from "../api/queries";
import { useSubmitRun } from "../api/submissions";
import type { Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { formatScore } from "../lib/format";
import { competitionPath } from "../lib/paths";
import { ranked, runName } from "../runs/runs";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice } from "../ui/Notice";
import { SelectField } from "../ui/Select";
import { useLoadedBoard } from "./board";

/** For a run's page. */
export function MakeSubmission({ run }: { run: Run }) {
  const submit = useSubmitRun(run.competition_id);
  const navigate = useNavigate();
  const onSuccess = () => void navigate(competitionPath(run.competition_id, "submissions"));
  return (
    <>
      <Button icon={Send} busy={submit.isPending} onClick={() => submit.mutate(run.id, { onSuccess })}>
        Add to submissions
      </Button>
      <ErrorNotice error={submit.error} />
    </>
  );
}

const offeredRuns = 200;

function RunDialog({ onClose }: { onClose: () => void }) {
  const { id, metric } = useCompetition();
  const submitted = new Set(useLoadedBoard().submissions.map(({ run_id }) => run_id));
  const runs = ranked(useRuns(id).data ?? [], metric).filter((run) => !submitted.has(run.id));
  const options = runs
    .slice(0, offeredRuns)
    .map((run) => ({ value: String(run.id), label: `${formatScore(run.score)} · #${run.id} ${runName(run)}` }));
  const [choice, setChoice] = useState<string>();
  const chosen = choice ?? options[0]?.value;
  const submit = useSubmitRun(id);
  return (
    <Dialog
      title="Make a submission from a run"
      confirm="Make submission"
      action={submit}
      onConfirm={() => (chosen ? submit.mutate(Number(chosen), { onSuccess: onClose }) : onClose())}
      onClose={onClose}
    >
      <SelectField
        label="Run"
        hint={chosen ? "The best runs that have no submission yet." : "No finished run is without a submission."}
        value={chosen ?? ""}
        options={options}
        onChange={setChoice}
      />
    </Dialog>
  );
}

export function FromRunButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="primary" icon={Plus} onClick={() => setOpen(true)}>
        From a run
      </Button>
      {open && <RunDialog onClose={() => setOpen(false)} />}
    </>
  );
}
