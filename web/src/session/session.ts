import { useMutation, useQuery } from "@tanstack/react-query";
import { isRefusedToken, refusal, unreachable } from "../api/client";

interface Session {
  needs_token: boolean;
}

async function callSession(request: RequestInit): Promise<Session> {
  const response = await fetch("/api/session", request).catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw refusal(null, response.status);
  return (await response.json()) as Session;
}

export const useSession = () =>
  useQuery({ queryKey: ["session"], queryFn: () => callSession({}), staleTime: "static" });

// Loading the page again drops whatever was cached under the other state.
const onSuccess = () => location.reload();

export const useSignOut = () => useMutation({ mutationFn: () => callSession({ method: "DELETE" }), onSuccess });

async function signIn(token: string) {
  // A header takes no other characters, and no token has any.
  const headers = { Authorization: `Bearer ${token.trim().replace(/[^!-~]/g, "?")}` };
  await callSession({ method: "POST", headers }).catch((error: unknown) => {
    throw isRefusedToken(error as Error) ? new Error("That is not this server's token.") : error;
  });
}

export const useSignIn = () => useMutation({ mutationFn: signIn, onSuccess });
