// Compiles the *.test.ts files of the page and of the apps' views, and runs them with node:test.
// Arguments keep only the files whose path contains one of them.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { build } from "esbuild";

const wanted = process.argv.slice(2);
const entryPoints = ["ui", "apps"]
  .flatMap((root) => readdirSync(root, { recursive: true }).map((file) => `${root}/${file}`))
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => wanted.length === 0 || wanted.some((word) => file.includes(word)));

const { metafile } = await build({
  entryPoints,
  outdir: "node_modules/.cache/tests",
  outbase: ".",
  outExtension: { ".js": ".mjs" },
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  sourcemap: "inline",
  metafile: true,
});

const flags = ["--enable-source-maps", "--test", "--test-reporter=spec"];
const run = spawnSync(process.execPath, [...flags, ...Object.keys(metafile.outputs)], { stdio: "inherit" });
process.exit(run.status ?? 1);
