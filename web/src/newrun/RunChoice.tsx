import { X } from "lucide-react";
import { useRuns } from "../api/queries";
import { useCompetition } from "../competitions/context";
import { formatScore } from "../lib/format";
import { ranked, runName } from "../runs/runs";
import { Chip } from "../ui/Chip";
import type { ControlProps } from "../ui/Field";
import { Select } from "../ui/Select";

interface Props {
  /** The chosen runs' numbers, as in "12, 15" or "[12,15]". */
  text: string;
  several: boolean;
  onChange: (text: string) => void;
}

const runsOffered = 100;

/** Picks among the competition's best runs. */
export function RunChoice({ text, several, onChange, ...control }: Props & ControlProps) {
  const { id, metric } = useCompetition();
  const chosen: string[] = text.match(/[1-9]\d*/g) ?? [];
  const options = ranked(useRuns(id).data ?? [], metric)
    .filter((run) => !chosen.includes(String(run.id)))
    .slice(0, runsOffered)
    .map((run) => ({
      value: String(run.id),
      label: `#${run.id} · ${formatScore(run.score)} · ${run.fold_scheme} · ${runName(run)}`,
    }));
  return (
    <div className="row">
      {chosen.map((run) => (
        <Chip
          key={run}
          pressed
          aria-label={`Remove run ${run}`}
          onClick={() => onChange(chosen.filter((other) => other !== run).join(", "))}
        >
          #{run} <X size={12} />
        </Chip>
      ))}
      <Select
        {...control}
        value=""
        options={[{ value: "", label: several ? "Add a run…" : "Choose a run…" }, ...options]}
        onChange={(run) => onChange([...(several ? chosen : []), run].join(", "))}
      />
    </div>
  );
}
