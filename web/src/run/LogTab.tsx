import { useLog } from "../api/queries";
import { formatClock } from "../lib/format";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { useRun } from "./context";
import styles from "./LogTab.module.css";

export function LogTab() {
  return (
    <Card>
      <Loaded query={useLog(useRun())}>
        {(lines) => (
          <div role="log" aria-label="Log" className={styles.log}>
            {lines.length === 0 && <p className="muted">Nothing has been logged.</p>}
            {lines.map(({ time, message }, index) => (
              <p key={index}>
                <time dateTime={time} className="muted">
                  {formatClock(time)}
                </time>
                {message}
              </p>
            ))}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
