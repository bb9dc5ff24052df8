// Builds the board into dist/, where the server joins the parts into one document.
// Third-party code is a script of its own, which the board's script sees as the global `vendor`.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const view = "apps/chess-game/view";
const common = { bundle: true, target: ["safari16", "chrome110"], charset: "utf8", outdir: `${view}/dist` };

const useVendor = {
  name: "use-vendor",
  setup(plugin) {
    plugin.onResolve({ filter: /^[^.]/ }, ({ kind }) =>
      kind === "entry-point" ? undefined : { path: "vendor", namespace: "global" },
    );
    plugin.onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "module.exports = vendor" }));
  },
};

const { metafile } = await build({
  ...common,
  entryPoints: [`${view}/vendor.ts`],
  globalName: "vendor",
  minify: true,
  legalComments: "none",
  metafile: true,
});
await build({
  ...common,
  entryPoints: [
    { in: `${view}/main.tsx`, out: "board" },
    { in: `${view}/board.css`, out: "board" },
  ],
  plugins: [useVendor],
});
copyFileSync(`${view}/index.html`, `${view}/dist/index.html`);

const packages = Object.keys(metafile.inputs).flatMap(
  (file) => file.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const notices = [...new Set(packages)].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const text = readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim();
  return `== ${folder.replace("node_modules/", "")}\n\n${text}\n`;
});
writeFileSync(`${view}/dist/licences.txt`, notices.join("\n"));
