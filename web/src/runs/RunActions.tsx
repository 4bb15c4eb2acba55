import { CircleStop } from "lucide-react";
import { useCancelRuns } from "../api/mutations";
import type { Run } from "../api/types";
import { plural } from "../lib/format";
import { TrashButton } from "../trash/TrashButton";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { isActive } from "./runs";

export function CancelRuns({ runs }: { runs: Run[] }) {
  const cancel = useCancelRuns();
  const active = runs.filter(isActive);
  if (active.length === 0) return null;
  return (
    <>
      <ErrorNotice error={cancel.error} />
      <Button icon={CircleStop} busy={cancel.isPending} onClick={() => cancel.mutate(active)}>
        Cancel
      </Button>
    </>
  );
}

export function DeleteRuns({ runs, onDeleted }: { runs: Run[]; onDeleted?: () => unknown }) {
  return (
    <TrashButton kind="run" ids={runs.map((run) => run.id)} what={plural(runs.length, "run")} onDeleted={onDeleted}>
      {runs.some((run) => isActive(run) && !run.logged) && "Unfinished runs are cancelled. "}
      Blends and submissions keep their own predictions.
    </TrashButton>
  );
}
