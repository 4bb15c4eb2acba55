import { expect, test } from "vitest";
import { openDashboard } from "./dashboard";

const script = "<script>localStorage.setItem('ran', 'yes')</script>";

test("a logged run opens from the client's link, shows what was logged, and comes back from the trash", async () => {
  const { podium, page, button, link, main } = await openDashboard();
  const call = (path: string, body: object) =>
    fetch(`${podium.url}/api/2.0/mlflow/${path}`, { method: "POST", body: JSON.stringify(body) });

  const created = await call("runs/create", { experiment_id: "0", run_name: "<b>net</b>" });
  const { run_id: id } = ((await created.json()) as { run: { info: { run_id: string } } }).run.info;
  const metrics = [0.9, 0.125, 0.375].map((value, step) => ({ key: "val_loss", value, step }));
  await call("runs/log-batch", { run_id: id, metrics });
  const artifacts = {
    "plot.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30">${script}</svg>`,
    "report.html": script,
    "oof.csv": "id,p\n",
  };
  const folder = `${podium.url}/api/2.0/mlflow-artifacts/artifacts/1/${id}/artifacts`;
  for (const [name, body] of Object.entries(artifacts)) await fetch(`${folder}/${name}`, { method: "PUT", body });

  await page.goto(`/#/experiments/1/runs/${id}`);
  await main().toMatch(/#1 <b>net<\/b>[^]*wait for the competition's data[^]*3 points/);
  await link("Artifacts").click();
  await button("plot.svg").click();
  await expect
    .poll(() => page.getByAltText("plot.svg").evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBe(40);
  await button("report.html").click();
  await main().toContain(script);
  for (const name of ["report.html", "plot.svg"]) {
    await Promise.all([
      page.waitForEvent("download"),
      page.evaluate((url) => location.assign(url), `${folder}/${name}`),
    ]);
  }
  expect(await page.evaluate(() => localStorage.getItem("ran"))).toBeNull();

  await button("Mark as finished").click();
  await button("Delete").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await main().toContain("No runs yet");
  await button("Undo").click();
  await main().toContain("0.375");
  await page.getByLabel("Logged metrics").selectOption("best");
  await main().toMatch(/val_loss \(lowest\)[^]*0\.125/);

  await call("runs/delete", { run_id: id });
  await link("Trash").click();
  await main().toMatch(/#1 <b>net<\/b>\s+Run\s+Default/);
  await button("Empty the trash").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await main().toContain("The trash is empty");
});
