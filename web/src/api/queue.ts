import { useQuery } from "@tanstack/react-query";
import { byId, client, send } from "./client";
import { useChange } from "./mutations";
import { livePollMs } from "./queries";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Queue = Schemas["Queue"];
export type Worker = Schemas["Worker"];
export type QueueEntry = Schemas["QueueEntry"];
export type BacklogEntry = Schemas["BacklogEntry"];

export const useQueue = () =>
  useQuery({ queryKey: ["queue"], queryFn: () => send(client.GET("/queue")), refetchInterval: livePollMs });

export const usePauseQueue = () => useChange((paused: boolean) => send(client.PATCH("/queue", { body: { paused } })));

export const reschedule = (run: number, body: Schemas["ScheduleChange"]) =>
  send(client.PATCH("/runs/{id}/schedule", { ...byId(run), body }));

export const retry = (run: number, body: Schemas["Retry"] = {}) =>
  send(client.POST("/runs/{id}/retry", { ...byId(run), body }));

export const cancel = ({ run_id: run, task_id: task = 0 }: BacklogEntry) =>
  run ? send(client.POST("/runs/{id}/cancel", byId(run))) : send(client.POST("/tasks/{id}/cancel", byId(task)));

export type Steer = (request: () => Promise<unknown>) => void;

/** Sends any of the requests above, so that a table has one place for their errors. */
export const useSteering = () => useChange((request: () => Promise<unknown>) => request());
