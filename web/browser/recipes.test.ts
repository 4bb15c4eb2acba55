import { expect, test } from "vitest";
import { customer, files, markupColumn } from "./competition";
import { openDashboard } from "./dashboard";

test("a recipe is written, previewed, saved and run, and the run's columns are ranked", async () => {
  const { podium, page, button, link, main } = await openDashboard();
  const editor = page.getByRole("textbox", { name: "Recipe" });

  const form = new FormData();
  for (const { name, buffer } of files) form.append("files", new Blob([buffer]), name);
  await fetch(`${podium.url}/api/v1/competitions`, { method: "POST", body: form });

  await page.goto("/competitions/1");
  await link("Recipes").click();
  await editor.fill("tens = floor(usage / 10) * 10\nrate = churned");
  await main().toContain("Line 2: churned is not known for the rows to predict");
  expect(await page.locator("mark").innerText()).toBe("churned");
  expect(await button("Run it").isDisabled()).toBe(true);

  await editor.fill("tens = floor(usage / 10) * 10\nrate = mean(target, by=");
  await button(`\`${markupColumn}\``).click();
  await editor.pressSequentially(")");
  const secondRow = page.getByRole("region", { name: "Preview" }).getByRole("row").nth(2);
  expect(await secondRow.getByRole("cell").first().innerText()).toBe(String(10 * Math.floor(customer(1).usage / 10)));
  await main().toMatch(/rate\s+in fold/);

  await page.getByLabel("Name", { exact: true }).fill("Ideas");
  await button("Save").click();
  await page.getByRole("heading", { name: "Ideas" }).waitFor();
  await page.reload();
  expect(await editor.inputValue()).toContain(`by=\`${markupColumn}\`)`);
  await button("Run it").click();
  await main().toMatch(/#1 Ideas\s+Finished/);

  await link("Columns").click();
  await button("Rank the columns").click();
  await page.getByLabel("Columns to keep").fill("2");
  await button("Run with the best 2").click();
  await main().toMatch(/#2 The best 2 columns of #1\s+Finished/);

  await button("Adjust").click();
  await page.getByLabel("Formula").fill("clip(p, 0.3, 0.7)");
  await button("Score it").click();
  await main().toContain("No gain over run #2");

  await page.goto("/competitions/1/recipes/search");
  await button("Search").click();
  await main().toMatch(/None of \d+ candidates was kept/);
});
