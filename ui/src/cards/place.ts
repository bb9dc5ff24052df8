// The user's place in a card, so that drawing it afresh does not lose it.

const controls = "button, a[href], input, select, textarea, [tabindex]";

/** Notes the scroll, the focus and, if wanted, the open sub-cards. The result puts them back. */
export function keepPlace(box: HTMLElement, subCards: boolean): () => void {
  const { scrollTop } = box;
  const opened = [...box.querySelectorAll(".expandable.expanded")].map((button) => locate(box, button));
  const active = document.activeElement;
  const findFocus = active && active !== box && box.contains(active) ? locate(box, active) : undefined;
  const caret = isText(active) ? ([active.selectionStart, active.selectionEnd] as const) : undefined;

  return () => {
    if (subCards) for (const find of opened) find()?.click();
    const focus = findFocus && (findFocus() ?? box);
    focus?.focus({ preventScroll: true });
    if (caret && isText(focus)) focus.setSelectionRange(...caret);
    box.scrollTop = scrollTop;
  };
}

/** Returns a way to find a control's counterpart: the same kind and words, and as many like it before it. */
function locate(box: HTMLElement, control: Element): () => HTMLElement | undefined {
  const mark = (element: Element) =>
    `${element.tagName} ${element.getAttribute("type")} ${element.textContent}`;
  const wanted = mark(control);
  const alike = () =>
    [...box.querySelectorAll<HTMLElement>(controls)].filter((other) => mark(other) === wanted);
  const index = alike().indexOf(control as HTMLElement);
  return () => alike()[index];
}

function isText(element: Element | null | undefined): element is HTMLInputElement | HTMLTextAreaElement {
  return (
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) &&
    element.selectionStart !== null
  );
}
