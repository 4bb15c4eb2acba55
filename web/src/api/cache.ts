import { QueryClient } from "@tanstack/react-query";

// The server is usually on this machine, so whether the browser is online says nothing about it.
const networkMode = "always";

export const queryClient = new QueryClient({
  defaultOptions: { queries: { networkMode, retry: false }, mutations: { networkMode } },
});
