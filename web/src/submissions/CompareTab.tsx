import { GitCompareArrows } from "lucide-react";
import { useSubmissionComparison, type SubmissionComparison } from "../api/submissions";
import { useCompetition } from "../competitions/context";
import { largest } from "../lib/collections";
import { formatNumber, none } from "../lib/format";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Notice } from "../ui/Notice";
import { useChosen, useLoadedBoard } from "./board";
import { BootstrapCard } from "./BootstrapCard";
import { Study } from "../ui/Study";
import { SubmissionHeader } from "./SubmissionHeader";

const measures = {
  correlation: "Correlation",
  rank_correlation: "Rank correlation",
  agreement: "Share of equal labels",
};
const newestByDefault = 6;

const idHeaders = (ids: number[]) =>
  ids.map((id) => (
    <th key={id} className="numeric">
      #{id}
    </th>
  ));

function Matrix({ comparison: { submissions, measure, matrix } }: { comparison: SubmissionComparison }) {
  const widest = largest(matrix.flat().map((value) => 1 - (value ?? 1))) || 1;
  const shade = (value: number | null) =>
    `color-mix(in srgb, var(--series-0) ${(40 * (1 - (value ?? 1))) / widest}%, transparent)`;
  return (
    <Card
      title={measures[measure]}
      hint="On test. The stronger the colour, the more they differ, and the more a blend may gain."
      flush
    >
      <table className="dense">
        <thead>
          <tr>
            <th>Submission</th>
            {idHeaders(submissions)}
          </tr>
        </thead>
        <tbody>
          {matrix.map((row, index) => (
            <tr key={index}>
              <SubmissionHeader id={submissions[index]} />
              {row.map((value, column) => (
                <td key={column} className="numeric" style={{ background: shade(value) }}>
                  {value?.toFixed(4) ?? none}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Disagreements({ comparison: { submissions, measure, disagreements } }: { comparison: SubmissionComparison }) {
  if (disagreements.length === 0) return <Notice>These submissions agree on every row.</Notice>;
  return (
    <Card title="Where they disagree most" flush>
      <table className="dense">
        <thead>
          <tr>
            <th>Row of test</th>
            <th>Column</th>
            {idHeaders(submissions)}
          </tr>
        </thead>
        <tbody>
          {disagreements.map(({ id, column, cells }) => (
            <tr key={id}>
              <th scope="row" className="fill truncate">
                {id}
              </th>
              <td className="muted">{column}</td>
              {cells.map((cell, index) => (
                <td key={index} className="numeric truncate" title={cell}>
                  {measure === "agreement" ? cell : formatNumber(Number(cell))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Compared({ ids, onChange }: { ids: number[]; onChange: (ids: number[]) => void }) {
  const onBaseline = (baseline: number) => onChange([baseline, ...ids.filter((id) => id !== baseline)]);
  return (
    <Study title="Comparing" query={useSubmissionComparison(useCompetition().id, ids)}>
      {(comparison) => (
        <>
          {comparison.bootstrap ? (
            <BootstrapCard bootstrap={comparison.bootstrap} onBaseline={onBaseline} />
          ) : (
            <Notice>Telling a gain from noise needs two submissions that were made from runs.</Notice>
          )}
          <Matrix comparison={comparison} />
          <Disagreements comparison={comparison} />
        </>
      )}
    </Study>
  );
}

export function CompareTab() {
  const [chosen, setChosen] = useChosen();
  const withFiles = useLoadedBoard().submissions.filter((submission) => submission.has_file);
  const ids = chosen.length > 0 ? chosen : withFiles.slice(-newestByDefault).map(({ id }) => id);
  if (ids.length < 2) {
    return (
      <Empty icon={GitCompareArrows} title="Nothing to compare yet">
        It takes two submissions with files.
      </Empty>
    );
  }
  return (
    <>
      {chosen.length === 0 && withFiles.length > ids.length && (
        <Notice>These are the newest {ids.length}. Select others under All.</Notice>
      )}
      <Compared ids={ids} onChange={setChosen} />
    </>
  );
}
