import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { isActive, isLive } from "../runs/runs";
import { apiRoot, byId, client, send } from "./client";
import type { Download, Run } from "./types";

export const livePollMs = 1000;
// Runs also arrive from the command line and from other tabs.
export const idlePollMs = 10_000;

const fixed = <T>(name: string, queryFn: () => Promise<T>) => ({
  queryKey: [name],
  queryFn,
  staleTime: "static" as const,
});

export const useSystem = () => useQuery(fixed("system", () => send(client.GET("/system"))));

export const useMetrics = () => useQuery(fixed("metrics", () => send(client.GET("/metrics"))));

export const useParameters = () => useQuery(fixed("parameters", () => send(client.GET("/parameters"))));

export const useDevices = () => useQuery({ queryKey: ["devices"], queryFn: () => send(client.GET("/devices")) });

export const useCompetitions = () =>
  useQuery({
    queryKey: ["competitions"],
    queryFn: () => send(client.GET("/competitions")),
    refetchInterval: ({ state }) =>
      state.error || state.data?.some(({ runs }) => runs.queued + runs.running > 0) ? livePollMs : idlePollMs,
  });

export const useCompetitionDetail = (id: number) =>
  useQuery({ queryKey: ["competition", id], queryFn: () => send(client.GET("/competitions/{id}", byId(id))) });

export const useRuns = (competitionId: number) =>
  useQuery({
    queryKey: ["runs", competitionId],
    queryFn: () => send(client.GET("/competitions/{id}/runs", byId(competitionId))),
    // A long list is asked for less often, to leave the cores to training.
    refetchInterval: ({ state: { data = [] } }) => (data.some(isLive) ? livePollMs : idlePollMs) + data.length / 2,
  });

export const useRunDetail = (id: number) =>
  useQuery({
    queryKey: ["run", id],
    queryFn: () => send(client.GET("/runs/{id}", byId(id))),
    refetchInterval: ({ state: { data: run } }) => {
      if (run && (isLive(run) || run.logged?.unscored)) return livePollMs;
      // A client may log to a run at any time.
      return run?.logged ? idlePollMs : false;
    },
  });

export const useComparison = (ids: number[]) =>
  useQuery({
    queryKey: ["compare", ids],
    queryFn: () => send(client.GET("/compare", { params: { query: { runs: ids } } })),
    refetchInterval: ({ state }) => (state.data?.runs.some(isLive) ? livePollMs : false),
    placeholderData: keepPreviousData,
  });

/** Follows a run while it is active. Its state is in the key, so that its last change is fetched too. */
const partOfRun = <T>(run: Run, part: string, queryFn: () => Promise<T>) =>
  queryOptions({
    queryKey: [part, run.id, run.state],
    queryFn,
    staleTime: isActive(run) || run.logged ? 0 : "static",
    refetchInterval: run.state === "running" && livePollMs,
    placeholderData: keepPreviousData,
  });

export const curvesQuery = (run: Run) =>
  partOfRun(run, "curves", () => send(client.GET("/runs/{id}/curves", byId(run.id))));

export const useFeatures = (run: Run) =>
  useQuery(partOfRun(run, "features", () => send(client.GET("/runs/{id}/features", byId(run.id)))));

export const useLog = (run: Run) =>
  useQuery(partOfRun(run, "log", () => send(client.GET("/runs/{id}/log", byId(run.id)))));

export const useBorders = (run: Run, feature: string) =>
  useQuery({
    queryKey: ["borders", run.id, feature],
    queryFn: () => send(client.GET("/runs/{id}/borders", { params: { path: { id: run.id }, query: { feature } } })),
  });

/** The first request starts the work on the server. */
export const useShap = (run: Run) =>
  useQuery({
    queryKey: ["shap", run.id],
    queryFn: () => send(client.GET("/runs/{id}/shap", byId(run.id))),
    refetchInterval: ({ state }) => (state.data && isActive(state.data) ? livePollMs : false),
  });

export const downloadUrl = (run: Pick<Run, "id">, file: Download): string => `${apiRoot}/runs/${run.id}/files/${file}`;
