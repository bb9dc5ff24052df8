// What has been done to a card and not yet sent. The host keeps a copy for whoever did it,
// which outlasts a lock and the window itself.
import { call } from "../host";
import type { KeptEdits } from "../protocol";

/** What the user has done to a card, by element id. */
export interface Edits {
  values: Map<string, string>;
  visible: Map<string, boolean>;
  /** The password inputs, whose values never leave the page except in a press. */
  secret: Set<string>;
}

export function newEdits(kept?: KeptEdits): Edits {
  return { values: new Map(kept?.values), visible: new Map(kept?.visible), secret: new Set() };
}

let sending: Promise<unknown> = Promise.resolve();

/** Gives the host its copy. Copies go one at a time, so that the last one stands. */
export function keepEdits(card: string, screen: string, { values, visible, secret }: Edits) {
  const open = [...values].filter(([id]) => !secret.has(id));
  const edits = open.length > 0 ? { screen, values: open, visible: [...visible] } : null;
  sending = sending.then(() => call("keepEdits", { card, edits })).catch(console.error);
}
