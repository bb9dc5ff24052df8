import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./Icon";
import { rove } from "./keys";

export interface MenuItem {
  icon: string;
  label: string;
  choose(): void;
}

export function Menu({ label, items }: { label: string; items: MenuItem[] }) {
  const [open, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => list.current?.querySelector("button")?.focus(), [open]);

  function close() {
    opener.current?.focus();
    setOpen(false);
  }

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    if (event.key === "Escape" || event.key === "Tab") close();
    else if (list.current) rove(event, list.current);
  }

  return (
    <div class="menu-anchor">
      <button
        ref={opener}
        type="button"
        class="icon-button"
        title={label}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(true)}
      >
        <Icon name="ellipsis" />
      </button>
      {open && <div class="menu-cover" onPointerDown={close} />}
      {open && (
        <div ref={list} class="menu" role="menu" aria-label={label} onKeyDown={onKeyDown}>
          {items.map((item) => (
            <button
              key={item.label}
              type="button"
              role="menuitem"
              onClick={() => {
                close();
                item.choose();
              }}
            >
              <Icon name={item.icon} />
              {item.label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
