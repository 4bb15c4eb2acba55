import { useQuery } from "@tanstack/react-query";
import { isActive } from "../runs/runs";
import { client, send } from "./client";
import { useChange } from "./mutations";
import { livePollMs } from "./queries";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Lab = Schemas["Lab"];
export type LabSeries = Lab["reports"][number]["series"][number];

export const useLab = () =>
  useQuery({
    queryKey: ["lab"],
    queryFn: () => send(client.GET("/lab")),
    refetchInterval: ({ state }) => state.data?.measurements.some(isActive) === true && livePollMs / 2,
  });

export const useMeasure = () => useChange(() => send(client.POST("/lab")));
