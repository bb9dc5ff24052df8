// A server with one tool for each question that a terminal must answer.
import { createInterface } from "node:readline";

const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const answer = (id, text, structuredContent) =>
  send({ id, result: { content: [{ type: "text", text }], structuredContent } });

const tools = [
  { name: "open", inputSchema: object({ door: { type: "string" } }) },
  { name: "survey", inputSchema: object({}) },
  { name: "melt", inputSchema: object({}), _meta: { "agentforge/preview": "preview_melt" } },
  { name: "preview_melt", inputSchema: object({}), _meta: { ui: { visibility: ["app"] } } },
  {
    name: "set_pin",
    inputSchema: object({ pin: { type: "string", title: "New PIN", writeOnly: true, "x-repeat": true } }),
    outputSchema: object({ code: { type: "string", title: "Recovery code", writeOnly: true } }),
  },
];
const form = object({
  age: { type: "integer", title: "Age" },
  size: { type: "string", enum: ["s", "m"], default: "m" },
});

let surveyCall;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "initialize") {
    const serverInfo = { name: "vault", version: "1" };
    send({ id, result: { protocolVersion: "2025-06-18", serverInfo, capabilities: { tools: {} } } });
  } else if (method === "tools/list") {
    send({ id, result: { tools } });
  } else if (params?.name === "open") {
    answer(id, "It is open.");
  } else if (params?.name === "set_pin") {
    answer(id, `It has ${params.arguments.pin.length} digits.`, { code: "maple-otter" });
  } else if (params?.name === "preview_melt") {
    answer(id, "", { summary: "Melts the gold.", confirm: true, permanent: true });
  } else if (params?.name === "melt") {
    answer(id, "Melted.");
  } else if (params?.name === "survey") {
    surveyCall = id;
    send({ id: "form", method: "elicitation/create", params: { message: "About you", requestedSchema: form } });
  } else if (id === "form") {
    answer(surveyCall, "Thank you.", result);
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: "Unknown method" } });
  }
}
