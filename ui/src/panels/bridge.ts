// The host's side of MCP Apps. The bridge only carries messages: Go decides what a view may call.
import type { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
import { attempt, call, isWebLink } from "../host";
import type { JsonObject, Panel, PanelMode } from "../protocol";
import { t } from "../words";
import { hostContext, miniHeight } from "./context";

const handshakeMs = 15_000;
const teardownMs = 1500;

export interface Connection {
  /** Rejects if the view does not finish its handshake in time. */
  ready: Promise<void>;
  /** Tells the view whatever has changed: its call, its result, its surroundings. */
  update(panel: Panel): void;
  teardown(): Promise<void>;
}

type ToolResult = Parameters<AppBridge["sendToolResult"]>[0];
type ReadResult = Awaited<ReturnType<NonNullable<AppBridge["onreadresource"]>>>;

export async function connect(
  frame: HTMLIFrameElement,
  first: Panel,
  signal: AbortSignal,
): Promise<Connection> {
  const sdk = await import("@modelcontextprotocol/ext-apps/app-bridge");
  signal.throwIfAborted();
  let panel = first;
  let live = false;
  const sent: { input?: string; result?: string } = {};

  const bridge = new sdk.AppBridge(
    null,
    { name: "AgentForge", version: "1" },
    {
      openLinks: {},
      serverTools: {},
      serverResources: {},
      logging: {},
      message: { text: {} },
      updateModelContext: { text: {}, structuredContent: {} },
    },
    { hostContext: hostContext(frame, panel) },
  );
  serve(bridge, frame, panel.id);

  const ready = new Promise<void>((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(t("panel.silent"))), handshakeMs);
    bridge.oninitialized = () => {
      clearTimeout(timer);
      live = true;
      // A view that reloads itself greets again, and has forgotten everything.
      sent.input = sent.result = undefined;
      update(panel);
      resolve();
    };
  });

  function update(next: Panel) {
    panel = next;
    if (!live) return;
    bridge.setHostContext(hostContext(frame, panel));
    const id = panel.call?.id ?? "";
    if (sent.input !== id) void bridge.sendToolInput({ arguments: (panel.call?.args ?? {}) as JsonObject });
    const result = panel.result && id + JSON.stringify(panel.result);
    if (result && sent.result !== result) void bridge.sendToolResult(panel.result as ToolResult);
    Object.assign(sent, { input: id, result });
  }

  async function teardown() {
    if (!live) return;
    live = false;
    // A view that does not answer is closed all the same.
    await bridge.teardownResource({}, { timeout: teardownMs }).catch(() => {});
  }

  const view = frame.contentWindow as Window;
  const transport = new sdk.PostMessageTransport(view, view);
  await bridge.connect(transport);
  acceptSingleBlocks(transport);
  const resizing = new ResizeObserver(() => frame.clientWidth > 0 && update(panel));
  resizing.observe(frame);
  signal.addEventListener("abort", () => {
    live = false;
    resizing.disconnect();
    void bridge.close();
  });
  return { ready, update, teardown };
}

const modes: Record<string, PanelMode> = { inline: "normal", pip: "mini", fullscreen: "fullscreen" };

function serve(bridge: AppBridge, frame: HTMLIFrameElement, panel: string) {
  bridge.oncalltool = async ({ name, arguments: args = {} }) =>
    (await call("viewCall", { panel, tool: name, args: args as JsonObject })) as ToolResult;
  bridge.onreadresource = async ({ uri }) => (await call("viewRead", { panel, uri })) as ReadResult;
  bridge.onmessage = async ({ content }) => ({
    isError: (await attempt("viewMessage", { panel, text: textOf(content) })) === undefined,
  });
  bridge.onupdatemodelcontext = async ({ content = [], structuredContent }) => {
    const text = [textOf(content), structuredContent && JSON.stringify(structuredContent)]
      .filter(Boolean)
      .join("\n");
    await call("viewContext", { panel, text });
    return {};
  };
  bridge.onopenlink = async ({ url }) => ({
    isError: !isWebLink(url) || (await attempt("viewLink", { panel, url })) === undefined,
  });
  bridge.onrequestdisplaymode = async ({ mode }) => {
    await call("setPanelMode", { panel, mode: modes[mode] ?? "normal" });
    return { mode };
  };
  bridge.onrequestteardown = () => void attempt("closePanel", { panel });
  bridge.onloggingmessage = ({ level, data }) => console.info(`view ${panel}, ${level}:`, data);
  // Only a mini panel takes the height that its view asks for. The others fill their place,
  // so a view that measured itself in a small window cannot stay small.
  bridge.onsizechange = ({ height }) => {
    if (height) frame.parentElement?.style.setProperty("--wanted", `${Math.min(height, miniHeight)}px`);
  };
}

function textOf(content: { type: string; text?: string }[]): string {
  return content.flatMap((block) => block.text ?? []).join("\n");
}

// The specification gives ui/message one content block; the SDK insists on a list.
function acceptSingleBlocks(transport: PostMessageTransport) {
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if ("method" in message && message.method === "ui/message" && message.params) {
      message.params.content = [message.params.content].flat();
    }
    deliver?.(message, extra);
  };
}
