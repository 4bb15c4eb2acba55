import { Plus, SlidersHorizontal } from "lucide-react";
import { useSweeps } from "../api/sweeps";
import { useCompetition } from "../competitions/context";
import { LinkButton } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { SweepList } from "./SweepList";

export function SweepsPage() {
  const query = useSweeps(useCompetition().id, "search");
  const start = (
    <LinkButton to="new" variant="primary" icon={Plus}>
      New sweep
    </LinkButton>
  );
  return (
    <Page title="Sweeps" actions={start}>
      <Loaded query={query}>
        {(sweeps) =>
          sweeps.length > 0 ? (
            <SweepList sweeps={sweeps} />
          ) : (
            <Empty icon={SlidersHorizontal} title="No sweeps yet">
              A sweep searches for good parameters on every device, and stops poor trials early.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
