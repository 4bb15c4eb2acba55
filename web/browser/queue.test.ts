import { expect, test } from "vitest";
import { files } from "./competition";
import { openDashboard } from "./dashboard";

test("the queue is paused, reordered, cancelled and retried", async () => {
  const { podium, page } = await openDashboard();
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const card = (name: string) => expect.poll(() => page.getByRole("region", { name }).innerText());

  const form = new FormData();
  for (const { name, buffer } of files) form.append("files", new Blob([buffer]), name);
  await fetch(`${podium.url}/api/v1/competitions`, { method: "POST", body: form });
  await page.goto("/queue");
  await card("Workers").toMatch(/cpu@local[^]*Idle/);
  await press("Pause the queue");
  await page.getByText("Nothing is trained").waitFor();

  const params = { depth: [2, 3], iterations: 1_000_000, early_stopping_rounds: 0 };
  await page.request.post("/api/v1/competitions/1/runs", { data: { params, devices: ["cpu"] } });
  await card("Running and waiting").toMatch(/#1[^]*Paused[^]*#2/);
  await page.getByLabel("Priority of #2").selectOption("high");
  await card("Running and waiting").toMatch(/#2[^]*#1/);
  await press("Resume the queue");
  await card("Workers").toContain("Fold 1 of #2");

  await press("Pause #2");
  await card("Workers").toContain("Fold 1 of #1");
  await press("Cancel #1");
  await card("Lately failed or cancelled").toMatch(/#1[^]*Cancelled/);
  await press("Retry");
  await card("Running and waiting").toMatch(/#1[^]*Running[^]*#2[^]*Paused/);
});
