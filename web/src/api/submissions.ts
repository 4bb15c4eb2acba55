import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { isActive } from "../runs/runs";
import { apiRoot, byId, client, send } from "./client";
import { useChange } from "./mutations";
import type { components } from "./schema";
import { shortWait, taskPollMs, useTask } from "./tasks";
import { upload } from "./upload";

type Schemas = components["schemas"];

export type Board = Schemas["Board"];
export type Submission = Schemas["Submission"];
export type SubmissionChange = Schemas["SubmissionChange"];
export type SubmissionComparison = Schemas["SubmissionComparison"];
export type Part = Schemas["Leaderboard"]["part"];
export type Bootstrap = Schemas["Bootstrap"];
export type ShakeUp = Schemas["ShakeUp"];
export type Drift = Schemas["Drift"];

export const useBoard = (id: number, showPrivate: boolean) =>
  useQuery({
    queryKey: ["board", id, showPrivate],
    queryFn: () =>
      send(client.GET("/competitions/{id}/submissions", { params: { path: { id }, query: { private: showPrivate } } })),
    refetchInterval: ({ state }) => (state.data?.marking && isActive(state.data.marking) ? taskPollMs : false),
    placeholderData: keepPreviousData,
  });

export const useSubmitRun = (id: number) =>
  useChange((run_id: number) => send(client.POST("/competitions/{id}/submissions", { ...byId(id), body: { run_id } })));

export const useEditSubmissions = () =>
  useChange(async (changes: [id: number, change: SubmissionChange][]) => {
    for (const [id, body] of changes) await send(client.PATCH("/submissions/{id}", { ...byId(id), body }));
  });

function useFiles<Reply>(id: number, path: string, field = "files") {
  return useChange((files: File[]) => {
    const form = new FormData();
    for (const file of files) form.append(field, file);
    return upload<Reply>(`/competitions/${id}/${path}`, form, () => undefined);
  });
}

export const useUploadSubmissions = (id: number) => useFiles<Submission[]>(id, "submissions/files");

export const useImportScores = (id: number) => useFiles<Schemas["Merged"]>(id, "scores");

export const useImportLeaderboard = (id: number, part: Part) => useFiles(id, `leaderboards/${part}`);

export const useUploadSolution = (id: number) => useFiles(id, "files", "solution");

export const useDeleteLeaderboard = (id: number, part: Part) =>
  useChange(() => send(client.DELETE("/competitions/{id}/leaderboards/{part}", { params: { path: { id, part } } })));

export const submissionUrl = ({ id }: Submission): string => `${apiRoot}/submissions/${id}/file`;

export const useSubmissionComparison = (id: number, submissions: number[]) =>
  useTask(["comparison", submissions], () =>
    send(client.POST("/competitions/{id}/submissions/compare", { params: shortWait(id), body: { submissions } })),
  );

export const useShakeUp = (id: number, body: Schemas["NewShakeUp"]) =>
  useTask(["shake-up", id, body], () =>
    send(client.POST("/competitions/{id}/shake-up", { params: shortWait(id), body })),
  );

export const useDrift = (id: number) =>
  useTask(["drift", id], () =>
    send(client.POST("/competitions/{id}/adversarial-validation", { params: shortWait(id) })),
  );
