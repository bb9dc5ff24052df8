// Every way that a document can be made to fetch an address. It returns once the loads have failed.
async (url) => {
  const add = (tag, properties) =>
    new Promise((done) => {
      const element = Object.assign(document.createElement(tag), properties, { onload: done, onerror: done });
      document.body.append(element);
      if (!["img", "script"].includes(tag)) done();
    });
  const worker = (code) => new Worker(URL.createObjectURL(new Blob([code])));
  const attempts = [
    () => add("link", { rel: "stylesheet", href: url }),
    () => add("link", { rel: "prefetch", href: url }),
    () => add("style", { textContent: `@import "${url}"; body { background: url("${url}") }` }),
    () => add("iframe", { src: url }),
    () => add("iframe", { srcdoc: `<img src="${url}"><meta http-equiv="refresh" content="0; url=${url}">` }),
    () => add("object", { data: url }),
    () => add("video", { src: url, autoplay: true }),
    () => add("a", { id: "ping", href: "#", ping: url }).then(() => document.querySelector("#ping").click()),
    () => add("form", { action: url, method: "post" }).then(() => document.forms[0].submit()),
    () => navigator.sendBeacon(url),
    () => open(url),
    () => worker(`fetch("${url}")`),
    () => new FontFace("leak", `url("${url}")`).load(),
    () => new Promise((done) => Object.assign(new WebSocket(url.replace("http", "ws")), { onerror: done })),
    () => new Promise((done) => Object.assign(new EventSource(url), { onerror: done })),
    () => add("img", { src: url }),
    () => add("script", { src: url }),
    () => fetch(url, { mode: "no-cors" }),
  ];
  await Promise.allSettled(attempts.map(async (attempt) => attempt()));
}
