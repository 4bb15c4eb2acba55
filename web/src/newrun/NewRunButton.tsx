import { Plus } from "lucide-react";
import { useCompetition } from "../competitions/context";
import { competitionPath } from "../lib/paths";
import { LinkButton } from "../ui/Button";

export function NewRunButton() {
  return (
    <LinkButton to={competitionPath(useCompetition().id, "new-run")} variant="primary" icon={Plus}>
      New run
    </LinkButton>
  );
}
