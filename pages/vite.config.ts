import { globSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";

export default defineConfig({
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  build: {
    // The content security policy allows no data: fonts or scripts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      input: globSync(join(import.meta.dirname, "*.html")),
      output: {
        codeSplitting: {
          groups: [
            // The intro scene fetches three.js as two parallel chunks, each under Vite's size warning.
            { name: "three-core", test: /three\.core\.js$/ },
            // Every page needs all of Preact, which would otherwise be cut into three files.
            { name: "preact", test: /node_modules\/@?preact\// },
            // Modules shared with lazy chunks would otherwise become many small files, which compress badly.
            {
              name: "shared",
              tags: ["$initial"],
              minShareCount: 2,
              test: /src\/(ui|client|generated)\/.*\.tsx?$/,
            },
          ],
        },
      },
    },
  },
});
