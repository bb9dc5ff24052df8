// The page's one store. The host's updates feed it, and the whole page is drawn from it.
import type { LogEvent, State, Update } from "./protocol";

export type Screen = "history" | "apps" | "settings" | "servers" | "memory" | "inspector";

export interface Page {
  /** Absent until the first snapshot. */
  state?: State;
  events: LogEvent[];
  /** The reply being written. */
  draft: string;
  theme: "light" | "dark";
  screen?: Screen;
  toast?: { text: string; failed: boolean };
}

const eventsKept = 200;

/** Returns the page after one update from the host. */
export function advance(page: Page, update: Update): Page {
  const { snapshot, event, delta } = update;
  let { events, draft } = page;
  if (snapshot) {
    events = snapshot.events ?? [];
    draft = snapshot.draft ?? "";
  }
  if (event) events = [...events, event];
  // The user's own move takes them to the end, so nobody is reading what is let go. Scrolling brings it back.
  if (event?.kind === "user" && event.source !== "view" && event.source !== "unattended")
    events = events.slice(-eventsKept);
  if (event?.kind === "reply" || event?.kind === "end") draft = "";
  if (delta) draft += delta;

  const state = snapshot?.state ?? update.state ?? page.state;
  const screen = changedHands(page.state, state) ? undefined : page.screen;
  return { ...page, state, events, draft, screen };
}

// What one person opened must not stay on screen for the next.
function changedHands(before?: State, after?: State): boolean {
  if (after?.role.guarded) return false;
  return Boolean(before?.role.guarded) || before?.person !== after?.person;
}

function createStore(page: Page) {
  let listener = (_: Page) => {};
  return {
    get: () => page,
    set(change: Partial<Page>) {
      page = { ...page, ...change };
      listener(page);
    },
    listen(next: (page: Page) => void) {
      listener = next;
    },
  };
}

export const store = createStore({ events: [], draft: "", theme: "light" });

export function show(screen?: Screen) {
  store.set({ screen });
}

export function toast(text: string) {
  store.set({ toast: { text, failed: false } });
}
