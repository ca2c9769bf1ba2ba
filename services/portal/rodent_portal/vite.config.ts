import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const gateway = process.env.RODENT_URL ?? "http://127.0.0.1:8000";

export default defineConfig({
  plugins: [react()],
  resolve: { alias: { "@": `${import.meta.dirname}/src` } },
  // The gateway puts a new nonce in this one's place for each page that it serves.
  html: { cspNonce: "RODENT_NONCE" },
  build: {
    // For an older target, `light-dark()` is rewritten in a way that ignores the chosen theme.
    cssTarget: ["chrome123", "firefox135", "safari18.4"],
    // The content security policy allows no `data:` fonts.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
  },
  server: { proxy: { "/api": { target: gateway, ws: true } } },
});
