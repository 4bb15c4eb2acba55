// The API's types, by short names. `npm run generate` makes schema.d.ts from the server's OpenAPI document.
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Problem = Schemas["ErrorModel"];
export type Device = Schemas["Device"];
export type Metric = Schemas["Metric"];
export type Parameter = Schemas["Definition"];
export type ParsedParameters = Schemas["ParsedParameters"];

export type Competition = Schemas["Competition"];
export type CompetitionDetail = Schemas["CompetitionDetail"];
export type CompetitionChange = Schemas["CompetitionChange"];
export type DataColumn = Schemas["Column"];
export type ColumnProfile = Schemas["Profile"];
export type FileRole = Schemas["CompetitionFile"]["role"];
export type FoldScheme = Schemas["FoldScheme"];
export type FoldKind = FoldScheme["kind"];
export type NewFoldScheme = Schemas["NewFoldScheme"];

export type NewRuns = Schemas["NewRuns"];
export type Run = Schemas["Run"];
export type RunDetail = Schemas["RunDetail"];
export type RunState = Run["state"];
export type Download = RunDetail["downloads"][number];
export type Seconds = Schemas["Seconds"];
export type Curves = Schemas["Curves"];
export type Feature = Schemas["Feature"];
export type Shap = Schemas["Explanation"];
export type Comparison = Schemas["Comparison"];
