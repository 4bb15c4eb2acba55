import { createContext, use } from "react";
import type { CompetitionDetail } from "../api/types";

export const CompetitionContext = createContext<CompetitionDetail | null>(null);

/** The competition that the address names. */
export function useCompetition(): CompetitionDetail {
  const competition = use(CompetitionContext);
  if (!competition) throw new Error("useCompetition needs a CompetitionScope above it");
  return competition;
}
