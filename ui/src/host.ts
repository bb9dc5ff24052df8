// The bound functions, with their types, and what the page does when one fails.
import { useEffect, useState } from "preact/hooks";
import type { Calls } from "./protocol";
import { store } from "./store";
import { call } from "./transport";

type Args<K extends keyof Calls> = Calls[K][0];
type Result<K extends keyof Calls> = Calls[K][1];

export { call };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Like call, but a failure is shown to the user and gives undefined. */
export async function attempt<K extends keyof Calls>(name: K, args: Args<K>): Promise<Result<K> | undefined> {
  try {
    return await call(name, args);
  } catch (error) {
    const text = messageOf(error);
    if (text) store.set({ toast: { text, failed: true } });
    return undefined;
  }
}

export interface Loaded<T> {
  /** The latest answer, which stays while the next one loads. */
  value?: T;
  error?: string;
  reload(): void;
}

/** Calls a function now, and again when its arguments or the version change. */
export function useCall<K extends keyof Calls>(name: K, args: Args<K>, version?: unknown): Loaded<Result<K>> {
  const [answer, setAnswer] = useState<{ value?: Result<K>; error?: string }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let current = true;
    call(name, args).then(
      (value) => current && setAnswer({ value }),
      (error) => current && setAnswer({ error: messageOf(error) }),
    );
    return () => {
      current = false;
    };
  }, [name, JSON.stringify(args), version, round]);
  return { ...answer, reload: () => setRound((n) => n + 1) };
}

export function openLink(url: string) {
  if (isWebLink(url)) void attempt("openLink", { url });
}

export function isWebLink(url: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(url);
}
