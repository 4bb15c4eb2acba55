import { useQuery } from "@tanstack/react-query";
import { byId, client, send } from "./client";
import type { components } from "./schema";
import { shortWait, useTask, type Task } from "./tasks";

type Schemas = components["schemas"];

export type Timing = Schemas["Timing"];
export type Insight<Found> = Timing & { found: Found };
export type Condition = Schemas["Condition"];
export type Slice = Schemas["Slice"];
export type Failures = Schemas["Failures"];
export type Contrast = Schemas["Contrast"];
export type ClusterMark = Schemas["ClusterMark"];
export type ClusterErrors = Schemas["ClusterErrors"];
export type PredictionMap = Schemas["PredictionMap"];
export type RowMap = Schemas["RowMap"];
export type MapRow = Schemas["MapRow"];
export type Duplicates = Schemas["Duplicates"];
export type Duplicate = Schemas["Duplicate"];

export const useFailures = (run: number, body: Schemas["OnDevice"]) =>
  useTask(["failures", run, body], () => send(client.POST("/runs/{id}/failures", { params: shortWait(run), body })));

export const useClusterErrors = (run: number, body: Schemas["NewClusters"]) =>
  useTask(["clusters", run, body], () => send(client.POST("/runs/{id}/clusters", { params: shortWait(run), body })));

export const useContrast = (run: number, body: Schemas["NewContrast"]) =>
  useTask(["contrast", run, body], () => send(client.POST("/runs/{id}/contrast", { params: shortWait(run), body })));

export const usePredictionMap = (id: number, body: Schemas["NewPredictionMap"]) =>
  useTask(["map", id, body], () => send(client.POST("/competitions/{id}/map", { params: shortWait(id), body })));

export const useRowMap = (id: number, body: Schemas["NewRowMap"]) =>
  useTask(["row-map", id, body], () =>
    send(client.POST("/competitions/{id}/row-map", { params: shortWait(id), body })),
  );

export const useDuplicates = (id: number, body: Schemas["NewDuplicates"]) =>
  useTask(["duplicates", id, body], () =>
    send(client.POST("/competitions/{id}/duplicates", { params: shortWait(id), body })),
  );

export const useTaskTimes = ({ id }: Task) =>
  useQuery({ queryKey: ["task-times", id], queryFn: () => send(client.GET("/tasks/{id}/times", byId(id))) });
