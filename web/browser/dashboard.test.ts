import { readFile } from "node:fs/promises";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { launchChromium } from "./chromium";
import { customer, files, markupColumn, testIds, trainRows } from "./competition";
import { startPodium, type Podium } from "./podium";

let podium: Podium;
let browser: Browser;
let page: Page;
let complaints: string[];

beforeAll(async () => {
  podium = await startPodium();
  browser = await launchChromium();
});

afterAll(async () => {
  await podium.stop();
  await browser.close();
});

beforeEach(async () => {
  complaints = [];
  page = await browser.newPage({ baseURL: podium.url, viewport: { width: 1440, height: 900 } });
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error") complaints.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== podium.url) complaints.push(`request to ${request.url()}`);
  });
});

afterEach(async () => {
  await page.close();
  expect(complaints).toEqual([]);
});

const button = (name: string) => page.getByRole("button", { name, exact: true });
const link = (name: string) => page.getByRole("link", { name, exact: true });
const region = (name: string) => page.getByRole("region", { name, exact: true });
const field = (name: string) => page.getByRole("textbox", { name });
const textOf = (locator: Locator) => expect.poll(() => locator.innerText());

async function cellsUnder(header: string, within = page.getByRole("main")): Promise<string[]> {
  const position = (await within.getByRole("columnheader").allInnerTexts()).findIndex((text) => text.trim() === header);
  return within.locator(`tbody tr > :nth-child(${position + 1})`).allInnerTexts();
}

async function upload(name: string) {
  await page.goto("/new");
  await page.getByLabel("Drop train").setInputFiles(files);
  await field("Name").fill(name);
  await button("Create competition").click();
  await page.getByRole("heading", { name: "Data" }).waitFor();
}

/** Expects the one refusal that a test provokes, which Chromium also reports on the console. */
async function expectRefusal(cause: string) {
  await textOf(page.getByRole("alert")).toContain(cause);
  expect(complaints.splice(0)).toEqual([expect.stringMatching(/status of 4\d\d/)]);
}

test("a first visit is one click from the sample's results", async () => {
  await page.goto("/");
  await button("Try a sample competition").click();
  await textOf(region("Best runs")).toMatch(/\d\.\d+ ± \d\.\d+/);
});

test("upload, train a grid, compare and download", async () => {
  await upload("Churn");
  expect(await page.title()).toBe("Data · Podium");
  expect(await page.getByLabel("Target").inputValue()).toBe("churned");
  expect(await page.getByLabel("Id column").inputValue()).toBe("id");
  expect(await page.getByLabel("Task").inputValue()).toBe("binary");
  expect(await page.getByLabel(`Kind of ${markupColumn}`).inputValue()).toBe("categorical");
  expect(await cellsUnder("Column", region("6 columns"))).toContain(markupColumn);
  await page.getByLabel("Metric").selectOption("auc");
  await page.getByText("Higher is better").waitFor();
  expect(await page.getByRole("main").innerText()).toContain(`${trainRows} training rows`);
  expect(await page.getByRole("note").innerText()).toContain("refunds");
  expect(await region("Submission").getByRole("columnheader").allInnerTexts()).toEqual(["id", "risk"]);

  await link("Set up a run").click();
  await field("iterations").fill("60");
  await field("border_count").fill("128, 8, 32");
  await button("Start 3 runs").click();
  await expect.poll(async () => (await cellsUnder("Fingerprint")).join(" ")).toMatch(/^([0-9a-f]{8} ?){3}$/);

  await button("border_count").click();
  await page.getByRole("searchbox").pressSequentially("border_count>8");
  await page.waitForURL((url) => url.searchParams.get("q") === "border_count>8");
  await page.reload();
  await expect.poll(() => cellsUnder("border_count")).toEqual(["32", "128"]);
  await page.getByRole("searchbox").clear();
  await expect.poll(() => cellsUnder("border_count")).toEqual(["8", "32", "128"]);

  await page.getByLabel("Select all").check();
  await link("Compare 3 runs").click();
  await textOf(page.getByRole("note")).toContain("differ in parameters");
  expect((await cellsUnder("border_count")).toSorted()).toEqual(["128", "32", "8"]);
  for (const chart of ["Score against border_count", "Time against border_count", "Validation curves"]) {
    await region(chart).locator("canvas").waitFor();
  }
  expect(await region("Time per device").getByText("cpu").count()).toBe(3);

  await region("Runs and their differences").getByRole("link").first().click();
  const [download] = await Promise.all([page.waitForEvent("download"), link("Download submission").click()]);
  const [header, ...rows] = (await readFile(await download.path(), "utf8"))
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  expect(header).toEqual(["id", "risk"]);
  expect(rows.map(([id]) => id)).toEqual(testIds);
  const right = rows.filter(([id, risk]) => Number(risk) > 0.5 === (customer(Number(id)).churned === "yes"));
  expect(right.length / rows.length).toBeGreaterThan(0.8);
});

test("pasted parameters, own folds and picked columns make a run, and its clone is the same model", async () => {
  await upload("Churn again");
  await link("Folds").click();
  await page.getByLabel("Kind", { exact: true }).selectOption("plain");
  await page.getByLabel("Number of folds").fill("3");
  await field("Name").fill("three");
  await button("Create scheme").click();
  await region("three").waitFor();

  await link("New run").click();
  await button("Paste parameters").click();
  await field("From CatBoost").fill("{'num_leafs': 7}");
  await button("Fill the form").click();
  await expectRefusal("num_leafs");
  await field("From CatBoost").fill("LGBMClassifier(n_estimators=40, num_leaves=7, max_bin=16)");
  await button("Fill the form").click();
  await expect.poll(() => field("max_leaves").inputValue()).toBe("7");
  await page.getByTitle("Choose columns").click();
  await page.getByLabel("Select tenure").check();
  await button("Done").click();
  await page.getByLabel("Folds", { exact: true }).selectOption("three");
  await button("Start 1 run").click();

  await link("Download submission").waitFor();
  expect(await region("Fold scores").getByRole("rowheader").allInnerTexts()).toEqual(["Fold 1", "Fold 2", "Fold 3"]);
  await link("Bins and borders").click();
  await expect.poll(() => cellsUnder("Feature")).toContain("usage");
  expect(await cellsUnder("Feature")).not.toContain("tenure");
  await button("usage").click();
  await textOf(region("usage")).toContain("16 bins");
  await expect.poll(async () => (await field("Borders").inputValue()).split("\n").length).toBe(15);
  await link("Explanations").click();
  await textOf(region("Gain importance").getByRole("listitem").first()).toContain("usage");
  await textOf(region("SHAP summary").getByRole("listitem").first()).toContain("usage");

  await link("Clone").click();
  await button("Start 1 run").click();
  await link("Download submission").waitFor();
  await link("Compare").click();
  await link("Compare the latest 2 runs").click();
  await textOf(page.getByRole("note")).toContain("Same model");

  await link("Runs").click();
  await page.getByLabel("Select all").check();
  await button("Delete").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await page.getByRole("heading", { name: "No runs yet" }).waitFor();
});

test("a refused value is named, and the form keeps what was typed", async () => {
  await upload("Churn once more");
  await link("New run").click();
  await field("border_count").fill("32, 70000");
  await button("Start 2 runs").click();
  await expectRefusal("border_count");
  expect(await field("border_count").inputValue()).toBe("32, 70000");
});

test("a sweep is charted, and autopilot writes a submission", async () => {
  await upload("Tuned");
  await link("Sweeps").click();
  await link("New sweep").click();
  await button("Remove subsample").click();
  await page.getByLabel("Add a parameter").selectOption("grow_policy");
  await field("Fixed parameters").fill("iterations=10");
  await page.getByLabel("Trials", { exact: true }).fill("6");
  await button("Start sweep").click();
  await page.getByText("Finished", { exact: true }).waitFor();
  expect(await region("Parallel coordinates").locator("polyline").count()).toBe(6);
  expect(await page.getByRole("img", { name: "grow_policy" }).locator("circle").count()).toBe(6);

  await link("Autopilot").click();
  await page.getByLabel("Minutes").fill("0.03");
  await button("Start autopilot").click();
  const [download] = await Promise.all([page.waitForEvent("download"), link("Download submission").click()]);
  const lines = (await readFile(await download.path(), "utf8")).trim().split("\n");
  expect(lines.map((line) => line.split(",")[0])).toEqual(["id", ...testIds]);
  expect(await cellsUnder("Tries")).toContain("a quick run");
});
