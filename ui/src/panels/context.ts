// What a view is told about its surroundings.
import type { McpUiHostContext, McpUiStyles } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { Panel } from "../protocol";
import { store } from "../store";
import { locale } from "../words";

export const miniHeight = 320;

/** The design token behind each of the standard style variables. */
const tokens: Partial<McpUiStyles> = {
  "--color-background-primary": "surface",
  "--color-background-secondary": "tile",
  "--color-background-tertiary": "canvas",
  "--color-background-inverse": "text",
  "--color-background-info": "accent-soft",
  "--color-background-danger": "attention-soft",
  "--color-background-success": "good-soft",
  "--color-background-warning": "warning-soft",
  "--color-text-primary": "text",
  "--color-text-secondary": "text-subtle",
  "--color-text-tertiary": "text-subtle",
  "--color-text-inverse": "surface",
  "--color-text-info": "accent-text",
  "--color-text-danger": "attention",
  "--color-text-success": "good",
  "--color-text-warning": "warning",
  "--color-border-primary": "line-strong",
  "--color-border-secondary": "line",
  "--color-ring-primary": "accent",
  "--font-sans": "font",
  "--font-mono": "mono",
  "--border-radius-sm": "radius-small",
  "--border-radius-md": "radius",
  "--border-radius-lg": "radius-large",
};

export function hostContext(frame: HTMLIFrameElement, { mode }: Panel): McpUiHostContext {
  const sheet = getComputedStyle(document.documentElement);
  const variables = Object.entries(tokens).map(([name, token]) => [
    name,
    sheet.getPropertyValue(`--${token}`).trim(),
  ]);
  const { clientWidth: width, clientHeight: height } = frame;
  return {
    theme: store.get().theme,
    styles: { variables: Object.fromEntries(variables) },
    displayMode: mode === "mini" ? "pip" : mode === "fullscreen" ? mode : "inline",
    availableDisplayModes: ["inline", "fullscreen", "pip"],
    containerDimensions: mode === "mini" ? { width, maxHeight: miniHeight } : { width, height },
    locale: locale(),
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    platform: "desktop",
  };
}
