import { useOutletContext } from "react-router";
import type { RunDetail } from "../api/types";

/** The run whose tab this is. */
export const useRun = (): RunDetail => useOutletContext();
