// Builds the page into assets/page, then runs each built-in app's view/build.mjs.
// Third-party code goes into bundles of its own, which change only when a dependency does.
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

const outdir = "assets/page";
// Plain scripts, and not modules, which WebKit parses twice. In ASCII, which it parses faster.
const common = { bundle: true, format: "iife", target: ["safari16", "chrome110"], minify: true };

/** What stands in for each import, among the globals that the scripts of ui/vendor define. */
const globals = {
  adaptivecards: "adaptivecards",
  dompurify: "libraries.DOMPurify",
  "markdown-it": "libraries.MarkdownIt",
  preact: "libraries",
  "preact/hooks": "libraries",
  "preact/jsx-runtime": "libraries",
  "../../vendor/libraries": "libraries",
};

const useBundles = {
  name: "use-bundles",
  setup(plugin) {
    plugin.onResolve({ filter: /\/app-bridge$/ }, () => ({ path: "./vendor/app-bridge.js", external: true }));
    plugin.onResolve({ filter: /./ }, ({ path }) =>
      path in globals ? { path: globals[path], namespace: "global" } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: "global" }, ({ path }) => ({
      contents: `module.exports = ${path}`,
    }));
  },
};

/** The cards' renderer is the window's own, and differs on a phone only in how it reaches the Go side. */
const usePhonesTransport = {
  name: "use-phones-transport",
  setup(plugin) {
    plugin.onResolve({ filter: /\/transport$/ }, () => ({ path: resolve("ui/phone/transport.ts") }));
  },
};

/** The licence of every package that went into the bundles. */
function licences(inputs) {
  const packages = inputs.flatMap((file) => file.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  return [...new Set(packages)].sort().map((dir) => {
    const { name, version, license } = JSON.parse(readFileSync(`${dir}/package.json`, "utf8"));
    const file = readdirSync(dir).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? readFileSync(`${dir}/${file}`, "utf8").replaceAll("\r", "") : "";
    return `== ${name} ${version} (${license})\n\n${text.trim()}\n`;
  });
}

/** Builds one file of ui/vendor, and returns the files that went into it. */
async function buildVendor(file, options = {}) {
  const { metafile } = await build({
    ...common,
    entryPoints: [`ui/vendor/${file}`],
    outdir: `${outdir}/vendor`,
    legalComments: "none",
    metafile: true,
    ...options,
  });
  return Object.keys(metafile.inputs);
}

rmSync(outdir, { recursive: true, force: true });
const inputs = await Promise.all([
  buildVendor("adaptivecards.ts", { globalName: "adaptivecards" }),
  buildVendor("libraries.ts", { globalName: "libraries" }),
  buildVendor("app-bridge.ts", { format: "esm" }), // imported when a panel first opens
  buildVendor("styles.css", { loader: { ".woff2": "file" }, assetNames: "[name]" }),
]);
writeFileSync(`${outdir}/vendor/licences.txt`, licences(inputs.flat()).join("\n"));

await build({
  ...common,
  entryPoints: [
    { in: "ui/src/main.tsx", out: "page" },
    { in: "ui/styles/index.css", out: "page" },
  ],
  outdir,
  plugins: [useBundles],
});
await build({
  ...common,
  entryPoints: [
    { in: "ui/phone/main.tsx", out: "phone" },
    { in: "ui/phone/phone.css", out: "phone" },
  ],
  outdir,
  plugins: [useBundles, usePhonesTransport],
});
copyFileSync("ui/phone/phone.html", `${outdir}/phone.html`);
copyFileSync("ui/index.html", `${outdir}/index.html`);
copyFileSync("assets/icons/app.svg", `${outdir}/icon.svg`);

for (const app of readdirSync("apps")) {
  if (existsSync(`apps/${app}/view/build.mjs`)) await import(`../apps/${app}/view/build.mjs`);
}
