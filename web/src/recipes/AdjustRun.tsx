import { Ruler } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useAdjustRun } from "../api/recipes";
import type { RunDetail } from "../api/types";
import { runPath } from "../lib/paths";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import styles from "./recipes.module.css";

const examples = { Clip: "clip(p, 0, 100)", Scale: "p * 0.98", "Average by group": "mean(p, by=column)" };

/** Makes a new run from a formula of a run's predictions. */
export function AdjustRun({ run }: { run: RunDetail }) {
  const [formula, setFormula] = useState<string>();
  const adjust = useAdjustRun(run.id);
  const navigate = useNavigate();
  return (
    <>
      <Button icon={Ruler} onClick={() => setFormula("")}>
        Adjust
      </Button>
      {formula !== undefined && (
        <Dialog
          title="Adjust the predictions"
          confirm="Score it"
          action={adjust}
          onConfirm={() => adjust.mutate({ formula }, { onSuccess: (made) => void navigate(runPath(made)) })}
          onClose={() => setFormula(undefined)}
        >
          <Field
            label="Formula"
            hint="p is the prediction. Columns and a recipe's functions work too. It makes a new run."
          >
            {(control) => (
              <input
                {...control}
                className={styles.code}
                required
                spellCheck={false}
                value={formula}
                onChange={(event) => setFormula(event.target.value)}
              />
            )}
          </Field>
          <div className="row">
            {Object.entries(examples).map(([title, example]) => (
              <Button key={title} onClick={() => setFormula(example)}>
                {title}
              </Button>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
