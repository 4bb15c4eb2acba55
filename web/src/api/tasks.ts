import { useMutation, useQuery } from "@tanstack/react-query";
import { isActive } from "../runs/runs";
import { byId, client, send } from "./client";
import type { components } from "./schema";

export type Task<Result = unknown> = components["schemas"]["Task"] & { result?: Result };

export const taskPollMs = 500;

// Most tasks end within this many seconds, and then need no polling.
export const shortWait = (id: number) => ({ path: { id }, query: { wait: 0.5 } });

/** Starts a task and follows it. Asking for it again would restart one that failed, so only a retry does that. */
export function useTask<Result>(key: unknown[], start: () => Promise<Task<Result>>) {
  return useQuery({
    queryKey: ["task", ...key],
    queryFn: async ({ client: cache, queryKey }) => {
      const known = cache.getQueryData<Task<Result>>(queryKey);
      if (!known || !isActive(known)) return start();
      const latest = await send(client.GET("/tasks/{id}", { params: shortWait(known.id) }));
      return { ...known, ...latest } as Task<Result>;
    },
    // The server holds each answer back until the task ends, so the next question can follow at once.
    refetchInterval: ({ state }): number | false =>
      state.data && isActive(state.data) ? (state.error ? taskPollMs : 50) : false,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
}

export const useCancelTask = () =>
  useMutation({ mutationFn: (task: Task) => send(client.POST("/tasks/{id}/cancel", byId(task.id))) });
