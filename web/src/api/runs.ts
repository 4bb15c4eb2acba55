// Blends, runs from elsewhere, and what keeps many runs in order.
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { apiRoot, byId, client, send } from "./client";
import { useChange } from "./mutations";
import type { components } from "./schema";
import type { Run, RunDetail } from "./types";
import { upload } from "./upload";

type Schemas = components["schemas"];

export type Blend = Schemas["Blend"];
export type BlendMethod = Blend["method"];

export const useCreateBlend = (id: number) =>
  useChange((body: Schemas["NewBlend"]) => send(client.POST("/competitions/{id}/blends", { ...byId(id), body })));

export const foldsUrl = (id: number, scheme: string): string =>
  `${apiRoot}/competitions/${id}/folds.csv?fold_scheme=${encodeURIComponent(scheme)}`;

export function useUploadRun(id: number) {
  const [progress, setProgress] = useState(0);
  const change = useChange((form: FormData) => {
    setProgress(0);
    return upload<RunDetail>(`/competitions/${id}/predictions`, form, setProgress);
  });
  return { ...change, progress };
}

const idsOf = (runs: Run[]) => runs.map((run) => run.id);

export const useChangeRuns = (runs: Run[]) =>
  useChange((change: Schemas["RunChange"]) => send(client.PATCH("/runs", { body: { ...change, runs: idsOf(runs) } })));

export const useSavedFilters = (id: number) =>
  useQuery({
    queryKey: ["saved-filters", id],
    queryFn: () => send(client.GET("/competitions/{id}/saved-filters", byId(id))),
  });

export const useSaveFilter = (id: number) =>
  useChange((body: Schemas["NewSavedFilter"]) =>
    send(client.POST("/competitions/{id}/saved-filters", { ...byId(id), body })),
  );

export const useDeleteFilter = () => useChange((id: number) => send(client.DELETE("/saved-filters/{id}", byId(id))));

/** A link cannot hold thousands of ids, so the file is fetched first and then handed to the browser. */
export const useExportRuns = (id: number) =>
  useMutation({
    mutationFn: async (runs: Run[]) => {
      const file = await send(
        client.POST("/competitions/{id}/runs.csv", { ...byId(id), body: { runs: idsOf(runs) }, parseAs: "blob" }),
      );
      const href = URL.createObjectURL(file);
      Object.assign(document.createElement("a"), { href, download: "runs.csv" }).click();
      URL.revokeObjectURL(href);
    },
  });
