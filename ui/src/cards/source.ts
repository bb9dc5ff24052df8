// Reading an element's JSON, which a model may have written loosely.
import type { Json, JsonObject } from "../protocol";
import type { Palette } from "./palette";
import { isObject } from "./prepare";

export interface ElementProps {
  source: JsonObject;
  palette: Palette;
}

export function text(value: Json | undefined): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

export function number(value: Json | undefined): number | undefined {
  const n = Number.parseFloat(text(value));
  return Number.isFinite(n) ? n : undefined;
}

/** More points than this cannot be told apart, and would only stall the page. */
const mostItems = 1000;

export function objects(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.slice(0, mostItems).filter(isObject) : [];
}

export function tone(value: Json | undefined): string | undefined {
  const name = text(value).toLowerCase();
  return ["accent", "good", "warning", "attention", "subtle"].includes(name) ? name : undefined;
}
