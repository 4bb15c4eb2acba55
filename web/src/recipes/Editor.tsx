import { Play, Save } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { useCreateRuns } from "../api/mutations";
import { useDeleteRecipe, useRecipeCheck, useSaveRecipe, type Recipe, type RunToStudy } from "../api/recipes";
import type { Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { runPath } from "../lib/paths";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { DeleteButton } from "../ui/DeleteButton";
import { ErrorNotice } from "../ui/Notice";
import { CodeField } from "./CodeField";
import { Preview } from "./Preview";
import { draftKeyOf, listOf, recipeOf, recipesPath } from "./recipes";
import { Reference } from "./Reference";

const typingPauseMs = 250;

const placeholder = `# A line for each new column, such as
price_per_room = price / rooms
usual_price = median(price, by=district)
district_rate = mean(target, by=district)`;

/** Text that outlives a visit to another page, such as that of the run that it has started. */
function useDraft(key: string, saved: string): [string, (text: string) => void] {
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? saved);
  function change(changed: string) {
    sessionStorage.setItem(key, changed);
    setText(changed);
  }
  return [text, change];
}

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), typingPauseMs);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

interface Props {
  saved?: Recipe;
  /** The run whose other parameters and folds the recipe is tried with. */
  source?: Run;
}

export function Editor({ saved, source }: Props) {
  const { id } = useCompetition();
  const navigate = useNavigate();
  const draftKey = draftKeyOf(id, saved, source);
  const [text, setText] = useDraft(draftKey, saved?.text ?? recipeOf(source));
  const [name, setName] = useState(saved?.name ?? "");
  const field = useRef<HTMLTextAreaElement>(null);
  const check = useRecipeCheck(id, useSettled(text));
  const [save, remove, create] = [useSaveRecipe(id, saved), useDeleteRecipe(), useCreateRuns(id)];

  const checked = check.data;
  const isSound = checked && !checked.mistake && checked.columns.length > 0;
  const otherRuns = [...new Set([...listOf(source?.params.feature_runs).map(Number), ...(checked?.runs ?? [])])];
  const run: RunToStudy = {
    params: { ...source?.params, recipe: checked?.text, ...(otherRuns.length > 0 && { feature_runs: otherRuns }) },
    fold_scheme: source?.fold_scheme,
  };
  const [previewed, setPreviewed] = useState<RunToStudy>();
  if (isSound && previewed?.params?.recipe !== checked.text) setPreviewed(run);

  function insert(word: string) {
    const box = field.current;
    if (!box) return;
    box.setRangeText(word, box.selectionStart, box.selectionEnd, "end");
    box.focus();
    setText(box.value);
  }

  function onSaved(recipe: Recipe) {
    sessionStorage.removeItem(draftKey);
    void navigate(recipesPath(id, `recipe=${recipe.id}${source ? `&run=${source.id}` : ""}`));
  }

  return (
    <div className="with-aside">
      <div className="stack">
        <Card title={saved?.name ?? "New recipe"} hint={source && `It runs with the parameters of run #${source.id}.`}>
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              save.mutate({ name, text }, { onSuccess: onSaved });
            }}
          >
            <CodeField
              ref={field}
              aria-label="Recipe"
              placeholder={placeholder}
              value={text}
              mistake={checked?.text === text ? checked.mistake : undefined}
              onChange={(event) => setText(event.target.value)}
            />
            <ErrorNotice error={check.error ?? save.error ?? create.error} />
            <div className="row">
              <input
                aria-label="Name"
                placeholder="Name"
                required
                value={name}
                onChange={(event) => setName(event.target.value)}
              />
              <Button
                type="submit"
                icon={Save}
                busy={save.isPending}
                disabled={text === saved?.text && name === saved.name}
              >
                Save
              </Button>
              {saved && (
                <DeleteButton
                  what={`the recipe ${saved.name}`}
                  action={remove}
                  onConfirm={() => remove.mutate(saved.id)}
                >
                  The runs that used it keep their copies.
                </DeleteButton>
              )}
              <span className="push" />
              <Button
                variant="primary"
                icon={Play}
                busy={create.isPending}
                disabled={!isSound || checked.text !== text}
                onClick={() =>
                  create.mutate({ name, ...run }, { onSuccess: ([first]) => first && void navigate(runPath(first)) })
                }
              >
                Run it
              </Button>
            </div>
          </form>
        </Card>
        {previewed && <Preview run={previewed} />}
      </div>
      <Reference onInsert={insert} />
    </div>
  );
}
