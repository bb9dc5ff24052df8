import { useMemo, useRef, useState } from "preact/hooks";
import { attempt } from "../host";
import type { LogEvent } from "../protocol";

export const eventsPerPage = 200;

/** Puts earlier events in front of a conversation's latest ones, a page for each call of more. */
export function useOlder(id: number, latest: LogEvent[]): { events: LogEvent[]; more(): void } {
  const [older, setOlder] = useState<LogEvent[]>([]);
  const asked = useRef(0);
  // After a new snapshot, what was loaded may no longer join on.
  const joins = older.at(-1)?.seq === (latest[0]?.seq ?? 0) - 1;
  const events = useMemo(() => (joins ? [...older, ...latest] : latest), [older, latest]);

  async function more() {
    const before = events[0]?.seq ?? 1;
    if (before <= 1 || asked.current === before) return;
    asked.current = before;
    const page = await attempt("events", { id, before, limit: eventsPerPage });
    if (page) setOlder(joins ? [...page, ...older] : page);
  }
  return { events, more };
}
