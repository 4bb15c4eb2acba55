import { Link } from "react-router";
import { useRecipes } from "../api/recipes";
import { useCompetition } from "../competitions/context";
import { Select } from "../ui/Select";
import { recipesPath } from "./recipes";

/** Fills in a run's recipe from the saved ones, and lets it be changed for this run alone. */
export function RecipePicker({ value, onChange }: { value: string; onChange: (text: string) => void }) {
  const { id } = useCompetition();
  const texts = new Map(useRecipes(id).data?.map(({ text, name }) => [text, name]));
  texts.set("", "No recipe");
  if (!texts.has(value)) texts.set(value, "This run's own");
  const options = [...texts].map(([text, label]) => ({ value: text, label }));
  return (
    <div className="stack">
      <div className="row">
        <Select aria-label="Saved recipe" value={value} options={options} onChange={onChange} />
        <Link to={recipesPath(id)}>Open the editor</Link>
      </div>
      {value && (
        <textarea
          aria-label="Recipe"
          spellCheck={false}
          rows={Math.min(value.split("\n").length + 1, 12)}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </div>
  );
}
