// Takes the manual's screenshots. See docs/dashboard.md for the options.
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { Competition, Run } from "../src/api/types";
import { comparePath, competitionPath, runPath } from "../src/lib/paths";
import { isActive, ranked } from "../src/runs/runs";
import { launchChromium } from "./chromium";
import { startPodium } from "./podium";

const { values: options, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: {
    data: { type: "string" },
    competition: { type: "string" },
    runs: { type: "string" },
    theme: { type: "string" },
    height: { type: "string" },
    out: { type: "string", default: join(import.meta.dirname, "../../docs/images") },
  },
});

// npm runs scripts in the package's folder, and tells them where it was called.
const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? "", path);

const podium = await startPodium(options.data && fromCaller(options.data));

async function call<T>(path: string, method = "GET", body?: object): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${podium.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return (await response.json()) as T;
}

async function findCompetition(): Promise<Competition> {
  if (!options.data) return call("/competitions/sample", "POST");
  const all = await call<Competition[]>("/competitions");
  const found = all.find(({ name }) => name === (options.competition ?? name));
  if (!found) throw new Error(`no such competition; the folder has: ${all.map(({ name }) => name).join(", ")}`);
  return found;
}

async function settledRuns(competition: Competition): Promise<Run[]> {
  for (;;) {
    const runs = await call<Run[]>(`/competitions/${competition.id}/runs`);
    if (!runs.some(isActive)) return runs;
    await setTimeout(500);
  }
}

/** Follows the guide on the sample: more runs, a blend, and a submission from each. */
async function compete(competition: Competition) {
  const home = `/competitions/${competition.id}`;
  await call(`${home}/runs`, "POST", { params: { depth: [3, 8] } });
  const runs = (await settledRuns(competition)).map((run) => run.id);
  await call(`${home}/blends`, "POST", { name: "Blend", runs });
  for (const run of (await settledRuns(competition)).toSorted((a, b) => a.id - b.id)) {
    await call(`${home}/submissions`, "POST", { run_id: run.id });
  }
}

function guideShots({ id }: Competition) {
  const path = competitionPath(id, "submissions");
  return [
    { name: "submissions", path, ready: "[aria-label=Submissions] td", height: 580 },
    { name: "leaderboard", path: `${path}/leaderboard`, ready: "circle >> visible=true", height: 650 },
    { name: "differences", path: `${path}/compare`, ready: "text=95% interval", height: 780 },
    { name: "shake-up", path: `${path}/shake-up`, ready: "text=Mean score", height: 640 },
  ].map((shot) => ({ ...shot, dark: false }));
}

function shotsOf(competition: Competition, runs: Run[]) {
  const { id, metric } = competition;
  const scored = ranked(runs, metric);
  const [best] = scored;
  if (!best) throw new Error(`${competition.name} has no finished run`);
  const listed = options.runs?.split(",").map(Number);
  const compared = listed ? runs.filter((run) => listed.includes(run.id)) : scored.slice(0, 8);
  return [
    { name: "data", path: competitionPath(id, "data"), dark: false, ready: "[aria-label=Columns] td" },
    { name: "run", path: runPath(best), dark: true, ready: "canvas" },
    { name: "explain", path: `${runPath(best)}/explain`, dark: false, ready: "text=Low value" },
    { name: "errors", path: `${runPath(best)}/errors`, dark: false, ready: "text=What marks the cluster" },
    { name: "map", path: competitionPath(id, "map"), dark: true, ready: "text=Best first" },
    { name: "compare", path: comparePath(id, compared), dark: false, ready: "text=Skip the start" },
  ].map((shot) => ({ ...shot, height: 890 }));
}

try {
  const competition = await findCompetition();
  if (!options.data) await compete(competition);
  const shots = [
    ...shotsOf(competition, await settledRuns(competition)),
    ...(options.data ? [] : guideShots(competition)),
  ];
  const browser = await launchChromium();
  for (const { name, path, dark, ready, height } of shots) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    const colorScheme = (options.theme ? options.theme === "dark" : dark) ? "dark" : "light";
    const page = await browser.newPage({
      viewport: { width: 1360, height: Number(options.height ?? height) },
      colorScheme,
    });
    await page.goto(podium.url + path, { waitUntil: "networkidle" });
    await page.locator(ready).first().waitFor();
    const file = join(fromCaller(options.out), `${name}.png`);
    await page.screenshot({ path: file });
    console.log(file);
  }
  await browser.close();
} finally {
  await podium.stop();
}
