// Opens the built page in Chromium.
import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import chinese from "../../assets/languages/zh/page.json";
import type { Card, Json, JsonObject, LogEvent, State } from "../src/protocol";
import { type Functions, Host, secret } from "./host";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  chromiumSandbox: process.getuid?.() !== 0, // it cannot start as root
});
after(() => browser.close());

export interface Scene {
  state?: Partial<Omit<State, "app">>;
  app?: Partial<State["app"]>;
  events?: Omit<LogEvent, "time">[];
  functions?: Functions;
  browser?: BrowserContextOptions;
}

export interface Opened {
  page: Page;
  host: Host;
  /** The addresses outside the host that the page asked for. None of them is contacted. */
  outside: string[];
}

export const ok = () => null;

/** The test fails if the page throws, breaks its content policy or makes a call it should not. */
export async function open(t: TestContext, scene: Scene = {}): Promise<Opened> {
  const state: State = {
    app: { id: "reading", name: "Reading Log", language: "en", panel_share: 0.55, ...scene.app },
    conversation: 1,
    busy: false,
    chat: "ready",
    role: { name: "", title: "" },
    ...scene.state,
  };
  const events = (scene.events ?? []).map((event) => ({ ...event, time: "2026-01-05T10:00:00Z" }));
  const host = new Host(state, events, {
    words: () => ({ locale: "zh-CN", words: chinese }),
    appearance: () => ({ theme: "system", animations: true }),
    edits: ok,
    keepEdits: ok,
    active: ok,
    ...scene.functions,
  });
  const origin = await host.listen();

  const page = await browser.newPage({
    viewport: { width: 1100, height: 760 },
    reducedMotion: "reduce",
    ...scene.browser,
  });
  const faults: string[] = [];
  const outside: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on(
    "console",
    (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
  );
  await page.route(
    (url) => url.origin !== origin,
    (route) => outside.push(route.request().url()) && route.abort(),
  );
  t.after(async () => {
    await page.close();
    host.close();
    assert.deepEqual([...faults, ...host.unexpected], []);
  });

  await page.goto(`${origin}/#${secret}`);
  await page.getByRole("banner").waitFor();
  if (state.questions?.length) await page.getByRole("dialog").waitFor();
  return { page, host, outside };
}

let cards = 0;

/** A global card with a new id, as the host gives each one. */
export function card(body: Json[], rest: JsonObject = {}): Card {
  return {
    id: `card-${++cards}`,
    slot: "global",
    body: { type: "AdaptiveCard", version: "1.5", body, ...rest },
  };
}

/** Waits until the page has laid out and drawn what it holds. */
export function painted(page: Page): Promise<unknown> {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** Picks an item of the window's menu. */
export async function choose(page: Page, name: string) {
  await page.locator("[aria-haspopup=menu]").click();
  await page.getByRole("menuitem", { name }).click();
}
