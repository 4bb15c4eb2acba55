import createClient from "openapi-fetch";
import type { paths } from "./schema";
import type { Problem } from "./types";

export const apiRoot = "/api/v1";

export const client = createClient<paths>({
  baseUrl: apiRoot,
  querySerializer: { array: { style: "form", explode: false } },
});

export const unreachable = () => new Error("Podium's server does not answer. Is podium serve still running?");

/** The server words its refusals for people, so they are shown as they come. */
export function refusal(problem: Problem | null | undefined, status: number): Error {
  return new Error(problem?.detail ?? `The server answered with status ${status}.`, { cause: status });
}

export const isGone = (error: Error | null): boolean => error?.cause === 404;

export const isRefusedToken = (error: Error | null): boolean => error?.cause === 401;

/** Gives a request's body, or throws an error that can be shown. */
export async function send<T>(request: Promise<{ data?: T; error?: Problem; response: Response }>): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw refusal(error, response.status);
  return data as T;
}

export const byId = (id: number) => ({ params: { path: { id } } });
