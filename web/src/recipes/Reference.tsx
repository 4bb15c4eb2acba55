import { useRecipeFunctions } from "../api/recipes";
import { useCompetition } from "../competitions/context";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { quoteName } from "./recipes";
import styles from "./recipes.module.css";

/** The columns and functions that a recipe can use. A click types one. */
export function Reference({ onInsert }: { onInsert: (text: string) => void }) {
  const { columns } = useCompetition();
  const word = (text: string, title?: string) => (
    <button key={text} type="button" className={styles.word} title={title} onClick={() => onInsert(text)}>
      {text}
    </button>
  );
  return (
    <div className="stack">
      <Card title="Columns" hint="Group statistics and lags of the target are fitted inside each fold.">
        <div className={`row ${styles.words}`}>{columns.map(({ name, kind }) => word(quoteName(name), kind))}</div>
      </Card>
      <Card title="Functions" hint="Besides + - * / % ^, comparisons, and, or, not.">
        <Loaded query={useRecipeFunctions()}>
          {(functions) =>
            [...new Set(functions.map(({ family }) => family))].map((family) => (
              <details key={family} className={styles.family} open={family === "Groups"}>
                <summary>{family}</summary>
                {functions
                  .filter((each) => each.family === family)
                  .map(({ example, help }) => (
                    <div key={example}>
                      {word(example)}
                      <p className="muted small">{help}</p>
                    </div>
                  ))}
              </details>
            ))
          }
        </Loaded>
      </Card>
    </div>
  );
}
