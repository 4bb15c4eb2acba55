import { useMemo } from "react";
import type { Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { distinct } from "../lib/collections";
import { useSearchValue } from "../lib/search";
import type { Reading } from "../logged/metrics";
import { Chip } from "../ui/Chip";
import { SearchBox } from "../ui/SearchBox";
import { Select } from "../ui/Select";
import { matcher } from "./filter";
import { sourceOf } from "./runs";
import { stateOptions } from "./StateBadge";

/** Gives the runs that pass the address's filters, and the controls that set them. */
export function useRunFilters(runs: Run[], defaults: Map<string, unknown>, reading: Reading) {
  const schemes = useCompetition().fold_schemes.map((scheme) => scheme.name);
  const [query, setQuery] = useSearchValue("q");
  const [state, setState] = useSearchValue("state");
  const [device, setDevice] = useSearchValue("device");
  const [starred, setStarred] = useSearchValue("starred");
  const [folds, setFolds] = useSearchValue("folds");

  const shown = useMemo(() => {
    const allows = (filter: string, value: string) => filter === "" || filter === value;
    return runs
      .filter((run) => allows(state, run.state) && allows(device, sourceOf(run)) && allows(folds, run.fold_scheme))
      .filter((run) => !starred || run.starred)
      .filter(matcher(query, defaults, reading));
  }, [runs, defaults, reading, query, state, device, folds, starred]);

  const devices = useMemo(() => distinct(runs.map(sourceOf)).sort(), [runs]);
  const any = (label: string) => ({ value: "", label });
  const controls = (
    <>
      <SearchBox
        label="Filter runs"
        placeholder="Filter by name, or as in depth>=6 tag:keep"
        value={query}
        onChange={setQuery}
      />
      <Select aria-label="State" value={state} onChange={setState} options={[any("Any state"), ...stateOptions]} />
      <Select aria-label="Source" value={device} onChange={setDevice} options={[any("Any source"), ...devices]} />
      {schemes.length > 1 && (
        <Select aria-label="Folds" value={folds} onChange={setFolds} options={[any("Any folds"), ...schemes]} />
      )}
      <Chip pressed={starred !== ""} onClick={() => setStarred(starred ? "" : "yes")}>
        Starred
      </Chip>
    </>
  );
  return { shown, controls };
}
