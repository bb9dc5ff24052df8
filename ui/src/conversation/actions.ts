// What more than one part of the window can ask for.
import { attempt } from "../host";
import { toast } from "../store";
import { t } from "../words";

export async function chooseWorkspace() {
  const path = await attempt("pickPath", { mode: "folder", title: t("workspace.choose") });
  if (path) await attempt("setWorkspace", { path });
}

export async function undo() {
  const outcome = await attempt("undo", {});
  if (outcome) toast(outcome);
}
