import type { Comparison, Run } from "../api/types";
import { formatList, formatRough } from "../lib/format";
import { withoutTransfer } from "../run/phases";
import { Notice } from "../ui/Notice";
import { speedUp, twinsOf } from "./analysis";

function speedSentence(runs: Run[]): string {
  const whole = speedUp(runs, (run) => run.seconds.total);
  const bare = speedUp(runs, (run) => withoutTransfer(run.seconds));
  if (whole === undefined || bare === undefined) return "";
  return `The GPU was ${formatRough(whole)}× as fast as the CPU, and ${formatRough(bare)}× without transfer.`;
}

export function Verdict({ comparison: { same_model: same, verdict, runs } }: { comparison: Comparison }) {
  if (same) {
    return (
      <Notice tone="good" title={verdict}>
        {speedSentence(runs)}
      </Notice>
    );
  }
  const twins = twinsOf(runs).map((group) => group.map((run) => `#${run.id}`).join(" = "));
  return (
    <>
      {twins.length > 0 && (
        <Notice tone="good" title={`Same model, bit for bit: ${formatList(twins)}`}>
          {speedSentence(runs)}
        </Notice>
      )}
      <Notice>{verdict}</Notice>
    </>
  );
}
