// Recipes, and the tasks that help to choose columns.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { byId, client, send } from "./client";
import { useChange } from "./mutations";
import type { components } from "./schema";
import { shortWait, useTask } from "./tasks";

type Schemas = components["schemas"];

export type Recipe = Schemas["Recipe"];
export type Mistake = Schemas["Mistake"];
export type PreviewColumn = Schemas["PreviewColumn"];
export type Ranking = Schemas["Ranking"];
export type Finding = Schemas["Finding"];
export type RunToStudy = Schemas["RunToStudy"];

export const useRecipes = (id: number) =>
  useQuery({ queryKey: ["recipes", id], queryFn: () => send(client.GET("/competitions/{id}/recipes", byId(id))) });

export const useRecipeFunctions = () =>
  useQuery({
    queryKey: ["recipe-functions"],
    queryFn: () => send(client.GET("/recipe-functions")),
    staleTime: "static",
  });

export const useSaveRecipe = (competitionId: number, saved?: Recipe) =>
  useChange((body: Schemas["NewRecipe"]) =>
    saved
      ? send(client.PUT("/recipes/{id}", { ...byId(saved.id), body }))
      : send(client.POST("/competitions/{id}/recipes", { ...byId(competitionId), body })),
  );

export const useDeleteRecipe = () => useChange((id: number) => send(client.DELETE("/recipes/{id}", byId(id))));

/** The answer names its text, since it stays on show while a newer one is checked. */
export const useRecipeCheck = (id: number, text: string) =>
  useQuery({
    queryKey: ["recipe-check", id, text],
    queryFn: async () => ({
      text,
      ...(await send(client.POST("/competitions/{id}/recipe-check", { ...byId(id), body: { text } }))),
    }),
    placeholderData: keepPreviousData,
  });

export const useRecipePreview = (id: number, body: RunToStudy) =>
  useTask(["recipe-preview", id, body], () =>
    send(client.POST("/competitions/{id}/recipe-preview", { params: shortWait(id), body })),
  );

export const useFeatureSearch = (id: number, body: RunToStudy) =>
  useTask(["feature-search", id, body], () =>
    send(client.POST("/competitions/{id}/feature-search", { params: shortWait(id), body })),
  );

export const useRanking = (runId: number) =>
  useTask(["ranking", runId], () =>
    send(client.POST("/runs/{id}/permutation-importance", { params: shortWait(runId) })),
  );

export const useAdjustRun = (runId: number) =>
  useChange((body: Schemas["NewAdjustment"]) => send(client.POST("/runs/{id}/adjustments", { ...byId(runId), body })));
