import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "./chromium";
import { startPodium } from "./podium";

test("a server with a token is opened by signing in, and closed by signing out", async () => {
  const podium = await startPodium(undefined, ["--require-token"]);
  onTestFinished(podium.stop);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ baseURL: podium.url });
  const title = () => expect.poll(() => page.title());
  async function signIn(token: string) {
    await page.getByLabel("Token").fill(token);
    await page.getByRole("button", { name: "Sign in" }).click();
  }

  await page.goto("/devices");
  await signIn("a wrong tokén");
  expect(await page.getByRole("alert").innerText()).toBe("That is not this server's token.");

  const token = readFileSync(join(podium.data, "token"), "utf8").trim();
  await signIn(` ${token} `);
  await title().toBe("Devices · Podium");
  const kept = [page.url(), await page.content(), JSON.stringify(await page.context().storageState())];
  expect(kept.join()).not.toContain(token);

  await page.getByRole("button", { name: "Sign out" }).click();
  await title().toBe("Sign in · Podium");
});
