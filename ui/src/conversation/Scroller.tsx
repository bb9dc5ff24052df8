import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../controls/Button";
import { t } from "../words";

interface ScrollerProps {
  children: ComponentChildren;
  /** Changes when older content is put in at the top. */
  first?: number;
  /** Changes when the user does something whose answer they will want to see. */
  latest?: number;
  onNearTop(): void;
}

/** Follows growing content while the reader is at its end, and holds still once they scroll up. */
export function Scroller({ children, first, latest, onNearTop }: ScrollerProps) {
  const ref = useRef<HTMLDivElement>(null);
  const seen = useRef({ following: true, top: 0, onNearTop }).current;
  // An entry that outlives a change at the top, and where it was.
  const anchor = useRef<{ entry: HTMLElement; top: number }>(undefined);
  seen.onNearTop = onNearTop;
  const [away, setAway] = useState(false);

  // It reads the position itself, since a scroll event can arrive after the next words do.
  function settle(grew: boolean) {
    const box = ref.current;
    if (!box) return;
    if (box.scrollHeight - box.scrollTop - box.clientHeight < 4) seen.following = true;
    else if (box.scrollTop < seen.top) seen.following = false;
    if (grew && seen.following) box.scrollTop = box.scrollHeight;
    seen.top = box.scrollTop;
    const entries = box.firstElementChild?.children;
    const entry = entries?.[Math.floor(entries.length / 2)];
    anchor.current = entry instanceof HTMLElement ? { entry, top: entry.offsetTop } : undefined;
    setAway(!seen.following);
    if (box.scrollTop < 200) seen.onNearTop();
  }

  function follow() {
    Object.assign(seen, { following: true, top: 0 });
    settle(true);
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => settle(true));
    for (const box of [ref.current, ref.current?.firstElementChild]) if (box) observer.observe(box);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    // WebKit has no scroll anchoring of its own.
    const held = anchor.current;
    if (ref.current && held?.entry.isConnected)
      ref.current.scrollTop = seen.top + held.entry.offsetTop - held.top;
    settle(true);
  }, [first]);
  useLayoutEffect(follow, [latest]);
  // Content that shrinks and then grows within one frame would look like the reader scrolling up.
  useLayoutEffect(() => settle(true), [children]);

  return (
    <div class="transcript">
      <div
        ref={ref}
        class="scroller"
        role="log"
        aria-label={t("chat.title")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={() => settle(false)}
      >
        <div class="entries">{children}</div>
      </div>
      {away && <IconButton icon="arrow-down" label={t("chat.toEnd")} onClick={follow} />}
    </div>
  );
}
