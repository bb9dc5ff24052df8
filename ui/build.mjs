// Builds the page into assets/page, then runs each built-in app's view/build.mjs.
import { existsSync, readdirSync } from "node:fs";

for (const app of existsSync("apps") ? readdirSync("apps") : []) {
  if (existsSync(`apps/${app}/view/build.mjs`)) await import(`../apps/${app}/view/build.mjs`);
}
