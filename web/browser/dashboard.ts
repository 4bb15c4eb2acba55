import { expect, onTestFinished } from "vitest";
import { launchChromium } from "./chromium";
import { startPodium } from "./podium";

/** Gives a test its own server and a page on it. The test fails if the page's script does. */
export async function openDashboard({ flags = [] as string[], height = 900 } = {}) {
  const podium = await startPodium(undefined, flags);
  onTestFinished(podium.stop);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ baseURL: podium.url, viewport: { width: 1440, height } });
  const crashes: string[] = [];
  page.on("pageerror", (error) => crashes.push(error.message));
  onTestFinished(() => expect(crashes).toEqual([]));
  return {
    podium,
    page,
    button: (name: string) => page.getByRole("button", { name, exact: true }),
    link: (name: string) => page.getByRole("link", { name, exact: true }),
    main: () => expect.poll(() => page.getByRole("main").innerText()),
  };
}
