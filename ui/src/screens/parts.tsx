// What the screens have in common.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button, IconButton } from "../controls/Button";
import { Icon, Spinner } from "../controls/Icon";
import { Callout } from "../controls/Notes";
import type { Loaded } from "../host";
import { show } from "../store";
import { t } from "../words";

/** Draws an answer once it has come. If the user declined to unlock it, the screen closes. */
export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children(value: T): ComponentChildren }) {
  useEffect(() => {
    if (loaded.error === "") show();
  }, [loaded.error]);
  if (loaded.error) {
    return (
      <Callout tone="attention">
        <p>{loaded.error}</p>
        <Button onClick={loaded.reload}>{t("turn.retry")}</Button>
      </Callout>
    );
  }
  if (loaded.value !== undefined) return children(loaded.value);
  return (
    <div class="starting">
      <Spinner />
    </div>
  );
}

export function Search({
  label,
  query,
  onSearch,
}: {
  label: string;
  query: string;
  onSearch(query: string): void;
}) {
  return (
    <div class="search">
      <Icon name="search" size={16} />
      <input
        type="text"
        value={query}
        placeholder={label}
        aria-label={label}
        onInput={(event) => onSearch(event.currentTarget.value)}
      />
    </div>
  );
}

interface DeleteButtonProps {
  label: string;
  /** The words of the button that goes ahead. */
  confirm?: string;
  onDelete(): void;
}

/** Asks once more, in place, before something is deleted for good. */
export function DeleteButton({ label, confirm = t("delete.confirm"), onDelete }: DeleteButtonProps) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      {asking && (
        <Button look="danger" onClick={onDelete}>
          {confirm}
        </Button>
      )}
      <IconButton
        key="ask"
        icon={asking ? "x" : "trash-2"}
        label={asking ? t("cancel") : label}
        onClick={() => setAsking(!asking)}
      />
    </>
  );
}

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ComponentChildren;
}) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

interface SelectProps<V> {
  label: string;
  hint?: string;
  value: V;
  options: [value: V, title: string][];
  onChoose(value: V): void;
}

export function Select<V extends string>({ label, hint, value, options, onChoose }: SelectProps<V>) {
  return (
    <Field label={label} hint={hint}>
      <select value={value} onChange={(event) => onChoose(event.currentTarget.value as V)}>
        {options.map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Check({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange(on: boolean): void;
}) {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
