import { call } from "../host";
import { store } from "../store";

const reportEveryMs = 500;

/** Tells the host that someone is at work in the window, so that a guarded role does not expire under their hands. */
export function reportActivity() {
  let last = Number.NEGATIVE_INFINITY;
  const report = ({ timeStamp }: Event) => {
    if (!store.get().state?.role.guarded || timeStamp - last < reportEveryMs) return;
    last = timeStamp;
    call("active", {}).catch(console.error);
  };
  for (const type of ["keydown", "input", "pointerdown", "wheel"])
    addEventListener(type, report, { capture: true, passive: true });
}
