// A whole MCP server with no dependencies. Each numbered comment is one part of
// what a server can rely on from AgentForge; delete the parts you do not need.
// Standard output carries the protocol, so log with console.error.
import { randomUUID, scryptSync, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

// 1. A server gets a data folder of its own, and the app's [settings] as JSON.
const dataDir = process.env.AGENTFORGE_DATA_DIR ?? ".";
const settings = { max_notes: 100, ...JSON.parse(process.env.AGENTFORGE_SETTINGS ?? "{}") };
const notesFile = resolve(dataDir, "notes.json");
const pinFile = resolve(dataDir, "pin.json");

const load = (file, otherwise) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : otherwise);
const notes = () => load(notesFile, []);

function save(file, value) {
  writeFileSync(`${file}.new`, JSON.stringify(value), { mode: 0o600 });
  renameSync(`${file}.new`, file);
  // 2. [tray] status names a resource. Say when it changes, and the tray follows.
  send({ method: "notifications/resources/updated", params: { uri: "notes://status" } });
}

// 3. The model reads a result's text. The user sees its message and its cards:
// global in the panel, assist above the input. {} clears a card.
function screen(message, assist = {}) {
  return {
    content: [{ type: "text", text: `${message ?? ""} Notes: ${JSON.stringify(notes())}`.trim() }],
    structuredContent: { notes: notes(), message, adaptive_card: { global: notesCard(), assist } },
  };
}

const card = (body, actions) => ({ type: "AdaptiveCard", version: "1.5", body, actions });
// A TextBlock is Markdown. A TextRun is not, so what the user wrote stays as written.
const plain = (text) => ({ type: "RichTextBlock", inlines: [{ type: "TextRun", text }], separator: true });

// 4. Action.Execute calls the tool that its verb names, with the card's inputs,
// and waits for no model. Its sentence, or else its title, joins the conversation.
function notesCard() {
  const button = (title, verb, more) => ({ type: "Action.Execute", title, verb, associatedInputs: "none", ...more });
  return card(
    [
      { type: "TextBlock", text: "Notes", size: "large", weight: "bolder" },
      ...(notes().length ? notes() : ["Nothing yet. Write your first note below."]).map(plain),
      { type: "Input.Text", id: "text", label: "New note", isRequired: true, errorMessage: "Write something first." },
    ],
    [
      button("Add", "notes/add", { style: "positive", associatedInputs: "auto", data: { sentence: "Note: {text}" } }),
      button("Open as a page", "notes/open_page"),
      button("Delete all", "notes/clear", { style: "destructive" }),
    ],
  );
}

const object = (properties = {}) => ({ type: "object", properties, required: Object.keys(properties) });
const data = (value, text = "Done.") => ({ content: [{ type: "text", text }], structuredContent: value });
// 5. The model sees a tool as mcp_notes_<name>, unless its visibility leaves the model out.
const notForModel = { ui: { visibility: ["app"] } };
const tokens = new Set();
let pageAddress;

const tools = {
  list: {
    title: "Reading the notes",
    description: "Lists the notes.",
    annotations: { readOnlyHint: true },
    run: () => screen(),
  },

  add: {
    title: "Adding a note",
    description: "Adds one short note.",
    inputSchema: object({ text: { type: "string", title: "Note", minLength: 1, maxLength: 500 } }),
    // 6. Each call's _meta gives the user's language, and who asked: "model", "button", ...
    run({ text }, meta) {
      if (notes().length >= settings.max_notes) throw new Error("The list is full. Delete the notes first.");
      save(notesFile, [...notes(), text]);
      const followUp = card([], [{ type: "Action.Submit", title: "Sum up my notes" }]); // this one goes to the model
      const message = meta["agentforge/language"] === "zh" ? "已记下。" : "Noted.";
      return screen(message, meta["agentforge/caller"] === "model" ? followUp : {});
    },
  },

  // 7. A writeOnly field is asked for in the host's own dialog, and reaches no model
  // or log. An unlock tool takes secret and returns token.
  unlock: {
    title: "Unlocking",
    description: "Trades the owner's PIN for a token.",
    inputSchema: object({
      secret: { type: "string", title: "PIN", description: "The first PIN entered becomes the PIN.", writeOnly: true },
    }),
    outputSchema: object({ token: { type: "string", writeOnly: true } }),
    _meta: notForModel,
    run({ secret }) {
      const hash = (salt) => scryptSync(secret, salt, 32);
      const salt = randomUUID();
      if (!existsSync(pinFile)) save(pinFile, { salt, hash: hash(salt).toString("hex") });
      const pin = load(pinFile);
      if (!timingSafeEqual(hash(pin.salt), Buffer.from(pin.hash, "hex"))) throw new Error("That is not the PIN.");
      const token = randomUUID();
      tokens.add(token);
      return data({ token });
    },
  },

  lock: {
    title: "Locking",
    description: "Revokes the caller's token.",
    _meta: notForModel,
    run: (_, meta) => data({ revoked: tokens.delete(meta["agentforge/token"]) }),
  },

  // 8. A tool that changes files names a preview. The host shows its diff for
  // approval and snapshots its paths, so the call can be undone.
  clear: {
    title: "Deleting all notes",
    description: "Deletes every note.",
    _meta: { "agentforge/preview": "preview_clear" },
    run(_, meta) {
      // 9. A role only narrows what is offered. The server checks the token itself.
      if (!tokens.has(meta["agentforge/token"])) throw new Error("Only the owner can delete notes.");
      save(notesFile, []);
      return screen("All notes are deleted.");
    },
  },

  preview_clear: {
    description: "Says what clear would change.",
    annotations: { readOnlyHint: true },
    _meta: notForModel,
    run() {
      const lines = notes().flatMap((note) => note.split("\n").map((line) => `-${line}\n`));
      const diff = `--- notes\n+++ notes\n@@ -1,${lines.length} +0,0 @@\n${lines.join("")}`;
      return data({ summary: "Delete all notes", paths: [notesFile], diff });
    },
  },

  // 10. webview_config opens a server's own web address in a panel.
  open_page: {
    title: "Opening the page",
    description: "Shows the notes as a web page in the panel.",
    annotations: { readOnlyHint: true },
    async run() {
      pageAddress ??= servePage();
      return data({ webview_config: { url: await pageAddress, title: "Page", preferredMode: "normal" } });
    },
  },
};

// The path is random because any program on this machine can reach the port.
async function servePage() {
  const path = `/${randomUUID()}`;
  const server = createServer((request, response) => {
    const found = request.url === path;
    response.writeHead(found ? 200 : 404, { "Content-Type": "text/plain; charset=utf-8" });
    response.end(found ? notes().join("\n") : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}${path}`;
}

// The rest is plain MCP: JSON-RPC, one message to a line.
const methods = {
  initialize: () => ({
    protocolVersion: "2025-06-18",
    serverInfo: { name: "notes", version: "0.1.0" },
    capabilities: { tools: {}, resources: { subscribe: true } },
  }),
  ping: () => ({}),
  "tools/list": () => ({
    tools: Object.entries(tools).map(([name, tool]) => ({ name, inputSchema: object(), ...tool })),
  }),
  async "tools/call"({ name, arguments: args, _meta }) {
    try {
      if (!Object.hasOwn(tools, name)) throw new Error(`There is no tool ${name}.`);
      return await tools[name].run(args ?? {}, _meta ?? {});
    } catch (error) {
      return { isError: true, content: [{ type: "text", text: error.message }] };
    }
  },
  "resources/list": () => ({ resources: [{ uri: "notes://status", name: "status" }] }),
  "resources/read": ({ uri }) => ({ contents: [{ uri, text: JSON.stringify({ text: `Notes: ${notes().length}` }) }] }),
  "resources/subscribe": () => ({}),
  "resources/unsubscribe": () => ({}),
};

function send(message) {
  console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line || "{}");
  if (id === undefined || method === undefined) continue; // not a request
  if (Object.hasOwn(methods, method)) send({ id, result: await methods[method](params ?? {}) });
  else send({ id, error: { code: -32601, message: `Unknown method ${method}` } });
}
process.exit();
