import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../controls/Button";
import { attempt } from "../host";
import { store } from "../store";
import { t } from "../words";

/** Longer than the slowest double click that desktops allow by default. */
const pause = 600;

/** A question's buttons. They wait a moment, so that a click meant for what was here before answers nothing. */
export function Actions({ children }: { children: ComponentChildren }) {
  const [ready, setReady] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setReady(true), pause);
    return () => clearTimeout(timer);
  }, []);
  return (
    <fieldset class="dialog-actions" disabled={!ready}>
      {children}
    </fieldset>
  );
}

/** A dialog covers the conversation's own Stop, and saying no would only bring the task's next question. */
export function StopTask() {
  if (!store.get().state?.busy) return null;
  return (
    <span class="grow">
      <Button icon="circle-stop" look="quiet" onClick={() => attempt("stop", {})}>
        {t("approval.stop")}
      </Button>
    </span>
  );
}
