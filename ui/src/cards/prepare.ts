// Makes a card's JSON safe for the renderer, which would load or follow any address it is given.
import { isWebLink } from "../host";
import { safeImage, svgImage } from "../images";
import type { Json, JsonObject } from "../protocol";
import { t } from "../words";
import type { Edits } from "./edits";

const missingImage = svgImage(
  `<svg viewBox="0 0 64 64" width="28" height="28"><rect width="64" height="64" rx="10" fill="#888" opacity=".16"/><path d="M19 42l9-12 7 8 4-4 6 8z" fill="#888" opacity=".7"/><circle cx="41" cy="24" r="3" fill="#888" opacity=".7"/></svg>`,
);

export function prepare(card: JsonObject, hosts: readonly string[], edits: Edits): JsonObject {
  const image = (source: Json | undefined) =>
    typeof source === "string" ? safeImage(source, hosts) : undefined;

  function visit(value: Json, key: string): Json {
    if (key === "data") return value; // an action's arguments or a chart's points
    if (Array.isArray(value)) return value.map((item) => visit(item, key));
    if (key === "backgroundImage") {
      const fill = isObject(value) ? value : { url: value };
      return { ...fill, url: image(fill.url) ?? "" };
    }
    if (key === "iconUrl") return String(value).startsWith("icon:") ? value : (image(value) ?? "");
    if (!isObject(value)) return value;

    const node = Object.fromEntries(Object.entries(value).map(([name, child]) => [name, visit(child, name)]));
    if (node.type === "Image" || key === "images") {
      const url = image(node.url);
      if (!url && String(node.size).toLowerCase() === "stretch") node.size = "medium";
      return restore({ altText: "", ...node, url: url ?? missingImage }, edits);
    }
    if (node.type === "Media") return mediaLink(node);
    if ("url" in node && !isWebLink(String(node.url))) node.url = "";
    // Cutting a sentence short is never what its author wanted by leaving this out.
    if (["TextBlock", "Input.Toggle", "Input.ChoiceSet"].includes(String(node.type))) node.wrap ??= true;
    return restore(node, edits);
  }

  return { ...(visit(card, "") as JsonObject), type: "AdaptiveCard", version: "1.6" };
}

function restore(node: JsonObject, { values, visible }: Edits): JsonObject {
  const [value, isVisible] = [values.get(String(node.id)), visible.get(String(node.id))];
  if (isVisible !== undefined) node.isVisible = isVisible;
  if (value === undefined) return node;
  // A field that reads its text must know what was typed from what was stored.
  node.edit = value;
  if (value === "") delete node.value;
  else node.value = value;
  return node;
}

// The page plays nothing itself: a player would contact hosts that the app never allowed.
function mediaLink({ sources, altText }: JsonObject): JsonObject {
  const first = Array.isArray(sources) ? sources[0] : undefined;
  const url = isObject(first) ? (first.url ?? "") : "";
  const title = altText || t("card.media");
  return { type: "ActionSet", actions: [{ type: "Action.OpenUrl", title, url, iconUrl: "icon:play" }] };
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Cards with the same screen are one screen at two moments, such as before and after a refresh. */
export function screenOf(card: JsonObject): string {
  if (card.refresh) return JSON.stringify([card.id, card.refresh]);
  const marks: Json[] = [];
  let heading: Json | undefined;
  JSON.stringify(card, (_, value: Json) => {
    if (isObject(value) && value.type === "TextBlock") heading ??= value.text;
    if (isObject(value) && String(value.type).startsWith("Input.")) marks.push(value.id ?? "");
    return value;
  });
  return JSON.stringify([card.id, heading, marks]);
}
