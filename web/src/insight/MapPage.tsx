import { Outlet } from "react-router";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { competitionPath } from "../lib/paths";
import { Page } from "../ui/Page";
import { Tabs } from "../ui/Tabs";

const tabs = { "": "Runs and submissions", "/rows": "Rows" };

export function MapPage() {
  const { id, problem } = useCompetition();
  if (problem) return <SetupNeeded title="Map" />;
  const path = competitionPath(id, "map");
  return (
    <Page title="Map">
      <Tabs label="Map" tabs={Object.entries(tabs).map(([to, title]) => ({ to: path + to, title }))} />
      <Outlet />
    </Page>
  );
}

export const describeStress = (stress: number): string =>
  `Stress ${stress.toFixed(2)}, where 0 would be a perfect map.`;
