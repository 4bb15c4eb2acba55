import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // The Content-Security-Policy allows no data: fonts, so nothing is inlined.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 700, license: { fileName: "licenses.txt" } },
  server: { proxy: { "/api": process.env.PODIUM_SERVER ?? "http://127.0.0.1:8417" } },
  // Long enough for the browser tests, which build and train, on a busy machine.
  test: { testTimeout: 180_000, hookTimeout: 300_000, expect: { poll: { timeout: 30_000 } } },
});
