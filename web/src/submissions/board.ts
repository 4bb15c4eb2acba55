import { useOutletContext } from "react-router";
import type { Board, Part, Submission } from "../api/submissions";
import { useSearchValue } from "../lib/search";

export const parts: Part[] = ["public", "private"];

export const partTitles: Record<Part, string> = { public: "Public", private: "Private" };

/** The submissions that the page around the tabs has loaded. */
export const useLoadedBoard = () => useOutletContext<Board>();

export const sentAt = (submission: Submission): string => submission.submitted_at ?? submission.created_at;

export const titleOf = ({ id, description, name }: Submission): string => `#${id} ${description || name}`;

/** The submissions that the address names, in its order. */
export function useChosen(): [number[], (ids: number[]) => void] {
  const [text, setText] = useSearchValue("chosen");
  const known = new Set(useLoadedBoard().submissions.map(({ id }) => id));
  const ids = text
    .split(",")
    .map(Number)
    .filter((id) => known.has(id));
  return [ids, (next) => setText(next.join(","))];
}
