import { Sparkles } from "lucide-react";
import { useRuns } from "../api/queries";
import { useRecipes } from "../api/recipes";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { useSearchValue } from "../lib/search";
import { LinkButton } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Select } from "../ui/Select";
import { Editor } from "./Editor";
import { searchPath } from "./recipes";

export function RecipesPage() {
  const { id, problem } = useCompetition();
  const [recipes, runs] = [useRecipes(id), useRuns(id)];
  const [recipeId, setRecipeId] = useSearchValue("recipe");
  const [runId] = useSearchValue("run");
  if (problem) return <SetupNeeded title="Recipes" />;
  const saved = recipes.data?.find((recipe) => String(recipe.id) === recipeId);
  const source = runs.data?.find((run) => String(run.id) === runId);
  const options = (recipes.data ?? []).map((recipe) => ({ value: String(recipe.id), label: recipe.name }));
  const actions = (
    <>
      <Select
        aria-label="Saved recipes"
        value={saved ? recipeId : ""}
        options={[{ value: "", label: "New recipe" }, ...options]}
        onChange={setRecipeId}
      />
      <LinkButton to={searchPath(id)} icon={Sparkles}>
        Search for features
      </LinkButton>
    </>
  );
  return (
    <Page title="Recipes" subtitle="New columns from the ones you have. They travel with the model." actions={actions}>
      <Loaded query={recipes}>
        {() => <Editor key={`${saved?.id} ${source?.id}`} saved={saved} source={source} />}
      </Loaded>
    </Page>
  );
}
