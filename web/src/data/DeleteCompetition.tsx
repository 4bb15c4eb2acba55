import { useNavigate } from "react-router";
import { useCompetition } from "../competitions/context";
import { TrashButton } from "../trash/TrashButton";

export function DeleteCompetition() {
  const { id, name } = useCompetition();
  const navigate = useNavigate();
  return (
    <TrashButton kind="competition" ids={[id]} what={name} label="Delete competition" onDeleted={() => navigate("/")}>
      Its files and all of its runs go too, and unfinished ones are cancelled.
    </TrashButton>
  );
}
