import type { Comparison, Run } from "../api/types";
import { formatList, formatRough } from "../lib/format";
import { withoutTransfer } from "../run/phases";
import { Notice } from "../ui/Notice";
import { describeTwins, speedUp, twinsOf } from "./analysis";

function speedSentence(runs: Run[]): string {
  const whole = speedUp(runs, (run) => run.seconds.total);
  const bare = speedUp(runs, (run) => withoutTransfer(run.seconds));
  if (whole === undefined || bare === undefined) return "";
  return `The GPU was ${formatRough(whole)}× as fast as the CPU, and ${formatRough(bare)}× without transfer.`;
}

export function Verdict({ comparison }: { comparison: Comparison }) {
  const { same_model: same, verdict, differences, runs } = comparison;
  const twins = twinsOf(runs);
  if (same) {
    return (
      <Notice tone="good" title={verdict}>
        {speedSentence(runs)}
      </Notice>
    );
  }
  if (twins.length > 0 && differences.length > 0) {
    return (
      <Notice tone="good" title={`Same model, bit for bit: ${formatList(twins.map(describeTwins))}`}>
        {speedSentence(runs)} From one model to another, the runs differ in {formatList(differences)}.
      </Notice>
    );
  }
  const unexplained = differences.length === 0 && runs.every((run) => run.state === "finished");
  return <Notice tone={unexplained ? "bad" : "muted"}>{verdict}</Notice>;
}
