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

/** Keeps a promise of the milliseconds from the navigation, or the last input, until a changed table is painted. */
const watchTable = `{
  let done;
  const begin = (start) => (window.taken = new Promise((resolve) => (done = () => resolve(performance.now() - start))));
  begin(0);
  for (const type of ["click", "input"]) addEventListener(type, (event) => begin(event.timeStamp), true);
  new MutationObserver((changes) => {
    const changed = changes.some(({ target }) => target.closest?.("table") || target.querySelector("table"));
    const finish = done;
    if (changed && document.querySelector("tr[aria-rowindex]")) requestAnimationFrame(() => setTimeout(finish));
  }).observe(document, { childList: true, subtree: true, attributeFilter: ["aria-rowcount", "aria-rowindex"] });
}`;

function summary(times: number[]): string {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return `median ${sorted[repeats >> 1] ?? NaN} ms, slowest ${sorted.at(-1) ?? NaN} ms`;
}

/** Beside wall time it prints the CPU time of the page's thread, which other work on the machine sways less. */
async function report(page: Page, title: string, act: (repeat: number) => Promise<unknown>) {
  const [wall, cpu]: [number[], number[]] = [[], []];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    await act(repeat);
    wall.push(await page.evaluate<number>("window.taken"));
    const { metrics } = await session.send("Performance.getMetrics");
    cpu.push(1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN));
    await session.detach();
  }
  console.log(`${title}: ${summary(wall)}; the page's CPU time: ${summary(cpu)}`);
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
  const filters = {
    comparison: ["depth>=4", "depth>=5"],
    word: ["depth", "sweep-1"],
    tag: ["tag:sweep-3", "-tag:sweep-3"],
  };
  for (const [kind, queries] of Object.entries(filters)) {
    await report(page, `filter by ${kind}`, (repeat) =>
      page.locator("input[type=search]").fill(queries[repeat % 2] ?? ""),
    );
  }
} finally {
  await browser.close();
  await podium.stop();
}
