import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { store } from "../store";
import { t } from "../words";
import { IconButton } from "./Button";
import { Icon } from "./Icon";

const dismiss = () => store.set({ toast: undefined });

/** Each dialog draws it too, because everything outside a modal dialog is inert. */
export function Toast() {
  const { toast } = store.get();
  useEffect(() => {
    if (!toast) return;
    const timer = setTimeout(dismiss, Math.max(toast.failed ? 12_000 : 5000, toast.text.length * 60));
    return () => clearTimeout(timer);
  }, [toast]);
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!ref.current || !toast) return;
    place(ref.current, toast.at);
    // A card that says the same itself would only be covered by it.
    const card = document.querySelector(".card[data-slot=global]");
    if (toast.at && card?.textContent?.includes(toast.text)) ref.current.style.display = "none";
  });
  if (!toast) return null;
  return (
    <div ref={ref} class="toast" role={toast.failed ? "alert" : "status"}>
      <Icon name={toast.failed ? "circle-alert" : "circle-check"} />
      <span>{toast.text}</span>
      <IconButton icon="x" label={t("dismiss")} onClick={dismiss} />
    </div>
  );
}

/** Puts it under the button that was pressed, or above if there is no room. Without one it stays at the top. */
function place(box: HTMLElement, at?: DOMRect) {
  box.removeAttribute("style");
  if (!at) return;
  const [gap, { width, height }] = [8, box.getBoundingClientRect()];
  const within = (start: number, size: number, room: number) =>
    Math.max(gap, Math.min(start, room - size - gap));
  const top = at.bottom + height + 2 * gap < innerHeight ? at.bottom + gap : at.top - height - gap;
  box.style.cssText = `margin: 0; right: auto; top: ${within(top, height, innerHeight)}px; left: ${within(at.left, width, innerWidth)}px`;
}
