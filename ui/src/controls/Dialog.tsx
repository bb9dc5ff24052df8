import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../words";
import { IconButton } from "./Button";
import { Icon } from "./Icon";
import { isComposing } from "./keys";
import { Toast } from "./Toast";

interface DialogProps {
  title: string;
  /** A prompt is a short question under an icon; a sheet is a screen with a close button. */
  look: "prompt" | "prompt wide" | "sheet";
  icon?: string;
  children: ComponentChildren;
  /** Without it, Escape does nothing. */
  onDismiss?(): void;
}

export function Dialog({ title, look, icon, children, onDismiss }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Never a button: a key meant for the conversation must not approve anything.
    (dialog?.querySelector<HTMLElement>("input, textarea") ?? dialog)?.focus();
    return () => dialog?.close();
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape" || isComposing(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) onDismiss?.(); // a key held down would go on to answer the next question
  }

  return (
    <dialog
      ref={ref}
      class={look}
      tabIndex={-1}
      aria-labelledby={heading}
      onKeyDown={onKeyDown}
      onCancel={(event) => {
        event.preventDefault();
        onDismiss?.();
      }}
    >
      <div class="dialog-head">
        {icon && (
          <span class="emblem">
            <Icon name={icon} size={22} />
          </span>
        )}
        <h2 id={heading}>{title}</h2>
        {look === "sheet" && onDismiss && <IconButton icon="x" label={t("close")} onClick={onDismiss} />}
      </div>
      {children}
      <Toast />
    </dialog>
  );
}
