import { Check, Undo2 } from "lucide-react";
import { useChangeCompetition } from "../api/mutations";
import { useCompetition } from "../competitions/context";
import { plural } from "../lib/format";
import { Button } from "../ui/Button";
import { Callout } from "../ui/Callout";
import { ErrorNotice } from "../ui/Notice";

const pairsShown = 3;

function describe(pairs: [test: string, train: string][]): string {
  const shown = pairs.slice(0, pairsShown).map(([test, train]) => `“${test}” in test and “${train}” in train`);
  return [...shown, ...(pairs.length > pairsShown ? [`${pairs.length - pairsShown} more`] : [])].join(", ");
}

/** Offers to match the columns that train and test spell differently, and to undo that. */
export function Names() {
  const { id, near_matches: near, renames } = useCompetition();
  const change = useChangeCompetition(id);
  const offered = near.map(({ test, train }): [string, string] => [test, train]);
  const matched = Object.entries(renames);
  const rename = (pairs: [string, string][]) => change.mutate({ renames: Object.fromEntries(pairs) });
  return (
    <>
      {offered.length > 0 && (
        <Callout
          title={`${plural(offered.length, "column")} with nearly the same name in train and test`}
          text={`Left out of training until they are matched: ${describe(offered)}.`}
        >
          <Button variant="primary" icon={Check} busy={change.isPending} onClick={() => rename(offered)}>
            Match the names
          </Button>
        </Callout>
      )}
      {matched.length > 0 && (
        <p className="row muted small">
          Matched by name: {describe(matched)}.
          <Button
            variant="quiet"
            icon={Undo2}
            disabled={change.isPending}
            onClick={() => rename(matched.map(([test]) => [test, ""]))}
          >
            Undo
          </Button>
        </p>
      )}
      <ErrorNotice error={change.error} />
    </>
  );
}
