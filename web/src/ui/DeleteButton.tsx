import { Trash2 } from "lucide-react";
import { useState, type ComponentProps } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

type Props = Pick<ComponentProps<typeof Dialog>, "action" | "onConfirm" | "children"> & {
  what: string;
  label?: string;
  undoable?: boolean;
};

/** Asks before deleting. Its children say what else is lost. */
export function DeleteButton({ what, label = "Delete", undoable, children, ...rest }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button icon={Trash2} title={`Delete ${what}`} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {asking && (
        <Dialog title={`Delete ${what}?`} confirm="Delete" danger onClose={() => setAsking(false)} {...rest}>
          <p className="muted">
            {children} {undoable ? "You can undo this until the trash is emptied." : "This cannot be undone."}
          </p>
        </Dialog>
      )}
    </>
  );
}
