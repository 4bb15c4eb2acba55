import { ClipboardPaste } from "lucide-react";
import { useState } from "react";
import { useParseParameters } from "../api/mutations";
import type { ParsedParameters } from "../api/types";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";

const example = `{"num_leaves": 63, "learning_rate": 0.05, "feature_fraction": 0.8}`;

function PasteDialog({ onRead, onClose }: { onRead: (parsed: ParsedParameters) => void; onClose: () => void }) {
  const [text, setText] = useState("");
  const parse = useParseParameters();

  function onSuccess(parsed: ParsedParameters) {
    onRead(parsed);
    onClose();
  }

  return (
    <Dialog
      title="Paste parameters"
      confirm="Fill the form"
      action={parse}
      onConfirm={() => parse.mutate(text, { onSuccess })}
      onClose={onClose}
    >
      <Field
        label="From CatBoost, LightGBM or XGBoost"
        hint="A Python or JSON dictionary, or a constructor call. What Podium cannot honour is refused by name."
      >
        {(control) => (
          <textarea
            {...control}
            rows={9}
            required
            spellCheck={false}
            placeholder={example}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}

export function PasteParameters({ onRead }: { onRead: (parsed: ParsedParameters) => void }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={ClipboardPaste} onClick={() => setOpen(true)}>
        Paste parameters
      </Button>
      {open && <PasteDialog onRead={onRead} onClose={() => setOpen(false)} />}
    </>
  );
}
