import type { ReactNode } from "react";
import { useMoveToTrash, type Deletable } from "../api/trash";
import { DeleteButton } from "../ui/DeleteButton";
import { offerUndo } from "./undo";

interface Props {
  kind: Deletable;
  ids: number[];
  what: string;
  label?: string;
  onDeleted?: () => unknown;
  /** What else goes, or stays. */
  children: ReactNode;
}

/** Moves records to the trash, and offers to undo that. */
export function TrashButton({ kind, ids, onDeleted, ...rest }: Props) {
  const remove = useMoveToTrash(kind, (deleted) => {
    offerUndo({ what: rest.what, records: deleted.map((id) => ({ kind, id })) });
    return onDeleted?.();
  });
  return <DeleteButton undoable action={remove} onConfirm={() => remove.mutate(ids)} {...rest} />;
}
