import type { Recipe } from "../api/recipes";
import type { Run } from "../api/types";
import { competitionPath } from "../lib/paths";

export const recipesPath = (competitionId: number, query = ""): string =>
  `${competitionPath(competitionId)}/recipes${query && `?${query}`}`;

export const searchPath = (competitionId: number): string => `${recipesPath(competitionId)}/search`;

export const recipeOf = (run: Run | undefined): string =>
  typeof run?.params.recipe === "string" ? run.params.recipe : "";

/** Spells a column's name as a formula must. */
export const quoteName = (name: string): string =>
  /^(?!(?:and|or|not)$)[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Where the session keeps the editor's unsaved text. */
export const draftKeyOf = (competitionId: number, saved?: Recipe, source?: Run): string =>
  `recipe ${competitionId} ${saved?.id} ${source?.id}`;
