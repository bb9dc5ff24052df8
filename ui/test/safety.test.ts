// What a model or a server writes is only ever shown. The page's content policy would stop much of
// this too, but a breach of it fails these tests, so they see the page's own defences.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { card, ok, open, painted } from "./window";

const run = "window.top.ran=1";
const svg = `<svg width="40" height="40" onload="${run}"><script>${run}</script><image href="https://elsewhere.example/in-svg.png"/></svg>`;
const scripted = [
  `<script>${run}</script>`,
  `<img src=x onerror="${run}">`,
  `<a href="javascript:${run}">raw</a>`,
  `<iframe srcdoc="<script>${run}</script>"></iframe>`,
  `[script](javascript:${run}) [mixed](JaVaScRiPt&#58;${run}) [file](file:///notes.txt) [page](data:text/html,hi)`,
  "[drawing](data:image/svg+xml;base64,PHN2Zy8+)",
  `![x" onerror="${run}](https://elsewhere.example/a.png)`,
  svg,
  `Inline ${svg} too`,
  `\`\`\`svg\n${svg}\n\`\`\``,
].join("\n\n");

async function assertInert(page: Page, root: string) {
  const found = await page.locator(root).evaluate(async (box) => {
    for (const control of box.querySelectorAll<HTMLElement>("a, button, img")) control.click();
    const all = [...box.querySelectorAll("*")];
    return {
      active: all
        .filter((node) => node.matches("script, iframe, object, embed, svg:not(.icon)"))
        .map((node) => node.tagName),
      handlers: all.flatMap((node) => node.getAttributeNames().filter((name) => name.startsWith("on"))),
      links: all
        .flatMap((node) => node.getAttribute("href") || [])
        .filter((href) => !href.startsWith("https:")),
    };
  });
  await painted(page);
  assert.deepEqual(found, { active: [], handlers: [], links: [] });
  assert.equal(await page.evaluate("window.ran"), undefined);
}

test("script in Markdown, SVG or a link does nothing", async (t) => {
  const { page, host, outside } = await open(t, {
    events: [{ seq: 1, kind: "reply", text: scripted }],
    functions: { openLink: ok },
  });
  const widths = await page
    .locator("img.drawing")
    .evaluateAll((images: HTMLImageElement[]) =>
      Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth))),
    );
  assert.deepEqual(widths, [40, 40, 40], "the drawings still show");
  await assertInert(page, ".prose");
  await host.called("openLink");
  assert(host.calls("openLink").every(({ url }) => url.startsWith("https://elsewhere.example/")));
  assert.deepEqual(outside, []);
});

test("script in a card does nothing", async (t) => {
  const link = { type: "Action.OpenUrl", title: `<img src=x onerror="${run}">`, url: `javascript:${run}` };
  const global = card(
    [
      { type: "TextBlock", text: scripted },
      { type: "FactSet", facts: [{ title: scripted, value: scripted }] },
      { type: "RichTextBlock", inlines: [{ type: "TextRun", text: scripted, selectAction: link }] },
      { type: "Input.Toggle", id: "t", title: scripted, label: scripted },
      { type: "Image", url: `data:image/svg+xml,${svg}`, selectAction: link },
      { type: "Image", url: `javascript:${run}` },
      { type: "Badge", text: scripted },
    ],
    { actions: [link] },
  );
  const { page, host, outside } = await open(t, { state: { global }, functions: { openLink: ok } });
  await assertInert(page, ".card");
  await host.called("openLink");
  assert(host.calls("openLink").every(({ url }) => url.startsWith("https://elsewhere.example/")));
  assert.deepEqual(outside, []);
});

test("a remote image loads only from a host that the app allows", async (t) => {
  const [allowed, other] = ["https://covers.example", "https://elsewhere.example"];
  const global = card(
    [
      { type: "Image", url: `${allowed}/card.png` },
      { type: "Image", url: `${other}/card.png` },
      { type: "Image", url: `${allowed}.elsewhere.example/suffix.png` },
      { type: "Image", url: `${allowed}@elsewhere.example/user.png` },
      { type: "ImageSet", images: [{ url: `${other}/set.png` }] },
      {
        type: "Container",
        backgroundImage: { url: `data:image/png;x'),url('${other}/css.png` },
        items: [{ type: "TextBlock", text: "x" }],
      },
      {
        type: "Media",
        poster: `${other}/poster.png`,
        sources: [{ url: `${other}/film.mp4`, mimeType: "video/mp4" }],
      },
    ],
    {
      backgroundImage: `${other}/back.png`,
      actions: [{ type: "Action.Submit", title: "Go", iconUrl: `${other}/icon.png` }],
    },
  );
  const { page, outside } = await open(t, {
    app: { image_hosts: ["covers.example"] },
    state: { global },
    events: [{ seq: 1, kind: "reply", text: `![yes](${allowed}/reply.png) ![no](${other}/reply.png)` }],
  });
  await page.waitForFunction(() => [...document.images].every((image) => image.complete));
  await painted(page);
  assert.deepEqual(outside.sort(), [`${allowed}/card.png`, `${allowed}/reply.png`]);
});
