import { ErrorsTab } from "../insight/ErrorsTab";
import { ArtifactsTab } from "../logged/ArtifactsTab";
import { ColumnsTab } from "../recipes/ColumnsTab";
import { ExplainTab } from "./ExplainTab";
import { FeaturesTab } from "./FeaturesTab";
import { LogTab } from "./LogTab";
import { OverviewTab } from "./OverviewTab";
import { ParametersTab } from "./ParametersTab";

export const runTabs = [
  { index: true, Component: OverviewTab },
  { path: "features", Component: FeaturesTab },
  { path: "explain", Component: ExplainTab },
  { path: "columns", Component: ColumnsTab },
  { path: "errors", Component: ErrorsTab },
  { path: "artifacts", Component: ArtifactsTab },
  { path: "parameters", Component: ParametersTab },
  { path: "log", Component: LogTab },
];
