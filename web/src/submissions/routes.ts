import { CompareTab } from "./CompareTab";
import { DriftTab } from "./DriftTab";
import { LeaderboardTab } from "./LeaderboardTab";
import { ListTab } from "./ListTab";
import { ShakeUpTab } from "./ShakeUpTab";

export const submissionTabs = [
  { index: true, Component: ListTab },
  { path: "leaderboard", Component: LeaderboardTab },
  { path: "compare", Component: CompareTab },
  { path: "shake-up", Component: ShakeUpTab },
  { path: "drift", Component: DriftTab },
];
