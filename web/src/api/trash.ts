import { useMutation, useQuery } from "@tanstack/react-query";
import { queryClient } from "./cache";
import { byId, client, send } from "./client";
import { useChange } from "./mutations";
import type { components } from "./schema";

export type TrashEntry = components["schemas"]["TrashEntry"];
export type Trashed = Pick<TrashEntry, "kind" | "id">;

const routes = {
  competition: "/competitions/{id}",
  fold_scheme: "/fold-schemes/{id}",
  run: "/runs/{id}",
  submission: "/submissions/{id}",
  sweep: "/sweeps/{id}",
} as const;

export type Deletable = keyof typeof routes;

const at = ({ kind, id }: Trashed) => ({ params: { path: { kind, id } } });

export const useTrash = () => useQuery({ queryKey: ["trash"], queryFn: () => send(client.GET("/trash")) });

/** The page is fetched again only after onDeleted, which may leave it. */
export const useMoveToTrash = (kind: Deletable, onDeleted: (ids: number[]) => unknown) =>
  useMutation({
    mutationFn: async (ids: number[]) => {
      for (const id of ids) await send(client.DELETE(routes[kind], byId(id)));
    },
    onSuccess: (_, ids) => onDeleted(ids),
    onSettled: () => queryClient.invalidateQueries(),
  });

export const useRestore = () =>
  useChange(async (records: Trashed[]) => {
    for (const record of records) await send(client.POST("/trash/{kind}/{id}/restore", at(record)));
  });

export const usePurge = () => useChange((record: Trashed) => send(client.DELETE("/trash/{kind}/{id}", at(record))));

export const useEmptyTrash = () => useChange(() => send(client.DELETE("/trash")));
