import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { csv, customer, files, testIds } from "./competition";
import { openDashboard } from "./dashboard";

const textOf = (locator: Locator) => expect.poll(() => locator.innerText());

const churned = (id: string) => customer(Number(id)).churned;
const solution = csv("answers.csv", [
  ["id", "churned", "Usage"],
  ...testIds.map((id, row) => [id, churned(id), row < 20 ? "Public" : "Private"]),
]);
/** Gives the right class a probability of 0.8 in public rows, and of 0.6 in private ones. */
const byHand = testIds.map((id, row) => [id, 0.5 + (churned(id) === "yes" ? 1 : -1) * (row < 20 ? 0.3 : 0.1)]);
const [publicLoss, privateLoss] = [(-Math.log(0.8)).toFixed(5), (-Math.log(0.6)).toFixed(5)];

test("a competition goes from runs to final picks", async () => {
  const { page, button } = await openDashboard();
  const tab = (name: string) =>
    page.getByRole("navigation", { name: "Submissions" }).getByRole("link", { name }).click();
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const row = (text: string) => page.getByRole("row").filter({ hasText: text });
  async function choose(opener: Locator, file: ReturnType<typeof csv>) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), opener.click()]);
    await chooser.setFiles(file);
  }

  const multipart = new FormData();
  for (const { name, buffer } of files) multipart.append("files", new Blob([buffer]), name);
  await page.request.post("/api/v1/competitions", { multipart });
  const data = { params: { iterations: [1, 15, 30], learning_rate: 0.2, depth: 3 }, devices: ["cpu"] };
  await page.request.post("/api/v1/competitions/1/runs", { data });
  for (const run of [1, 2, 3]) await page.request.get(`/api/v1/runs/${run}?wait=60`);

  await page.goto("/competitions/1/runs/1");
  await button("Add to submissions").click();
  await button("From a run").click();
  await page.getByLabel("Run", { exact: true }).selectOption("2");
  await button("Make submission").click();
  await button("Edit #2").click();
  await page.getByLabel("Public score").fill("0.4321");
  await button("Save").click();
  await textOf(row("run-2-")).toContain("0.43210");

  const sent = [
    ["fileName", "date", "description", "status", "publicScore", "privateScore"],
    ["run-3-submission.csv", "2026-09-07 09:06:04", "<b>long</b>", "SubmissionStatus.COMPLETE", 0.25, ""],
  ];
  await choose(button("Import Kaggle scores"), csv("sent.csv", sent));
  await textOf(row("run-3-")).toContain("<b>long</b>");
  await choose(button("Upload submissions"), csv("hand.csv", [["id", "risk"], ...byHand.slice(1)]));
  await textOf(page.getByRole("alert")).toContain(`lacks ids that the sample submission has: "${testIds[0]}"`);
  await choose(button("Upload submissions"), csv("hand.csv", [["id", "risk"], ...byHand]));
  await row("hand.csv").waitFor();

  await tab("Leaderboard");
  await choose(region("Solution").getByRole("button"), solution);
  await textOf(region("Solution")).toContain("20 public and 30 private rows");
  const teams = Array.from({ length: 20 }, (_, team) => [`team ${team}`, (team + 2) / 10]);
  await choose(region("Public leaderboard").getByRole("button"), csv("board.csv", [["TeamName", "Score"], ...teams]));
  await textOf(region("Public leaderboard")).toContain("20 teams");
  await textOf(region("CV against public score")).toContain("Rank correlation 1.00");

  await tab("All");
  await textOf(row("hand.csv")).toMatch(new RegExp(`2 gold\\s+${publicLoss}\\s+hidden`));
  await button("Show private scores").click();
  await textOf(row("hand.csv")).toContain(privateLoss);

  await tab("Differences");
  await textOf(region("Is the gain real?").getByRole("row").last()).toContain("Better");
  await tab("Train against test");
  await textOf(region("What tells them apart")).toContain("usage");
  await tab("Shake-up");
  await button("Mark as final").click();
  await button("Marked as final").waitFor();
  await tab("All");
  await row("hand.csv").waitFor();
  const picked = await Promise.all([1, 2, 3, 4].map((id) => page.getByLabel(`Final pick #${id}`).isChecked()));
  expect(picked).toEqual([false, true, true, false]);
});
