import { useId, type ReactNode } from "react";
import { Button } from "./Button";
import styles from "./Dialog.module.css";
import { ErrorNotice } from "./Notice";

interface Props {
  title: string;
  confirm: string;
  danger?: boolean;
  /** The request that confirming starts. */
  action?: { isPending: boolean; error: Error | null };
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

function open(dialog: HTMLDialogElement) {
  dialog.showModal();
  // Closing, unlike removal, gives the focus back to the button that opened it.
  return () => dialog.close();
}

/** A modal form, open for as long as it is rendered. */
export function Dialog({ title, confirm, danger, action, onConfirm, onClose, children }: Props) {
  const id = useId();
  return (
    <dialog
      ref={open}
      className={styles.dialog}
      aria-labelledby={id}
      onClose={({ currentTarget }) => {
        // In development React closes and reopens it once, and that event comes late.
        if (!currentTarget.open) onClose();
      }}
    >
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm();
        }}
      >
        <h2 id={id}>{title}</h2>
        {children}
        <ErrorNotice error={action?.error ?? null} />
        <div className="row push">
          <Button onClick={(event) => event.currentTarget.closest("dialog")?.close()}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={action?.isPending}>
            {confirm}
          </Button>
        </div>
      </form>
    </dialog>
  );
}
