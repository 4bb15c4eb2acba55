import { test } from "vitest";
import { files } from "./competition";
import { openDashboard } from "./dashboard";

test("the form trains neighbours, and then trees that learn from them", async () => {
  const { podium, page, button, main } = await openDashboard();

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
});
