import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { customer, files, testIds } from "./competition";
import { openDashboard } from "./dashboard";

const predictions = (name: string, ids: string[], sharpness: number) => {
  const lines = ids.map((id) => `${id},${1 / (1 + Math.exp(sharpness * (customer(Number(id)).usage - 45)))}\n`);
  return { name, mimeType: "text/csv", buffer: Buffer.from(`id,p\n${lines.join("")}`) };
};

test("runs from elsewhere are blended, marked, filtered and exported", async () => {
  const { podium, page, button, link, main } = await openDashboard();
  async function download(click: Promise<void>) {
    const [file] = await Promise.all([page.waitForEvent("download"), click]);
    return (await readFile(await file.path(), "utf8")).trimEnd().split("\n");
  }

  const form = new FormData();
  for (const { name, buffer } of files) form.append("files", new Blob([buffer]), name);
  await fetch(`${podium.url}/api/v1/competitions`, { method: "POST", body: form });

  await page.goto("/competitions/1/upload");
  const ids = (await download(link("Download folds").click())).slice(1).map((line) => line.split(",")[0] ?? "");
  async function upload(name: string, trainIds: string[], sharpness: number) {
    await page.getByLabel("Out-of-fold predictions").setInputFiles(predictions(name, trainIds, sharpness));
    await page.getByLabel("Test predictions").setInputFiles(predictions("test.csv", testIds, sharpness));
    await button("Add the run").click();
  }
  await upload("short.csv", ids.slice(1), 1);
  await main().toContain('short.csv lacks ids that train has: "0"');
  await upload("soft.csv", ids, 0.15);
  await main().toContain("#1 soft.csv");
  await link("Runs").click();
  await link("Upload a run").click();
  await upload("sharp.csv", ids, 2);
  await main().toContain("#2 sharp.csv");

  await link("Blend").click();
  await button("Blend 2 runs").click();
  await main().toMatch(/Better than its best run[^]*Weights[^]*soft\.csv/);
  expect(await download(link("Download submission").click())).toHaveLength(testIds.length + 1);
  await button("Edit").click();
  await page.getByLabel("Tags").fill("final <b>");
  await page.getByLabel("Note").fill("=SUM(A1)");
  await button("Save").click();
  await main().toMatch(/<b>[^]*=SUM\(A1\)/);

  await link("Runs").click();
  await button("Star run 3").click();
  await button("Starred").click();
  await button("Columns").click();
  await page.getByRole("group", { name: "Columns" }).getByRole("button", { name: "Bins" }).click();
  await button("Save filter").click();
  await page.getByLabel("Name", { exact: true }).fill("Picks");
  await button("Save").click();
  await button("Picks").waitFor();
  await page.goto("/competitions/1/runs");
  await main().toMatch(/3 of 3[^]*Bins/);
  await button("Picks").click();
  await main().toContain("1 of 3");
  await main().not.toContain("Bins");
  expect((await download(button("Export CSV").click())).slice(1)).toEqual([
    expect.stringMatching(/^3,Hill climbing of 2 runs,blend,.*,true,<b> final,'=SUM\(A1\),$/),
  ]);

  await page.goto("/competitions/1/compare?runs=1,3");
  await main().toMatch(/uploaded[^]*blend/);
  await fetch(`${podium.url}/api/v1/runs/1`, { method: "DELETE" });
  await page.goto("/competitions/1/runs/3/explain");
  await main().toContain("#1 soft.csv (deleted)");
});
