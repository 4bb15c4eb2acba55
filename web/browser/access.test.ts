import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDashboard } from "./dashboard";

test("a server with a token is opened by signing in, and closed by signing out", async () => {
  const { podium, page } = await openDashboard({ flags: ["--require-token"] });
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
