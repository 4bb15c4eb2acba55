import { Check, Dices } from "lucide-react";
import { Fragment } from "react";
import { useEditSubmissions, useShakeUp, type ShakeUp } from "../api/submissions";
import { seriesColor } from "../charts/colors";
import { useCompetition } from "../competitions/context";
import { distinct } from "../lib/collections";
import { formatCount, formatList, formatPercent, formatScore } from "../lib/format";
import { useSearchValue } from "../lib/search";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Callout } from "../ui/Callout";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { ErrorNotice } from "../ui/Notice";
import { Select } from "../ui/Select";
import { parts, partTitles, useChosen, useLoadedBoard } from "./board";
import { Range } from "./Range";
import { Study } from "../ui/Study";
import { SubmissionHeader } from "./SubmissionHeader";

function Recommendation({ shakeUp: { recommended, pair_score: score, leader_holds: holds } }: { shakeUp: ShakeUp }) {
  const finals = useLoadedBoard().submissions.flatMap(({ id, final }) => (final ? id : []));
  const edit = useEditSubmissions();
  const marked = recommended.every((id) => finals.includes(id));
  const mark = () =>
    edit.mutate(distinct([...finals, ...recommended]).map((id) => [id, { final: recommended.includes(id) }]));
  return (
    <>
      <Callout
        title={`Pick ${formatList(recommended.map((id) => `#${id}`))}`}
        text={`The better of the two scores ${formatScore(score)} on average, and no other pair does better. The public leader also leads in private in ${formatPercent(holds)} of draws.`}
      >
        <Button variant="primary" icon={Check} disabled={marked} busy={edit.isPending} onClick={mark}>
          {marked ? "Marked as final" : "Mark as final"}
        </Button>
      </Callout>
      <ErrorNotice error={edit.error} />
    </>
  );
}

function Outlooks({ shakeUp }: { shakeUp: ShakeUp }) {
  const { submissions, outlooks, recommended, draws, public_rows: publicRows, private_rows: privateRows } = shakeUp;
  const place = (rank: number) => (rank - 1) / (outlooks.length - 1);
  return (
    <Card
      title="Ranks among the candidates"
      hint={`The median and the middle 90%, over ${formatCount(draws)} draws of ${formatCount(publicRows)} public and ${formatCount(privateRows)} private rows from the out-of-fold predictions.`}
      flush
    >
      <table>
        <thead>
          <tr>
            <th>Submission</th>
            {parts.map((part) => (
              <th key={part} colSpan={2}>
                {partTitles[part]} rank
              </th>
            ))}
            <th className="numeric">Mean score</th>
            <th className="numeric">Wins</th>
          </tr>
        </thead>
        <tbody>
          {outlooks.map((outlook, index) => (
            <tr key={index}>
              <SubmissionHeader id={submissions[index]}>
                {recommended.includes(submissions[index] ?? 0) && <Badge color="var(--accent)">Pick</Badge>}
              </SubmissionHeader>
              {parts.map((part, series) => {
                const { best, median, worst } = outlook[part];
                return (
                  <Fragment key={part}>
                    <td>
                      <Range from={place(best)} to={place(worst)} mark={place(median)} color={seriesColor(series)} />
                    </td>
                    <td className="muted truncate">{distinct([best, worst]).join("–")}</td>
                  </Fragment>
                );
              })}
              <td className="numeric">{formatScore(outlook.score)}</td>
              <td className="numeric">{formatPercent(outlook.wins)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

const percents = [1, 5, 10, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80, 90];

function Simulation() {
  const { id, solution } = useCompetition();
  const [submissions] = useChosen();
  const splitKnown = solution && solution.public_rows > 0 && solution.private_rows > 0;
  const [percent, setPercent] = useSearchValue("public", splitKnown ? "" : "30");
  const options = percents.map((value) => ({ value: String(value), label: `${value}%` }));
  if (splitKnown) options.unshift({ value: "", label: "As in the solution" });
  return (
    <>
      <label className="row">
        Public share of test
        <span>
          <Select value={percent} options={options} onChange={setPercent} />
        </span>
      </label>
      <Study title="Resampling" query={useShakeUp(id, { submissions, public_share: Number(percent) / 100 })}>
        {(shakeUp) => (
          <>
            <Recommendation shakeUp={shakeUp} />
            <Outlooks shakeUp={shakeUp} />
          </>
        )}
      </Study>
    </>
  );
}

export function ShakeUpTab() {
  if (useLoadedBoard().submissions.filter(({ run_id: run }) => run !== null).length > 1) return <Simulation />;
  return (
    <Empty icon={Dices} title="Nothing to shake up yet">
      It takes two submissions that were made from runs.
    </Empty>
  );
}
