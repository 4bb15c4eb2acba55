import { Undo2, X } from "lucide-react";
import { useEffect } from "react";
import { useRestore, type Trashed } from "../api/trash";
import { Button, IconButton } from "../ui/Button";
import { offerUndo, useUndo } from "./undo";
import styles from "./UndoNotice.module.css";

const shownMs = 20_000;

const dismiss = () => offerUndo(undefined);

function Offer({ what, records }: { what: string; records: Trashed[] }) {
  const restore = useRestore();
  useEffect(() => {
    const timer = setTimeout(dismiss, shownMs);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div className={styles.notice} role="status">
      <span>{restore.error?.message ?? `Moved ${what} to the trash.`}</span>
      <Button icon={Undo2} busy={restore.isPending} onClick={() => restore.mutate(records, { onSuccess: dismiss })}>
        Undo
      </Button>
      <IconButton label="Dismiss" icon={X} onClick={dismiss} />
    </div>
  );
}

export function UndoNotice() {
  const undo = useUndo();
  return undo && <Offer key={JSON.stringify(undo)} {...undo} />;
}
