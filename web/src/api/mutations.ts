import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { queryClient } from "./cache";
import { byId, client, send } from "./client";
import type { CompetitionChange, CompetitionDetail, NewFoldScheme, NewRuns, Run } from "./types";
import { upload } from "./upload";

/** A change that stays pending until what is on screen has been fetched again. */
export function useChange<Input, Output>(mutationFn: (input: Input) => Promise<Output>) {
  return useMutation({ mutationFn, onSettled: () => queryClient.invalidateQueries() });
}

/** Makes a competition of the files, or adds them to one. */
export function useUpload(competitionId?: number) {
  const [progress, setProgress] = useState(0);
  const change = useChange(({ files, name }: { files: File[]; name?: string }) => {
    const form = new FormData();
    if (name) form.append("name", name);
    for (const file of files) form.append("files", file);
    setProgress(0);
    return upload<CompetitionDetail>(
      competitionId ? `/competitions/${competitionId}/files` : "/competitions",
      form,
      setProgress,
    );
  });
  return { ...change, progress };
}

export const useCreateSample = () => useChange(() => send(client.POST("/competitions/sample")));

export const useChangeCompetition = (id: number) =>
  useChange((body: CompetitionChange) => send(client.PATCH("/competitions/{id}", { ...byId(id), body })));

export const useCreateFoldScheme = (id: number) =>
  useChange((body: NewFoldScheme) => send(client.POST("/competitions/{id}/fold-schemes", { ...byId(id), body })));

export const useCreateRuns = (id: number) =>
  useChange((body: NewRuns) => send(client.POST("/competitions/{id}/runs", { ...byId(id), body })));

export const useCancelRuns = () =>
  useChange(async (runs: Run[]) => {
    for (const run of runs) await send(client.POST("/runs/{id}/cancel", byId(run.id)));
  });

export const useParseParameters = () =>
  useMutation({ mutationFn: (text: string) => send(client.POST("/parameters/parse", { body: { text } })) });
