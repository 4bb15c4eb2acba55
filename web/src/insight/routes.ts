import { RowsMapTab } from "./RowsMapTab";
import { RunsMapTab } from "./RunsMapTab";

export const mapTabs = [
  { index: true, Component: RunsMapTab },
  { path: "rows", Component: RowsMapTab },
];
