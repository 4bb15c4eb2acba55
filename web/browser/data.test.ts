import { expect, test } from "vitest";
import { csv, customer } from "./competition";
import { openDashboard } from "./dashboard";

const rowsFrom = (first: number, count: number, cells: (row: number) => unknown[]) =>
  Array.from({ length: count }, (_, index) => cells(first + index));
const usage = (row: number) => customer(row).usage.toFixed(2);

const files = [
  csv("train.csv", [["id", "shop", "id_01"], ...rowsFrom(0, 200, (row) => [row, `s${row % 4}`, usage(row)])]),
  csv("test.csv", [["id", "shop", "id-01"], ...rowsFrom(200, 50, (row) => [row, `s${row % 5}`, row])]),
  csv("train_labels.csv", [["id", "churned", "moved"], ...rowsFrom(0, 200, (row) => [row, row % 2, row % 3 && 1])]),
  csv("sample_submission.csv", [["id", "churned", "moved"], ...rowsFrom(200, 50, (row) => [row, 0.5, 0.5])]),
  csv("payments.csv", [["id", "amount"], ...rowsFrom(0, 750, (row) => [row % 250, usage(row)])]),
  csv("towns.csv", [["people", "outlet"], ...rowsFrom(0, 5, (row) => [1000 * row + 0.5, `s${row}`])]),
];

test("files that come after their competition are joined, and corrected on the Data page", async () => {
  const { page, button } = await openDashboard({ height: 1700 });
  const roleOf = (file: string) => expect.poll(() => page.getByLabel(`Role of ${file}`).inputValue());
  const rowOf = (text: string) =>
    expect.poll(() => page.getByRole("row").filter({ hasText: text }).first().innerText());

  await page.goto("/");
  await page.getByLabel("Name").fill("Shops");
  await button("Create competition").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button("Add files").click()]);
  await chooser.setFiles(files);
  await roleOf("train_labels.csv").toBe("labels");
  await roleOf("payments.csv").toBe("history");
  await roleOf("towns.csv").toBe("unused");
  await rowOf("shop").toContain("20%");

  await button("Match the names").click();
  await rowOf("id_01").toContain("1.00");

  await button("Choose how towns.csv joins").click();
  await page.getByLabel("Column of train").selectOption("shop");
  await page.getByLabel("equals the file's").selectOption("outlet");
  await button("Join").click();
  await roleOf("towns.csv").toBe("lookup");
  await rowOf("Version 3").toContain("In use");

  await page.getByLabel("Metric").selectOption("Own formula…");
  await page.getByLabel("Formula").fill("maximize mean(y * p)");
  await button("Use it").click();
  await page.getByText("Higher is better; averaged over the targets").waitFor();
});
