// An MCP App on the official SDK, which writes down all that the host tells it.
import { App } from "@modelcontextprotocol/ext-apps";

const app = new App({ name: "test view", version: "1" });
const note = (text: string) =>
  document.body.append(Object.assign(document.createElement("p"), { textContent: text }));

function noteContext() {
  const { theme, displayMode, containerDimensions, locale } = app.getHostContext() ?? {};
  Object.assign(document.body.dataset, { theme, displayMode, locale, ...containerDimensions });
}

app.ontoolinput = (input) => note(`input ${JSON.stringify(input.arguments)}`);
app.ontoolresult = (result) => note(`result ${JSON.stringify(result.structuredContent)}`);
app.onhostcontextchanged = noteContext;
app.onteardown = async () => {
  await app.callServerTool({ name: "goodbye" });
  return {};
};
Object.assign(window, { app });
void app.connect().then(noteContext);
