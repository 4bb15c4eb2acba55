import { useDrift, type Drift } from "../api/submissions";
import { Bars } from "../charts/Bars";
import { seriesColor } from "../charts/colors";
import { useCompetition } from "../competitions/context";
import { formatCount, formatPercent } from "../lib/format";
import { Card } from "../ui/Card";
import { Notice } from "../ui/Notice";
import { Study } from "../ui/Study";

const shownColumns = 20;

function verdictOf({ auc, train_rows: train, test_rows: test }: Drift) {
  // Three standard errors of the AUC of a model that knows nothing.
  const chance = 3 * Math.sqrt((train + test + 1) / (12 * train * test));
  if (auc < 0.5 + Math.max(chance, 0.02)) {
    return { tone: "good", text: "Train and test look alike, so the shares below are mostly chance." } as const;
  }
  const text = `Train and test differ ${auc < 0.7 ? "somewhat" : "clearly"}. Try runs without the first columns below, or folds that split by them.`;
  return { tone: "warn", text } as const;
}

function Result({ drift }: { drift: Drift }) {
  const { tone, text } = verdictOf(drift);
  const bars = drift.columns.slice(0, shownColumns).map(({ column, gain }) => ({
    key: column,
    label: column,
    parts: [{ value: gain, color: tone === "good" ? "var(--series-7)" : seriesColor(0) }],
    text: formatPercent(gain),
  }));
  return (
    <>
      <Notice tone={tone} title={`Adversarial AUC ${drift.auc.toFixed(3)}`}>
        {text}
      </Notice>
      <Card
        title="What tells them apart"
        hint={`Each column's share of the gain, in a model that tells ${formatCount(drift.train_rows)} rows of train from ${formatCount(drift.test_rows)} of test. An AUC of 0.5 is a guess.`}
      >
        <Bars bars={bars} />
      </Card>
    </>
  );
}

export function DriftTab() {
  return (
    <Study title="Adversarial validation" query={useDrift(useCompetition().id)}>
      {(drift) => <Result drift={drift} />}
    </Study>
  );
}
