import { useNavigate } from "react-router";
import { useDeleteCompetition } from "../api/mutations";
import { useCompetition } from "../competitions/context";
import { DeleteButton } from "../ui/DeleteButton";

export function DeleteCompetition() {
  const { id, name } = useCompetition();
  const navigate = useNavigate();
  const remove = useDeleteCompetition();
  return (
    <DeleteButton
      what={name}
      label="Delete competition"
      action={remove}
      onConfirm={() => remove.mutate(id, { onSuccess: () => void navigate("/") })}
    >
      Its files and all of its runs go too.
    </DeleteButton>
  );
}
