import type { ComponentProps } from "react";
import type { Mistake } from "../api/recipes";
import styles from "./CodeField.module.css";

/** Marks the word, or else the one character, at a column. */
function Marked({ line, column }: { line: string; column: number }) {
  const before = Array.from(line)
    .slice(0, column - 1)
    .join("");
  const rest = line.slice(before.length);
  const word = /^(?:`[^`]*`|[\p{L}\p{N}_]+|.)/u.exec(rest)?.[0] ?? "";
  return (
    <>
      {before}
      <mark>{word || " "}</mark>
      {rest.slice(word.length)}
    </>
  );
}

type Props = ComponentProps<"textarea"> & { value: string; mistake?: Mistake };

/** A text box with line numbers that grows with its text, and shows a mistake where it is. */
export function CodeField({ mistake, ...rest }: Props) {
  return (
    <div className={styles.frame}>
      <div className={styles.sheet}>
        <textarea spellCheck={false} autoCapitalize="off" aria-invalid={Boolean(mistake)} {...rest} />
        <div className={styles.copy} aria-hidden>
          {rest.value.split("\n").map((line, index) => (
            <div key={index}>{index + 1 === mistake?.line ? <Marked line={line} column={mistake.column} /> : line}</div>
          ))}
        </div>
      </div>
      {mistake && (
        <p role="alert" className={styles.mistake}>
          Line {mistake.line}: {mistake.message}
        </p>
      )}
    </div>
  );
}
