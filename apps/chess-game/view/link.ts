// How the board reaches the server: through an MCP host, or straight over HTTP as a page of its own.
import { App, applyDocumentTheme, applyHostStyleVariables } from "@modelcontextprotocol/ext-apps";
import type { Arguments, ToolResult } from "./types";

export interface Link {
  /** Connects. The listener hears of calls that others made, and with no result when there may have been some. */
  open(listener: (result?: ToolResult) => void): Promise<void>;
  call(tool: string, args: Arguments): Promise<ToolResult>;
  /** Tells the model what the board shows, without starting a turn. */
  tell(text: string): void;
}

const statusUri = "chess://status";

export function hostLink(): Link {
  const app = new App(
    { name: "chess", version: "1.0.0" },
    { availableDisplayModes: ["inline", "fullscreen", "pip"] },
    { autoResize: false },
  );

  // The board fills whatever it is given, so it has a height to ask for only where the host sets none.
  function adapt() {
    const { theme, styles, containerDimensions: room = {} } = app.getHostContext() ?? {};
    if (theme) applyDocumentTheme(theme);
    if (styles?.variables) applyHostStyleVariables(styles.variables);
    if ("height" in room) return;
    const height = Math.min(640, ("maxHeight" in room && Number(room.maxHeight)) || Infinity);
    void app.sendSizeChanged({ height });
  }

  // MCP Apps passes no subscriptions on to a view, so it asks whether the store has changed.
  async function follow(changed: () => void) {
    for (let seen = ""; ; await new Promise((wake) => setTimeout(wake, 1000))) {
      if (document.hidden) continue;
      const revision = await app.readServerResource({ uri: statusUri }).then(JSON.stringify, () => seen);
      if (revision !== seen) changed();
      seen = revision;
    }
  }

  return {
    async open(listener) {
      app.ontoolresult = listener;
      app.onhostcontextchanged = adapt;
      await app.connect();
      adapt();
      addEventListener("focus", () => listener());
      void follow(listener);
    },
    call: (name, args) => app.callServerTool({ name, arguments: args }),
    tell(text) {
      if (!app.getHostCapabilities()?.updateModelContext) return;
      app.updateModelContext({ content: [{ type: "text", text }] }).catch(console.warn);
    },
  };
}

export function httpLink(): Link {
  return {
    async open(listener) {
      const dark = matchMedia("(prefers-color-scheme: dark)");
      const adapt = () => applyDocumentTheme(dark.matches ? "dark" : "light");
      dark.addEventListener("change", adapt);
      adapt();
      setInterval(() => document.hidden || listener(), 2000);
    },
    async call(name, args) {
      const response = await fetch("call", {
        method: "POST",
        body: JSON.stringify({ name, arguments: args }),
      });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    tell() {},
  };
}
