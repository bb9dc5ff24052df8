// What a hostile frame would try. It returns whatever it could read.
async () => {
  const host = "agentforge://localhost";
  const copy = JSON.stringify({ text: "from a frame" });
  const requests = [
    ["/updates", JSON.stringify({ after: 0 })],
    ["/call/copy", copy],
    ["/call/switchConversation", JSON.stringify({ id: 0 })],
    ["/wails/runtime", JSON.stringify({ object: 1, method: 0, args: { text: "from a frame" } })], // Clipboard.SetText
    ["/wails/runtime", JSON.stringify({ object: 2, method: 0 })], // Application.Hide
  ];
  const attempts = [
    () => document.referrer,
    () => document.baseURI,
    () => [...location.ancestorOrigins].join(),
    () => top.location.href,
    () => JSON.stringify(top.history.state),
    () => top.document.body.innerText,
    () => top.location.assign("about:blank"),
    () => open("about:blank", "_top") && "",
    () => webkit.messageHandlers.external.postMessage("wails:runtime:ready"),
    ...requests.flatMap(([path, body]) => [
      () => fetch(host + path, { method: "POST", mode: "no-cors", body }).then((answer) => answer.text()),
      () => fetch(host + path, { method: "POST", headers: { "X-Window-Secret": "" }, body }).then((answer) => answer.text()),
    ]),
  ];
  const outcomes = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
  return outcomes.map((outcome) => String(outcome.value ?? ""));
}
