// Times the runs table on 10,000 runs, in Chromium against a real server.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { launchChromium } from "./chromium";
import { startPodium } from "./podium";

const repeats = 7;
const address = "/competitions/1/runs";

/** Leaves in the page the time of each first frame after the table has changed, and of the last input. */
const watchTable = `
  for (const type of ["click", "input"]) addEventListener(type, (event) => { window.asked = event.timeStamp; window.shown = 0; }, true);
  window.asked = 0;
  new MutationObserver((changes) => {
    if (window.waiting || window.shown || !document.querySelector("tbody tr[aria-rowindex]")) return;
    if (window.asked && !changes.some((change) => change.target.closest("table"))) return;
    window.waiting = true;
    requestAnimationFrame(() => setTimeout(() => { window.shown = performance.now(); window.waiting = false; }));
  }).observe(document, { childList: true, subtree: true, attributeFilter: ["aria-rowcount", "aria-rowindex"] });
`;

async function report(page: Page, title: string, act: (repeat: number) => Promise<unknown>) {
  const times: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    await act(repeat);
    await page.waitForFunction("window.shown");
    times.push(Math.round(await page.evaluate<number>("window.shown - window.asked")));
  }
  times.sort((a, b) => a - b);
  console.log(`${title}: median ${times[repeats >> 1] ?? NaN} ms, slowest ${times.at(-1) ?? NaN} ms`);
}

const folder = mkdtempSync(join(tmpdir(), "podium-runs-"));
execFileSync("go", ["run", "./bench/runs", folder], { cwd: join(import.meta.dirname, "../.."), stdio: "inherit" });
const podium = await startPodium(folder);
rmSync(folder, { recursive: true });
const browser = await launchChromium();
try {
  const page = await browser.newPage({ baseURL: podium.url, viewport: { width: 1440, height: 900 } });
  await page.addInitScript(watchTable);
  await report(page, "open", () => page.goto(address));
  for (const header of ["Time", "Fingerprint", "learning_rate"]) {
    await report(page, `sort by ${header}`, () => page.locator("th button", { hasText: header }).click());
  }
  const filters = { comparison: ["depth>=4", "depth>=5"], word: ["depth", "sweep-1"], tag: ["tag:sweep-3", "-tag:sweep-3"] };
  for (const [kind, queries] of Object.entries(filters)) {
    await report(page, `filter by ${kind}`, (repeat) => page.locator("input[type=search]").fill(queries[repeat % 2] ?? ""));
  }
} finally {
  await browser.close();
  await podium.stop();
}
