import { Outlet, useParams } from "react-router";
import { useCompetitionDetail } from "../api/queries";
import { Loaded } from "../ui/Loaded";
import { CompetitionContext } from "./context";

export function CompetitionScope() {
  return (
    <Loaded query={useCompetitionDetail(Number(useParams().competitionId))}>
      {(competition) => (
        <CompetitionContext key={competition.id} value={competition}>
          <Outlet />
        </CompetitionContext>
      )}
    </Loaded>
  );
}
