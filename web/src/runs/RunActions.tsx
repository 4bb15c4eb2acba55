import { CircleStop } from "lucide-react";
import { useCancelRuns, useDeleteRuns } from "../api/mutations";
import type { Run } from "../api/types";
import { plural } from "../lib/format";
import { Button } from "../ui/Button";
import { DeleteButton } from "../ui/DeleteButton";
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

export function DeleteRuns({ runs, onDeleted }: { runs: Run[]; onDeleted?: () => void }) {
  const remove = useDeleteRuns();
  return (
    <DeleteButton
      what={plural(runs.length, "run")}
      action={remove}
      onConfirm={() => remove.mutate(runs, { onSuccess: onDeleted })}
    >
      Models, predictions and logs go too. Blends keep their own predictions.
    </DeleteButton>
  );
}
