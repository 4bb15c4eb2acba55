import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export interface Podium {
  url: string;
  data: string;
  stop: () => Promise<void>;
}

function build(folder: string): string {
  const program = join(folder, "podium");
  execFileSync("go", ["build", "-o", program, "./cmd/podium"], {
    cwd: join(import.meta.dirname, "../.."),
    stdio: "inherit",
  });
  return program;
}

/** Serves a temporary data folder, empty or a copy of another, with the program in $PODIUM or a fresh build. */
export async function startPodium(copyOf?: string, flags: string[] = []): Promise<Podium> {
  const folder = mkdtempSync(join(tmpdir(), "podium-"));
  const data = join(folder, "data");
  if (copyOf) cpSync(copyOf, data, { recursive: true });
  const serve = ["serve", "--data", data, "--listen", "127.0.0.1:0", ...flags];
  const server = spawn(process.env.PODIUM ?? build(folder), serve, { stdio: ["ignore", "pipe", "inherit"] });
  await once(server, "spawn");
  const exited = once(server, "exit");

  async function stop() {
    server.kill();
    await exited;
    rmSync(folder, { recursive: true });
  }

  for await (const line of createInterface(server.stdout)) {
    const url = /http:\/\/[\d.:]+/.exec(line)?.[0];
    if (url) return { url, data, stop };
  }
  await stop();
  throw new Error("podium serve ended without printing its address");
}
