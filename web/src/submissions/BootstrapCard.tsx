import type { Bootstrap } from "../api/submissions";
import { largest } from "../lib/collections";
import { formatCount, formatRough, formatScore } from "../lib/format";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Range } from "./Range";
import { SubmissionHeader } from "./SubmissionHeader";

const verdicts = {
  better: { text: "Better", color: "var(--good)" },
  worse: { text: "Worse", color: "var(--bad)" },
  noise: { text: "Within noise", color: "var(--muted)" },
};

const signed = (value: number) => (value > 0 ? "+" : "") + formatRough(value);

export function BootstrapCard({ bootstrap, onBaseline }: { bootstrap: Bootstrap; onBaseline: (id: number) => void }) {
  const { submissions, gains, rows, draws } = bootstrap;
  const below = largest(gains.map(({ low }) => -low));
  const span = below + largest(gains.map(({ high }) => high)) || 1;
  const place = (gain: number) => (gain + below) / span;
  return (
    <Card
      title="Is the gain real?"
      hint={`A paired bootstrap of ${formatCount(rows)} out-of-fold rows, drawn ${formatCount(draws)} times. A positive gain is better.`}
      flush
    >
      <table>
        <thead>
          <tr>
            <th>Submission</th>
            <th className="numeric">CV</th>
            <th className="numeric">Gain</th>
            <th colSpan={2}>95% interval</th>
            <th colSpan={2}>Verdict</th>
          </tr>
        </thead>
        <tbody>
          {gains.map(({ score, gain, low, high, verdict }, index) => {
            const id = submissions[index] ?? 0;
            const { text, color } = verdicts[verdict];
            return (
              <tr key={id}>
                <SubmissionHeader id={id} />
                <td className="numeric">{formatScore(score)}</td>
                {index === 0 ? (
                  <td colSpan={5} className="muted">
                    Baseline
                  </td>
                ) : (
                  <>
                    <td className="numeric">{signed(gain)}</td>
                    <td>
                      <Range from={place(low)} to={place(high)} mark={place(gain)} zero={place(0)} color={color} />
                    </td>
                    <td className="muted truncate">
                      {signed(low)} to {signed(high)}
                    </td>
                    <td>
                      <Badge color={color}>{text}</Badge>
                    </td>
                    <td>
                      <Button variant="quiet" onClick={() => onBaseline(id)}>
                        Use as baseline
                      </Button>
                    </td>
                  </>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </Card>
  );
}
