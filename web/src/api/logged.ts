// What MLflow clients have logged.
import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { byId, client, refusal, send } from "./client";
import { useChange } from "./mutations";
import type { components } from "./schema";
import type { Run } from "./types";

type Schemas = components["schemas"];

export type Logged = Schemas["Logged"];
export type LoggedMetric = Schemas["LoggedMetric"];
export type LoggedCurve = Schemas["LoggedCurve"];
export type Logbook = Schemas["Logbook"];
export type Artifact = Schemas["Artifact"];

export const previewBytes = 64 * 1024;

const openRunPollMs = 3000;

/** Follows a run while its client may add to it. Its state is in the key, so that its last change is fetched too. */
const following = <T>(run: Run, part: string, queryFn: () => Promise<T>) => ({
  queryKey: [part, run.id, run.state, run.logged?.heard_at],
  queryFn,
  refetchInterval: run.state === "running" && openRunPollMs,
  placeholderData: keepPreviousData,
});

export const useLogbook = (run: Run) =>
  useQuery(following(run, "logbook", () => send(client.GET("/runs/{id}/logbook", byId(run.id)))));

export const useArtifacts = (run: Run) =>
  useQuery(following(run, "artifacts", () => send(client.GET("/runs/{id}/artifacts", byId(run.id)))));

/** A curve is fetched again once it has grown by a thousandth, which is the least that could show, and at its end. */
export function loggedCurveQuery(run: Run, { key, calls }: LoggedMetric) {
  const growth = run.state === "running" ? Math.floor(1000 * Math.log(calls)) : calls;
  return queryOptions({
    queryKey: ["logged-curve", run.id, key, run.state, growth],
    queryFn: () => send(client.GET("/runs/{id}/logged-curve", { params: { path: { id: run.id }, query: { key } } })),
    staleTime: "static",
    gcTime: 10_000,
    placeholderData: keepPreviousData,
  });
}

/** The start of an artifact, or null if that is not text. */
export const useArtifactText = ({ url, hash, bytes }: Artifact) =>
  useQuery({
    queryKey: ["artifact-text", hash],
    queryFn: async () => {
      if (bytes === 0) return "";
      const response = await fetch(url, { headers: { Range: `bytes=0-${previewBytes - 1}` } });
      if (!response.ok) throw refusal(null, response.status);
      const text = await response.text();
      return text.includes("\0") ? null : text;
    },
    staleTime: "static",
  });

export const useFinishRun = () => useChange((run: Run) => send(client.POST("/runs/{id}/finish", byId(run.id))));
