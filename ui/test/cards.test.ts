import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import type { Json } from "../src/protocol";
import { extraElements } from "./samples";
import { card, ok, open, painted } from "./window";

const samples = "../shared/data/cards";
const refresh = { action: { type: "Action.Execute", verb: "books/home" } };
const line = (text: string) => ({ type: "TextBlock", text });
const save = {
  type: "Action.Execute",
  verb: "books/add",
  title: "Save",
  style: "positive",
  data: { shelf: 2 },
};

test("every sample card renders", { skip: !existsSync(samples) && `${samples} is absent` }, async (t) => {
  const { page, host, outside } = await open(t, { functions: { readField: () => ({ error: "" }) } });
  const files = readdirSync(samples, { recursive: true, encoding: "utf8" }).filter((file) =>
    /^v.*\.json$/.test(file),
  );
  assert(files.length > 0);
  for (const file of files) {
    const body = JSON.parse(readFileSync(`${samples}/${file}`, "utf8").trimStart());
    host.set({ global: { id: file, slot: "global", body } });
    await page.locator(".card > .ac-adaptiveCard").waitFor();
    const drawn = await page
      .locator(".card :is(.ac-textBlock, .ac-textRun, .ac-input, img, button):visible")
      .count();
    assert(drawn > 0, `${file} drew nothing`);
    if (JSON.stringify(body.body ?? []).includes('"Table"'))
      assert(await page.getByRole("table").count(), `${file} lost its table`);
    host.set({ global: undefined });
    await page.locator(".card").waitFor({ state: "detached" });
  }
  assert.deepEqual(outside, []);
  t.diagnostic(`${files.length} cards`);
});

test("a press carries the action's data and the inputs, once they are valid", async (t) => {
  const global = card(
    [
      { type: "Input.Text", id: "title", label: "Title", isRequired: true },
      { type: "Input.Number", id: "pages", value: 0 },
    ],
    {
      actions: [
        save,
        { type: "Action.Submit", title: "Skip", data: "skip", associatedInputs: "none" },
        { type: "Action.Submit", title: "Ask", data: "ask" },
      ],
    },
  );
  const { page, host } = await open(t, { state: { global }, functions: { press: ok } });
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Fill this in").waitFor();
  await page.getByRole("button", { name: "Skip" }).click();
  assert.deepEqual(await host.called("press"), { card: global.id, title: "Skip", data: "skip", inputs: {} });

  await page.getByLabel("Title").fill("Emma");
  await page.keyboard.press("Enter");
  const inputs = { title: "Emma", pages: "0" };
  assert.deepEqual(await host.called("press", 2), {
    card: global.id,
    verb: "books/add",
    title: "Save",
    data: { shelf: 2 },
    inputs,
  });
  await page.getByRole("button", { name: "Ask" }).click();
  assert.deepEqual(await host.called("press", 3), { card: global.id, title: "Ask", data: "ask", inputs });
});

test("Enter in a form under tabs presses its button, and an empty number is sent empty", async (t) => {
  const tab = { type: "Action.Execute", title: "Shelf", verb: "books/home", role: "Tab", style: "positive" };
  const body = [
    { type: "ActionSet", actions: [tab] },
    { type: "Input.Number", id: "pages", label: "Pages" },
    { type: "Input.Number", id: "year", label: "Year" },
  ];
  const global = card(body, { actions: [save] });
  const { page, host } = await open(t, { state: { global }, functions: { press: ok } });
  await page.getByLabel("Pages").fill("12");
  await page.keyboard.press("Enter");
  assert.deepEqual(await host.called("press"), {
    card: global.id,
    verb: "books/add",
    title: "Save",
    data: { shelf: 2 },
    inputs: { pages: "12", year: "" },
  });
});

test("a tab asks before it leaves what was typed", async (t) => {
  const tab = {
    type: "Action.Execute",
    title: "Shelf",
    verb: "books/home",
    role: "Tab",
    associatedInputs: "none",
  };
  const global = card([
    { type: "ActionSet", actions: [tab] },
    { type: "Input.Text", id: "title", label: "Title" },
  ]);
  const { page, host } = await open(t, { state: { global }, functions: { press: ok } });
  await page.getByLabel("Title").fill("Emma");
  await page.getByRole("tab").click();
  await page.getByRole("button", { name: "Keep editing" }).click();
  assert.equal(await page.getByLabel("Title").inputValue(), "Emma");
  assert.deepEqual(host.calls("press"), []);

  await page.getByRole("tab").click();
  await page.getByRole("button", { name: "Discard changes" }).click();
  assert.equal((await host.called("press")).verb, "books/home");
  assert.equal((await host.called("keepEdits", 2)).edits, null);
});

test("a card of only actions has as much room above them as below", async (t) => {
  const { page } = await open(t, { state: { assist: { ...card([], { actions: [save] }), slot: "assist" } } });
  const button = await page.getByRole("button", { name: "Save" }).boundingBox();
  const box = await page.locator(".card").boundingBox();
  assert(box && button);
  assert.equal(Math.round(button.y - box.y), Math.round(box.y + box.height - button.y - button.height));
});

function form(status: string) {
  const more = {
    type: "Action.ShowCard",
    title: "More",
    card: { type: "AdaptiveCard", body: [{ type: "Input.Text", id: "note", label: "Note" }] },
  };
  const filler = Array.from({ length: 40 }, () => line("filler"));
  return card(
    [
      line(status),
      ...filler,
      { type: "Input.Toggle", id: "read", title: "Read" },
      { type: "Input.Text", id: "title", label: "Title" },
    ],
    {
      refresh,
      actions: [save, more],
    },
  );
}

test("a refreshed card keeps its scroll, focus, open sub-card and typed inputs", async (t) => {
  const { page, host } = await open(t, { state: { global: form("before") } });
  const scroll = () => page.locator(".card").evaluate((box) => box.scrollTop);
  await page.getByRole("checkbox").check();
  await page.getByRole("button", { name: "More" }).click();
  await page.getByLabel("Note").fill("god");
  await page.keyboard.press("ArrowLeft");
  const place = await scroll();
  assert(place > 0);

  host.set({ global: form("after") });
  await page.getByText("after").waitFor();
  assert.equal(await scroll(), place);
  await page.keyboard.type("o");
  assert.equal(await page.getByLabel("Note").inputValue(), "good");
  assert(await page.getByRole("checkbox").isChecked());

  host.set({ global: card([line("elsewhere"), ...Array.from({ length: 60 }, () => line("filler"))]) });
  await page.getByText("elsewhere").waitFor();
  assert.equal(await scroll(), 0);
});

test("sent inputs stay until a card answers the press", async (t) => {
  const { page, host } = await open(t, { state: { global: form("before") }, functions: { press: ok } });
  await page.getByLabel("Title").fill("Emma");
  await page.getByRole("button", { name: "Save" }).click();
  await host.called("press");
  host.set({ global: form("only a refresh") });
  await page.getByText("only a refresh").waitFor();
  assert.equal(await page.getByLabel("Title").inputValue(), "Emma");

  const answer = form("saved");
  host.log({ kind: "card", card: answer });
  host.set({ global: answer });
  await page.getByText("saved").waitFor();
  assert.equal(await page.getByLabel("Title").inputValue(), "");
});

test("a refresh in the middle of a click does not swallow it", async (t) => {
  const { page, host } = await open(t, { state: { global: form("before") }, functions: { press: ok } });
  await page.getByRole("button", { name: "Save" }).hover();
  await page.mouse.down();
  const latest = form("after");
  host.set({ global: latest, problem: "It arrived." });
  await page.getByText("It arrived.").waitFor();
  await page.getByRole("button", { name: "Save" }).hover();
  assert.equal(await page.getByText("after").count(), 0);
  await page.mouse.up();
  assert.equal((await host.called("press")).card, latest.id);
  await page.getByText("after").waitFor();
});

test("the extra elements draw, and say their values in words", async (t) => {
  const { page, host } = await open(t, {
    state: { global: card(extraElements) },
    functions: { pickPath: () => "/books.csv", press: ok },
  });
  for (const name of [
    "Reading; Mon: Novels 30 min, Comics 10 min",
    "By kind; Comics: 1 h 30 min; Novels: 4 h 20 min",
    "Level; Mon: 810",
    "Pages; Mon: 120 pages",
    "When; Mon: Novels 16:00–16:50",
  ]) {
    await page.getByRole("img", { name }).locator("text").first().waitFor();
  }
  assert.equal(
    await page.getByRole("progressbar", { name: "3 of 4 books" }).getAttribute("aria-valuenow"),
    "75",
  );

  await page.getByRole("button", { name: "Browse" }).click();
  assert.deepEqual(await host.called("pickPath"), {
    mode: "save",
    title: "Book list",
    file_name: "books.csv",
  });
  await page.waitForFunction(() => document.querySelector("input")?.value);
  await page.getByRole("button", { name: "Export" }).locator("svg").click();
  assert.deepEqual((await host.called("press")).inputs, { file: "/books.csv" });
});

test("charts take empty, flat, negative and malformed data", async (t) => {
  const { page, host } = await open(t);
  const points = (...ys: Json[]) => ys.map((y) => ({ x: "T", y }));
  const cases: Json[] = [
    [],
    "text",
    [null, 3],
    points(0, 0),
    points(5),
    points(-3, 4),
    points("12", "many", null),
    points(1e300, 1e-300),
  ];
  for (const [i, data] of cases.entries()) {
    const charts = ["VerticalBar", "HorizontalBar", "Line", "Donut", "Timeline"].map((kind) => ({
      type: `Chart.${kind}`,
      data,
      rows: data,
    }));
    host.set({ global: card([line(`case ${i}`), ...charts]) });
    await page.getByText(`case ${i}`).waitFor();
    await painted(page);
    assert.equal(await page.getByRole("figure").count(), 5);
    assert.doesNotMatch(
      await page.locator(".card").innerHTML(),
      /NaN|Infinity|undefined/,
      JSON.stringify(data),
    );
  }
});

test("a countdown ticks only while it runs, and stops at zero", async (t) => {
  const { page, host } = await open(t);
  await page.clock.install();
  host.set({
    global: card([
      { type: "Countdown", seconds: 600, running: true },
      { type: "Countdown", seconds: 3725 },
    ]),
  });
  await page.getByText("1:02:05").waitFor();
  await page.getByText(/^9:\d\d$/).waitFor();
  await page.clock.fastForward("20:00");
  await page.getByText("0:00", { exact: true }).waitFor();
  assert.equal(await page.getByText("1:02:05").count(), 1);
});
