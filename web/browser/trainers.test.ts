import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "./chromium";
import { files } from "./competition";
import { startPodium } from "./podium";

test("the form trains neighbours, and then trees that learn from them", async () => {
  const podium = await startPodium();
  onTestFinished(podium.stop);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ baseURL: podium.url, viewport: { width: 1440, height: 900 } });
  const crashes: string[] = [];
  page.on("pageerror", (error) => crashes.push(error.message));
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const main = () => expect.poll(() => page.getByRole("main").innerText());

  const form = new FormData();
  for (const { name, buffer } of files) form.append("files", new Blob([buffer]), name);
  await fetch(`${podium.url}/api/v1/competitions`, { method: "POST", body: form });

  await page.goto("/competitions/1/new-run");
  await page.getByLabel("depth", { exact: true }).fill("3");
  await main().not.toContain("knn_neighbors");
  await button("knn").click();
  await main().not.toContain("depth");
  await page.getByLabel("knn_neighbors").fill("9");
  await button("Start 1 run").click();
  await main().toMatch(/Finished[^]*Neighbours\s+9\b/i);
  await main().not.toContain("Learning curves");

  await page.goto("/competitions/1/new-run");
  await page.getByLabel("iterations", { exact: true }).fill("20");
  await page.getByLabel("Find a parameter").fill("feature_runs");
  await page.getByLabel("feature_runs").selectOption("1");
  await button("Remove run 1").waitFor();
  await button("Start 1 run").click();
  await page.getByRole("link", { name: "Bins and borders" }).click();
  await main().toContain("run_1");
  expect(crashes).toEqual([]);
});
