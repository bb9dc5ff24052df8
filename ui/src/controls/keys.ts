/** WebKit ends a composition before the key that confirms it, and marks that key only with 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Moves the focus among a tab list's or a menu's items with the arrow keys, and returns the new item. */
export function rove(event: KeyboardEvent, list: Element): HTMLElement | undefined {
  const items = [...list.querySelectorAll<HTMLElement>("[role=tab], [role^=menuitem]")];
  const at = items.indexOf(document.activeElement as HTMLElement);
  const moves: Record<string, number> = {
    ArrowDown: at + 1,
    ArrowRight: at + 1,
    ArrowUp: at - 1,
    ArrowLeft: at - 1,
    Home: 0,
    End: -1,
  };
  const to = moves[event.key];
  if (to === undefined) return undefined;
  event.preventDefault();
  const item = items.at(to % items.length);
  item?.focus();
  return item;
}
