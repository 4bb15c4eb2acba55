import { useQuery } from "@tanstack/react-query";
import { curvesQuery } from "../api/queries";
import type { Curves, Run } from "../api/types";
import { useSearchValue } from "../lib/search";
import { Chip } from "../ui/Chip";
import { Loaded } from "../ui/Loaded";
import { CurveCard } from "./CurveCard";
import { foldKey } from "./FoldScores";

function Chart({ curves: { name, folds } }: { curves: Curves }) {
  const [training, setTraining] = useSearchValue("training", "shown");
  const shown = training === "shown";
  const valid = folds.map(({ fold, valid }) => ({ ...foldKey(fold), values: valid }));
  const train = folds.map(({ fold, train }) => ({
    ...foldKey(fold),
    label: `${foldKey(fold).label}, training`,
    dashed: true,
    values: train,
  }));
  return (
    <CurveCard
      title="Learning curves"
      initialRange="all"
      hint={`Validation ${name}. Drag to zoom; double-click resets.`}
      lines={shown ? [...valid, ...train] : valid}
      keys={shown ? [...valid, { label: "Loss on training rows", color: "var(--muted)", dashed: true }] : valid}
      actions={
        <Chip pressed={shown} onClick={() => setTraining(shown ? "hidden" : "shown")}>
          Training rows
        </Chip>
      }
    />
  );
}

export function RunCurves({ run }: { run: Run }) {
  return <Loaded query={useQuery(curvesQuery(run))}>{(curves) => <Chart curves={curves} />}</Loaded>;
}
