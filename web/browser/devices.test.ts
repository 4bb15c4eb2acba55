import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Lab } from "../src/api/lab";
import { openDashboard } from "./dashboard";

test("one click measures the devices, and the plots mark where a GPU wins", async () => {
  const cache = mkdtempSync(join(tmpdir(), "podium-cache-"));
  onTestFinished(() => rmSync(cache, { recursive: true }));
  vi.stubEnv("XDG_CACHE_HOME", cache);
  const { page } = await openDashboard();

  await page.goto("/devices");
  await page.getByText("No measurements yet").waitFor();
  await page.getByText("Cores", { exact: true }).waitFor();
  await page.getByRole("button", { name: "Measure devices" }).click();
  const saxpy = page.getByRole("region", { name: "SAXPY" });
  await saxpy.getByText("Figures").click({ timeout: 100_000 });
  expect(await saxpy.getByRole("row").last().innerText()).toMatch(/^10,000,000\s+[\d.]+ [µm]?s/);

  // This machine need not have a GPU, so the page is shown a copy of the CPU's figures as one.
  const lab = (await (await page.request.get("/api/v1/lab")).json()) as Lab;
  const copies = structuredClone(lab.reports.slice(0, 1));
  for (const { device, series } of copies) {
    device.id = "gpu:7";
    for (const point of series.flatMap(({ points }) => points)) point.with_transfer *= 3;
  }
  const crossovers = [{ device: "gpu:7", series: "saxpy", size: 5000, with_transfer: 0 }];
  await page.route("**/api/v1/lab", (route) =>
    route.fulfill({ json: { ...lab, reports: [...lab.reports, ...copies], crossovers } }),
  );
  await page.reload();
  await saxpy.getByText("gpu:7 wins from 5,000 elements, and with transfer at none of these sizes.").waitFor();
  await saxpy.getByRole("listitem").getByText("gpu:7 with transfer").waitFor();
  expect(await saxpy.locator("svg polygon").count()).toBe(1);
});
