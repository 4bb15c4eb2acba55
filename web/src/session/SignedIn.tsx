import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState, type ReactNode } from "react";
import { isRefusedToken } from "../api/client";
import { SignInPage } from "./SignInPage";

/** Shows the sign-in page in place of its children from the moment that the server asks for its token. */
export function SignedIn({ children }: { children: ReactNode }) {
  const [refused, setRefused] = useState(false);
  const queries = useQueryClient().getQueryCache();
  useEffect(
    () =>
      queries.subscribe((event) => {
        if (event.type === "updated" && isRefusedToken(event.query.state.error as Error | null)) setRefused(true);
      }),
    [queries],
  );
  return refused ? <SignInPage /> : children;
}
