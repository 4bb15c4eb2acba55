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

async function call<T>(path: string, method = "GET"): Promise<T> {
  const response = await fetch(`${podium.url}/api/v1${path}`, { method });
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
    { name: "compare", path: comparePath(id, compared), dark: false, ready: "text=Skip the start" },
  ].filter(({ name }) => wanted.length === 0 || wanted.includes(name));
}

try {
  const competition = await findCompetition();
  const shots = shotsOf(competition, await settledRuns(competition));
  const browser = await launchChromium();
  for (const { name, path, dark, ready } of shots) {
    const colorScheme = (options.theme ? options.theme === "dark" : dark) ? "dark" : "light";
    const page = await browser.newPage({
      viewport: { width: 1360, height: Number(options.height ?? 890) },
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
