// A stand-in for the Go side. It serves the built page to a real browser over the same requests
// and under the same content policy, and refuses any call that a test has not provided for.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { json } from "node:stream/consumers";
import type { Calls, LogEvent, State, Update } from "../src/protocol";

export type Functions = { [K in keyof Calls]?: (args: Calls[K][0]) => Calls[K][1] | Promise<Calls[K][1]> };

export const secret = "window-secret";

const policy =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self' data:; connect-src 'self'; frame-src 'self'";
const types: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

export class Host {
  readonly views = new Map<string, string>();
  /** Calls that nothing answered. */
  readonly unexpected: string[] = [];
  private readonly updates: Update[] = [];
  private readonly made: { name: string; args: unknown }[] = [];
  private readonly news = new EventEmitter();
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private seq: number;

  constructor(
    public state: State,
    events: LogEvent[],
    readonly functions: Functions,
  ) {
    this.seq = events.at(-1)?.seq ?? 0;
    this.push({ snapshot: { state, events } });
  }

  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close() {
    this.server.close().closeAllConnections();
  }

  push(update: Omit<Update, "n">) {
    this.updates.push({ ...update, n: this.updates.length + 1 });
    this.news.emit("update");
  }

  set(change: Partial<State>) {
    this.state = { ...this.state, ...change };
    this.push({ state: this.state });
  }

  log(...events: Omit<LogEvent, "seq" | "time">[]) {
    for (const event of events)
      this.push({ event: { ...event, seq: ++this.seq, time: new Date().toISOString() } });
  }

  /** The arguments of every call of a function so far. */
  calls<K extends keyof Calls>(name: K): Calls[K][0][] {
    return this.made.filter((call) => call.name === name).map((call) => call.args as Calls[K][0]);
  }

  /** Waits for a function's nth call, and returns its arguments. */
  async called<K extends keyof Calls>(name: K, nth = 1): Promise<Calls[K][0]> {
    const signal = AbortSignal.timeout(30_000);
    while (this.calls(name).length < nth) await once(this.news, "call", { signal });
    return this.calls(name)[nth - 1] as Calls[K][0];
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const path = request.url ?? "/";
    if (request.method === "GET") return this.serveFile(path, response);
    try {
      assert.equal(request.headers["x-window-secret"], secret);
      const args = await json(request);
      const answer =
        path === "/updates"
          ? this.after(args as { after: number })
          : this.call(path.slice("/call/".length), args);
      response.end(JSON.stringify(await answer));
    } catch (error) {
      response.writeHead(400).end((error as Error).message);
    }
  }

  private async after({ after }: { after: number }) {
    if (this.updates.length <= after) await once(this.news, "update");
    return this.updates.slice(after);
  }

  private call(name: string, args: unknown) {
    this.made.push({ name, args });
    this.news.emit("call");
    const answer = this.functions[name as keyof Calls] as ((args: unknown) => unknown) | undefined;
    if (!answer) this.unexpected.push(name);
    assert(answer, `no function ${name}`);
    return answer(args);
  }

  private serveFile(path: string, response: ServerResponse) {
    const view = this.views.get(path);
    if (view) return response.writeHead(200, { "Content-Type": "text/html" }).end(view);
    const file = `assets/page${path === "/" ? "/index.html" : path}`;
    if (!existsSync(file)) return response.writeHead(404).end();
    // Any image may load here, so that the page's own check of hosts is what the tests see.
    const headers = {
      "Content-Type": types[extname(file)],
      "Content-Security-Policy": `${policy}; img-src * data:`,
    };
    response.writeHead(200, headers).end(readFileSync(file));
  }
}
