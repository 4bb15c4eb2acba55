import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // The Content-Security-Policy allows no data: fonts, so nothing is inlined.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 700 },
  server: { proxy: { "/api": process.env.PODIUM_SERVER ?? "http://127.0.0.1:8417" } },
  test: { testTimeout: 60_000, hookTimeout: 300_000, expect: { poll: { timeout: 30_000 } } },
});
