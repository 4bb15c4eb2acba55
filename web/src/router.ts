import { createBrowserRouter } from "react-router";
import { BlendPage } from "./blend/BlendPage";
import { ComparePage } from "./compare/ComparePage";
import { CompetitionScope } from "./competitions/CompetitionScope";
import { CompetitionsPage } from "./competitions/CompetitionsPage";
import { HomePage } from "./competitions/HomePage";
import { NewCompetitionPage } from "./competitions/NewCompetitionPage";
import { DataPage } from "./data/DataPage";
import { DevicesPage } from "./devices/DevicesPage";
import { FoldsPage } from "./folds/FoldsPage";
import { DuplicatesPage } from "./insight/DuplicatesPage";
import { MapPage } from "./insight/MapPage";
import { mapTabs } from "./insight/routes";
import { NewRunPage } from "./newrun/NewRunPage";
import { UploadRunPage } from "./outside/UploadRunPage";
import { QueuePage } from "./queue/QueuePage";
import { RecipesPage } from "./recipes/RecipesPage";
import { SearchPage } from "./recipes/SearchPage";
import { runTabs } from "./run/routes";
import { RunPage } from "./run/RunPage";
import { RunsPage } from "./runs/RunsPage";
import { Crashed, NotFound } from "./shell/DeadEnds";
import { Shell } from "./shell/Shell";
import { submissionTabs } from "./submissions/routes";
import { SubmissionsPage } from "./submissions/SubmissionsPage";
import { AutopilotPage } from "./sweeps/AutopilotPage";
import { NewSweepPage } from "./sweeps/NewSweepPage";
import { SweepPage } from "./sweeps/SweepPage";
import { SweepsPage } from "./sweeps/SweepsPage";
import { TrashPage } from "./trash/TrashPage";

const competitionPages = [
  { index: true, Component: HomePage },
  { path: "data", Component: DataPage },
  { path: "folds", Component: FoldsPage },
  { path: "duplicates", Component: DuplicatesPage },
  { path: "map", Component: MapPage, children: mapTabs },
  { path: "compare", Component: ComparePage },
  { path: "recipes", Component: RecipesPage },
  { path: "recipes/search", Component: SearchPage },
  { path: "new-run", Component: NewRunPage },
  { path: "blend", Component: BlendPage },
  { path: "upload", Component: UploadRunPage },
  { path: "runs", Component: RunsPage },
  { path: "runs/:runId", Component: RunPage, children: runTabs },
  { path: "submissions", Component: SubmissionsPage, children: submissionTabs },
  { path: "sweeps", Component: SweepsPage },
  { path: "sweeps/new", Component: NewSweepPage },
  { path: "sweeps/:sweepId", Component: SweepPage },
  { path: "autopilot", Component: AutopilotPage },
  { path: "autopilot/:sweepId", Component: SweepPage },
];

const pages = [
  { index: true, Component: CompetitionsPage },
  { path: "new", Component: NewCompetitionPage },
  { path: "queue", Component: QueuePage },
  { path: "devices", Component: DevicesPage },
  { path: "trash", Component: TrashPage },
  { path: "competitions/:competitionId", Component: CompetitionScope, children: competitionPages },
  { path: "*", Component: NotFound },
];

export const router = createBrowserRouter([
  { Component: Shell, children: [{ ErrorBoundary: Crashed, children: pages }] },
]);
