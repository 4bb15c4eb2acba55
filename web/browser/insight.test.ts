import { expect, test } from "vitest";
import { csv, customer, markupColumn } from "./competition";
import { openDashboard } from "./dashboard";

const rows = Array.from({ length: 1200 }, (_, row) => row);
const featureNames = ["usage", "tenure", markupColumn];
const [usage, ...others] = customer(8).features;

/** Test holds a copy of train's row 7, and row 8 with a little more usage. */
const tables = [
  csv("train.csv", [
    ["id", ...featureNames, "churned"],
    ...rows.map((row) => [row, ...customer(row).features, customer(row).churned]),
  ]),
  csv("test.csv", [
    ["id", ...featureNames],
    ["copy", ...customer(7).features],
    ["near", Number(usage) + 0.001, ...others],
    ...rows.slice(0, 40).map((row) => [`new${row}`, ...customer(5000 + row).features]),
  ]),
];

/** Predicts well, but backwards for one plan. */
function predictions(sharpness: number, failsOn?: string) {
  const chance = (row: number) => {
    const { usage, features } = customer(row);
    return 1 / (1 + Math.exp((features.includes(failsOn) ? -sharpness : sharpness) * (usage - 45)));
  };
  return csv("oof.csv", [["id", "p"], ...rows.map((row) => [row, chance(row)])]);
}

test("slices, clusters, maps and duplicates are found and shown", async () => {
  const { podium, page, link } = await openDashboard();
  const card = (name: string) => expect.poll(() => page.getByRole("region", { name, exact: true }).innerText());
  async function post(path: string, parts: [string, ReturnType<typeof csv>][]) {
    const body = new FormData();
    for (const [field, { name, buffer }] of parts) body.append(field, new Blob([buffer]), name);
    const response = await fetch(`${podium.url}/api/v1${path}`, { method: "POST", body });
    expect(response.status, await response.text()).toBe(201);
  }

  await post(
    "/competitions",
    tables.map((table) => ["files", table]),
  );
  for (const oof of [predictions(0.1, "pro"), predictions(0.2), predictions(0.25)]) {
    await post("/competitions/1/predictions", [["oof", oof]]);
  }

  await page.goto("/competitions/1/runs/1");
  await link("Errors").click();
  await card("Where this model fails").toMatch(/<b>plan<\/b> = pro[^]*cpu[^]*Compute/);
  await page.getByLabel("Device", { exact: true }).selectOption("cpu");
  await page.getByLabel("Clusters").selectOption("4");
  await expect.poll(() => page.getByRole("region", { name: "Error by cluster" }).getByRole("row").count()).toBe(5);
  await card("Error by cluster").toMatch(/usage [≤>] \d/);

  await page.goto("/competitions/1/compare?runs=1,2");
  await card("Where each one wins").toMatch(/Where #2 beats #1[^]*= pro[^]*Where #1 beats #2/);

  await link("Map").click();
  const twin = page.getByRole("img", { name: "Map of runs" }).locator("circle").last();
  const { x, y } = (await twin.boundingBox()) ?? { x: NaN, y: NaN };
  await page.mouse.move(x - 20, y - 100);
  await page.mouse.down();
  await page.mouse.move(x + 100, y - 100);
  await page.mouse.move(x + 100, y + 100);
  await page.mouse.move(x - 100, y + 100);
  await page.mouse.move(x - 100, y - 100);
  await page.mouse.up();
  await link("Blend 2 runs").click();
  await page.waitForURL("**/blend?runs=2,3");

  await link("Map").click();
  await link("Rows").click();
  await page.getByLabel("Sample").selectOption("500");
  await page.getByLabel("Colour").selectOption("1");
  await card("Which rows are alike").toMatch(/500 rows[^]*Each row's log loss/);
  await page.getByRole("img", { name: "Map of rows" }).locator("circle").first().hover({ force: true });
  await expect.poll(() => page.getByRole("tooltip").innerText()).toMatch(/of (train|test)[^]*usage \d/);

  await link("Duplicates").click();
  await card("Exact duplicates").toMatch(/copy\s+7\s/);
  await card("Near-duplicates").toMatch(/near\s+8\s[^]*usage/);
});
