import { useEffect } from "preact/hooks";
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
    const timer = setTimeout(dismiss, toast.failed ? 12_000 : 5000);
    return () => clearTimeout(timer);
  }, [toast]);
  if (!toast) return null;
  return (
    <div class="toast" role={toast.failed ? "alert" : "status"}>
      <Icon name={toast.failed ? "circle-alert" : "circle-check"} />
      <span>{toast.text}</span>
      <IconButton icon="x" label={t("dismiss")} onClick={dismiss} />
    </div>
  );
}
