// What more than one part of the window can ask for.
import { attempt } from "../host";
import { toast } from "../store";
import { t } from "../words";

export async function chooseWorkspace() {
  const path = await attempt("pickPath", { mode: "folder", title: t("workspace.choose") });
  if (path) await attempt("setWorkspace", { path });
}

/** It names the task that was on the screen, so a second click cannot reach the one before. */
export async function undo(task?: number) {
  const outcome = await attempt("undo", { task });
  if (outcome) toast(outcome);
}
