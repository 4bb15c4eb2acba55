import type { ComponentProps } from "react";
import styles from "./Chip.module.css";

/** A button that stays pressed, for choosing any number of a few values. */
export function Chip({ pressed, ...rest }: ComponentProps<"button"> & { pressed: boolean }) {
  return <button type="button" className={styles.chip} aria-pressed={pressed} {...rest} />;
}

export function Chips(props: ComponentProps<"div">) {
  return <div role="group" className={styles.chips} {...props} />;
}
