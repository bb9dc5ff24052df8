// Bundles Preact as the runtime that generated sites are compiled against, so
// that building one needs no Node.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

await build({
  stdin: {
    contents: `
      export * from "preact/compat";
      export { default } from "preact/compat";
      export { createRoot } from "preact/compat/client";
      export { jsx, jsxs } from "preact/compat/jsx-runtime";`,
    resolveDir: ".",
  },
  outfile: "apps/studio/internal/site/runtime/preact.js",
  bundle: true,
  format: "esm",
  minify: true,
  banner: { js: `/*! Preact\n${readFileSync("node_modules/preact/LICENSE", "utf8").trim()}\n*/` },
});
