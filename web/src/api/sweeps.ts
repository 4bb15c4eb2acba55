import { useQuery } from "@tanstack/react-query";
import { byId, client, send } from "./client";
import { useChange } from "./mutations";
import { idlePollMs, livePollMs } from "./queries";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Sweep = Schemas["Sweep"];
export type SweepDetail = Schemas["SweepDetail"];
export type Trial = Schemas["Trial"];
export type Dimension = Schemas["Dimension"];
export type SweepMethod = NonNullable<Schemas["NewSweep"]["method"]>;

export const useSweeps = (competitionId: number, kind: Sweep["kind"]) =>
  useQuery({
    queryKey: ["sweeps", competitionId],
    queryFn: () => send(client.GET("/competitions/{id}/sweeps", byId(competitionId))),
    select: (sweeps) => sweeps.filter((sweep) => sweep.kind === kind),
    refetchInterval: ({ state }) => (state.data?.some((sweep) => sweep.state === "running") ? livePollMs : idlePollMs),
  });

export const useSweep = (id: number) =>
  useQuery({
    queryKey: ["sweep", id],
    queryFn: () => send(client.GET("/sweeps/{id}", byId(id))),
    refetchInterval: ({ state }) => state.data?.state === "running" && livePollMs,
  });

export const useStartSweep = (id: number) =>
  useChange((body: Schemas["NewSweep"]) => send(client.POST("/competitions/{id}/sweeps", { ...byId(id), body })));

export const useStartAutopilot = (id: number) =>
  useChange((body: Schemas["NewAutopilot"]) =>
    send(client.POST("/competitions/{id}/autopilot", { ...byId(id), body })),
  );

export const useCancelSweep = () => useChange((id: number) => send(client.POST("/sweeps/{id}/cancel", byId(id))));
