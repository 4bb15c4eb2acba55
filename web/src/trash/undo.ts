import { useSyncExternalStore } from "react";
import type { Trashed } from "../api/trash";

/** The latest deletion. It outlives the page that made it. */
interface Undo {
  what: string;
  records: Trashed[];
}

let latest: Undo | undefined;
const listeners = new Set<() => void>();

export function offerUndo(undo: Undo | undefined) {
  latest = undo;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useUndo = () => useSyncExternalStore(subscribe, () => latest);
