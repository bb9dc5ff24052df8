"use strict";
(() => {
  var __create = Object.create;
  var __defProp = Object.defineProperty;
  var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
  var __getOwnPropNames = Object.getOwnPropertyNames;
  var __getProtoOf = Object.getPrototypeOf;
  var __hasOwnProp = Object.prototype.hasOwnProperty;
  var __commonJS = (cb, mod) => function __require() {
    try {
      return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
    } catch (e) {
      throw mod = 0, e;
    }
  };
  var __copyProps = (to, from, except, desc) => {
    if (from && typeof from === "object" || typeof from === "function") {
      for (let key of __getOwnPropNames(from))
        if (!__hasOwnProp.call(to, key) && key !== except)
          __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
    }
    return to;
  };
  var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
    // If the importer is in node compatibility mode or this is not an ESM
    // file that has been converted to a CommonJS file using a Babel-
    // compatible transform (i.e. "__esModule" has not been set), then set
    // "default" to the CommonJS "module.exports" for node compatibility.
    isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
    mod
  ));

  // global:libraries
  var require_libraries = __commonJS({
    "global:libraries"(exports, module) {
      module.exports = libraries;
    }
  });

  // global:adaptivecards
  var require_adaptivecards = __commonJS({
    "global:adaptivecards"(exports, module) {
      module.exports = adaptivecards;
    }
  });

  // global:libraries.DOMPurify
  var require_libraries2 = __commonJS({
    "global:libraries.DOMPurify"(exports, module) {
      module.exports = libraries.DOMPurify;
    }
  });

  // global:libraries.MarkdownIt
  var require_libraries3 = __commonJS({
    "global:libraries.MarkdownIt"(exports, module) {
      module.exports = libraries.MarkdownIt;
    }
  });

  // ui/phone/main.tsx
  var import_preact6 = __toESM(require_libraries(), 1);

  // assets/languages/en/page.json
  var page_default = {
    "allowed.advice": "When you choose \u201CAlways allow\u201D in this app, it is listed here and can be withdrawn.",
    "allowed.anywhere": "Anywhere in this app",
    "allowed.empty": "You have not always allowed anything",
    "allowed.intro": "In this app, these steps go ahead without asking.",
    "allowed.withdraw": "Withdraw",
    "approval.allow": "Allow",
    "approval.always": "Always allow",
    "approval.alwaysHere": "\u201CAlways\u201D holds for this kind of step in this app. You can withdraw it in Settings.",
    "approval.alwaysIn": "\u201CAlways\u201D holds for this kind of step in ${place}. You can withdraw it in Settings.",
    "approval.changes": "Proposed changes",
    "approval.confirm": "Go ahead",
    "approval.deny": "Don\u2019t allow",
    "approval.once": "Allow once",
    "approval.permanent": "This cannot be undone.",
    "approval.stop": "Stop the task",
    "apps.install": "Install an app",
    "apps.installHint": "Choose an .agentforge file, or drop one on this window.",
    "apps.switch": "Switch app",
    "apps.title": "Apps",
    back: "Back",
    cancel: "Cancel",
    "card.assist": "Next step",
    "card.broken": "This card could not be shown.",
    "card.browse": "Browse\u2026",
    "card.input": "Your answer",
    "card.invalid": "Check this value.",
    "card.media": "Play in the browser",
    "card.more": "More choices",
    "card.progress": "Progress",
    "card.required": "Fill this in with a valid value.",
    "chart.empty": "Nothing to show yet",
    "chart.goal": "Target: ${value}",
    "chart.label": "Chart",
    "chat.addModel": "Add a model",
    "chat.commands": "Commands",
    "chat.forbidden": "Chat is turned off here. The buttons still work.",
    "chat.hello": "Hello",
    "chat.helloName": "Hello, ${name}",
    "chat.noModel": "To chat, add an AI model. Buttons work without one.",
    "chat.placeholder": "Write a message",
    "chat.send": "Send",
    "chat.stop": "Stop",
    "chat.thinking": "Thinking",
    "chat.title": "Conversation",
    "chat.toEnd": "Go to the latest message",
    close: "Close",
    copied: "Copied",
    copy: "Copy",
    current: "Open now",
    "delete.confirm": "Delete for good",
    dismiss: "Dismiss",
    "field.earliest": "The earliest is ${n}.",
    "field.latest": "The latest is ${n}.",
    "field.least": "The least is ${n}.",
    "field.most": "The most is ${n}.",
    "field.number": "Type a number in digits, such as 12.",
    "field.orTick": "Fill this in, or tick \u201C${none}\u201D.",
    "field.tooLarge": "That number is too large.",
    "field.which": "Which do you mean?",
    "file.attach": "Add a file or a picture",
    "file.attached": "Files of this message",
    "file.reading": "Reading\u2026",
    "file.remove": "Remove ${name}",
    "file.tooLarge": "${name} is over the limit of ${limit} MiB.",
    "file.unreadable": "${name} could not be opened. It may be a folder.",
    "form.submit": "Send",
    "general.animations": "Show animations",
    "general.dark": "Dark",
    "general.defaultApp": "App that opens first",
    "general.language": "Language",
    "general.light": "Light",
    "general.system": "Same as this computer",
    "general.theme": "Theme",
    "history.advice": "Whatever you say here is kept, so you can come back to it.",
    "history.confirm": "Delete for good, with its memories",
    "history.delete": "Delete conversation",
    "history.empty": "No conversations yet",
    "history.export": "Export as Markdown",
    "history.exported": "Saved to ${path}",
    "history.new": "New conversation",
    "history.readOnly": "Read only",
    "history.search": "Search conversations",
    "history.title": "Past conversations",
    "history.untitled": "Untitled conversation",
    "image.label": "Picture",
    "inspector.nothing": "Nothing has been sent to a model yet.",
    "inspector.request": "Last request",
    "inspector.title": "Inspector",
    "inspector.variables": "Variables",
    "lock.chat": "May chat without the PIN",
    "lock.guard": "Lock every app behind",
    "lock.hint": "That PIN is then needed for these settings, and for any app not ticked below.",
    "lock.none": "No lock",
    "lock.open": "May open without the PIN",
    "memory.action": "What to do",
    "memory.add": "Add",
    "memory.advice": "Say \u201Cremember that\u2026\u201D in the conversation, or add something here.",
    "memory.edit": "Edit",
    "memory.empty": "Nothing remembered yet",
    "memory.expected": "What should come of it",
    "memory.forget": "Forget",
    "memory.frequency": {
      one: "Came up once",
      other: "Came up ${n} times"
    },
    "memory.search": "Search memory",
    "memory.situation": "When",
    "memory.title": "Memory",
    menu: "Menu",
    "message.again": "Send again",
    "message.copy": "Copy your message",
    "message.edit": "Edit",
    "model.address": "Address",
    "model.another": "Another compatible service\u2026",
    "model.choose": "Choose one\u2026",
    "model.context": "It can hold ${n} tokens of a conversation at once.",
    "model.fitness.steps": "It used a tool rightly, so it is good enough for apps where each request is one step, such as Game Time, Chess and Chores. It failed a task of two steps, or has too little room for documents, so expect little of Assistant and Studio.",
    "model.fitness.talks": "It did not use a tool rightly. It can chat, but an app will not get things done with it.",
    "model.fitness.tasks": "It used tools rightly in a task of two steps, so it is good enough for apps such as Game Time, Chess and Chores, and for short tasks in Assistant. Research and Studio need a large model, which this short test cannot tell.",
    "model.forced": "AGENTFORGE_MODEL is set, so ${model} is used whatever you choose here.",
    "model.found": "Models found: ${n}.",
    "model.inUse": "In use: ${model}",
    "model.intro": "Choose the company, or the program on this computer, that answers your messages.",
    "model.key": "API key",
    "model.key.environment": "A key is set in the environment or .env.",
    "model.key.none": "It is kept in this computer\u2019s keyring.",
    "model.key.saved": "A key is saved. Type to replace it.",
    "model.keyOptional": "API key, if it needs one",
    "model.keyRemoved": "The key was removed.",
    "model.list": "List models",
    "model.look": "Look on this computer",
    "model.model": "Model",
    "model.name": "A short name for it",
    "model.nearby": "${program} is running on this computer. Choose one of its models, and press Test.",
    "model.nearbyEmpty": "${program} is running on this computer, but has no model. Download one in it, and look again.",
    "model.noneNearby": "Ollama, LM Studio and llama.cpp were not found running.",
    "model.offered": "This provider\u2019s models",
    "model.provider": "Provider",
    "model.removeKey": "Remove the key",
    "model.saved": "Saved. This model will answer from now on.",
    "model.test": "Test",
    "model.use": "Use this model",
    "model.works": "The model answered.",
    "model.worksButForced": "The model answered. It is not in use, because AGENTFORGE_MODEL names another.",
    "model.worksButUnused": "The model answered. It is not in use yet: choose \u201CUse this model\u201D to chat with it.",
    "options.changePin": "Change the PIN for ${role}",
    "options.dropped": "Your changes to the settings were not saved.",
    "options.lines": "One on each line.",
    "options.pinChanged": "The PIN has been changed.",
    "options.save": "Save",
    "options.saved": "Saved.",
    "options.title": "App settings",
    "options.usual": "The app came with: ${value}",
    "panel.card": "Overview",
    "panel.close": "Close panel",
    "panel.compact": "Compact",
    "panel.failed": "This view could not be shown",
    "panel.fullscreen": "Fill the window",
    "panel.mini": "Mini",
    "panel.reload": "Reload",
    "panel.silent": "It did not finish starting.",
    "panel.tabs": "Panels",
    "plan.progress": "${done} of ${total}",
    "records.about": "Save this app\u2019s records for a spreadsheet, or add rows from a CSV file.",
    "records.dates": "Order of dates in a file",
    "records.datesAuto": "Work it out from the file",
    "records.dayFirst": "Day first: 31/1/2030",
    "records.export": "Export",
    "records.import": "Import",
    "records.monthFirst": "Month first: 1/31/2030",
    "records.title": "Records",
    "records.undo": "Undo my last change",
    "phone.adrift": "The computer does not answer. It may be off or asleep, or this phone may not be on the home Wi-Fi.",
    "phone.title": "Game Time",
    "phone.unsure": "The computer did not answer, so that may not have been done. Look again when it is back.",
    "reveal.qr": "A QR code, for a phone's camera",
    "reveal.saved": "I have written it down",
    "reveal.scanned": "Done",
    "role.lock": "Lock",
    "role.unlock": "Unlock",
    "role.unlockAs": "Unlock: ${role}",
    "role.unlockIn": "Unlock: ${role} of ${app}",
    "role.until": "Locks at ${time} if left alone",
    "roles.education": "Teaching",
    "roles.embedding": "Searching by meaning",
    "roles.embeddingHint": "Optional. With it, a memory is found by what it means, and so is the right tool in an app with many, even when you use other words for it.",
    "roles.hint": "Write provider/model. Add more after commas, to be tried in turn when one fails.",
    "roles.orchestrator": "Conversation",
    "roles.summary": "Summaries",
    "roles.title": "A model for each job",
    "roles.ui": "Mending cards",
    save: "Save",
    "schedules.failed": "The last run failed: ${time}",
    "schedules.never": "It has not run yet.",
    "schedules.next": "Next: ${time}",
    "schedules.on": "On",
    "schedules.ran": "Last run: ${time}",
    "schedules.run": "Run now",
    "schedules.running": "Running",
    "schedules.title": "Schedules",
    "search.advice": "Try other words, or fewer.",
    "search.nothing": "Nothing found",
    "secret.again": "Type it again",
    "secret.different": "The two do not match. Type it again.",
    "secret.missing": "Fill in \u201C${name}\u201D first.",
    "secret.optional": "${name} (optional)",
    "secret.submit": "Continue",
    "servers.add": "Add the server",
    "servers.advice": "Servers give an app its tools. You can add one below.",
    "servers.bundle": "Add from an .mcpb file",
    "servers.disabled": "Turned off",
    "servers.empty": "This app has no servers",
    "servers.failed": "Failed",
    "servers.log": "Log",
    "servers.noLog": "Nothing has been logged.",
    "servers.paste": "A server\u2019s JSON",
    "servers.pasteHint": "Paste it as the server\u2019s instructions give it.",
    "servers.ready": "Ready",
    "servers.remove": "Remove ${name}",
    "servers.removeIt": "Remove it",
    "servers.removed": "Removed",
    "servers.restart": "Restart",
    "servers.restore": "Put back",
    "servers.start": "Start",
    "servers.starting": "Starting",
    "servers.stopped": "Stopped",
    "servers.title": "Servers",
    "servers.tools": "Tools: ${n}",
    "settings.allowed": "Permissions",
    "settings.general": "General",
    "settings.lock": "Lock",
    "settings.model": "AI model",
    "settings.spending": "Spending",
    "settings.title": "Settings",
    "spending.cost": "Most US dollars a day",
    "spending.hint": "At a limit, the model stops until tomorrow. Costs are estimates, for models whose price is known.",
    "spending.none": "No limit",
    "spending.tokens": "Most tokens a day",
    "spending.wrongCost": "Enter an amount above 0, such as 2.50, or leave it empty for no limit.",
    "spending.wrongTokens": "Enter a whole number above 0, or leave it empty for no limit.",
    "split.chat": "Chat",
    "split.resize": "Width of the conversation",
    "step.cancelled": "Cancelled. Nothing was changed.",
    "step.failed": "Did not work",
    "step.interrupted": "Interrupted",
    "step.ok": "Done.",
    "step.refused": "Not allowed",
    "step.running": "Still working\u2026",
    "step.untitled": "Working",
    "time.hours": "${h} h",
    "time.hoursMinutes": "${h} h ${m} min",
    "time.minutes": "${m} min",
    "turn.continue": "Continue",
    "turn.failed": "Something went wrong.",
    "turn.retry": "Retry",
    "turn.stopped": "Stopped.",
    "undo.impossible": "Cannot be undone",
    "undo.last": "Undo the last changes",
    "undo.these": "Undo these changes",
    "usage.parts": "${input} sent (${cached} cached), ${output} received",
    "usage.today": "Today",
    "usage.tokens": {
      one: "${n} token",
      other: "${n} tokens"
    },
    "usage.turn": "Last turn",
    "week.allDay": "All day",
    "week.copySchool": "Copy ${day} to the other school days",
    "week.copyWeekend": "Copy ${day} to the whole weekend",
    "week.how": "Drag across a day to add or remove hours. With the keyboard, use the arrows, and Space or Shift to mark.",
    "week.none": "No play",
    "week.off": "${time}: not allowed",
    "week.on": "${time}: allowed",
    "week.setAllDay": "All day on ${day}",
    "week.setNone": "No play on ${day}",
    "workspace.choose": "Choose a folder",
    "workspace.none": "No folder",
    "workspace.text": "Only the files in that folder can be read or changed.",
    "workspace.title": "Choose a folder to work in"
  };

  // ui/phone/transport.ts
  var patienceMs = 1e4;
  function takeInvitation() {
    if (location.hash.length <= 1) return;
    sessionStorage.setItem("key", location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
  }
  takeInvitation();
  addEventListener("hashchange", takeInvitation);
  async function post(name, body) {
    const response = await fetch(`/call/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${encodeURIComponent(sessionStorage.getItem("key") ?? "")}` },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(patienceMs)
    });
    if (!response.ok) throw new Error(response.statusText);
    const answer = await response.json();
    if (answer.key) sessionStorage.setItem("key", answer.key);
    return answer;
  }
  var onPress = async (_) => {
  };
  function takePresses(handler) {
    onPress = handler;
  }
  var call = (async (name, args) => {
    if (name === "press") return onPress(args);
    return name === "words" || name === "readField" ? post(name, args) : null;
  });

  // ui/src/words.ts
  var builtIn = { language: "en", locale: "en", words: page_default };
  var spoken = builtIn;
  async function speak(language) {
    if (language === spoken.language) return;
    spoken = language === builtIn.language ? builtIn : { language, ...await call("words", {}) };
  }
  function locale() {
    return spoken.locale;
  }
  function t(phrase, values = {}) {
    const entry = spoken.words[phrase] ?? phrase;
    const forms = typeof entry === "string" ? { other: entry } : entry;
    const n = typeof values.n === "number" ? values.n : void 0;
    const wording = forms[n === void 0 ? "other" : new Intl.PluralRules(locale()).select(n)] ?? forms.other;
    return wording.replace(/\$\{(\w+)\}/g, (_, name) => name === "n" && n ? count(n) : String(values[name]));
  }
  function count(n) {
    return n.toLocaleString(locale(), { maximumFractionDigits: 2 });
  }
  function money(n, sign) {
    const places = Number.isInteger(n) ? 0 : 2;
    const digits = Math.abs(n).toLocaleString(locale(), {
      minimumFractionDigits: places,
      maximumFractionDigits: places
    });
    return `${n < 0 ? "-" : ""}${sign}${digits}`;
  }
  function duration(minutes) {
    const whole = Math.round(minutes);
    const [h2, m] = [Math.trunc(whole / 60), whole % 60];
    if (h2 === 0) return t("time.minutes", { m: Math.abs(minutes) < 10 ? Number(minutes.toFixed(1)) : m });
    return m === 0 ? t("time.hours", { h: h2 }) : t("time.hoursMinutes", { h: h2, m: Math.abs(m) });
  }

  // ui/src/store.ts
  function isTalking({ state, talking, events }) {
    if (!state || !hasScreens(state)) return true;
    const { chat, app, busy, global, panels = [] } = state;
    const talkedUp = global?.body ? !global.server : events.some(({ kind }) => kind === "reply") || panels.some(({ mode }) => mode === "compact");
    return chat === "ready" && (talking ?? Boolean(app.talks || app.dev || busy || talkedUp));
  }
  function hasScreens({ global, panels = [] }) {
    return Boolean(global?.body) || panels.some(({ mode }) => mode !== "mini");
  }
  function createStore(page) {
    let listener = (_) => {
    };
    return {
      get: () => page,
      set(change) {
        page = { ...page, ...change };
        listener(page);
      },
      listen(next) {
        listener = next;
      }
    };
  }
  var store = createStore({ events: [], draft: "", theme: "light" });

  // ui/src/appearance.ts
  var systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  function applyAppearance(chosen) {
    const system = systemIsDark.matches ? "dark" : "light";
    const theme = chosen.theme === "light" || chosen.theme === "dark" ? chosen.theme : system;
    Object.assign(document.documentElement.dataset, { theme, motion: chosen.animations ? "on" : "off" });
    systemIsDark.onchange = () => applyAppearance(chosen);
    store.set({ theme });
  }

  // ui/src/cards/CardView.tsx
  var import_hooks6 = __toESM(require_libraries(), 1);

  // ui/src/controls/keys.ts
  function isComposing(event) {
    return event.isComposing || event.keyCode === 229;
  }

  // ui/src/host.ts
  var import_hooks = __toESM(require_libraries(), 1);
  function messageOf(error) {
    return error instanceof Error ? error.message : String(error);
  }
  async function attempt(name, args) {
    try {
      return await call(name, args);
    } catch (error) {
      const text2 = messageOf(error);
      if (text2) store.set({ toast: { text: text2, failed: true } });
      return void 0;
    }
  }
  function openLink(url) {
    if (isWebLink(url)) void attempt("openLink", { url });
  }
  function isWebLink(url) {
    return /^(https?:\/\/|mailto:)/i.test(url);
  }

  // ui/src/cards/draw.tsx
  var AC4 = __toESM(require_adaptivecards(), 1);
  var import_preact5 = __toESM(require_libraries(), 1);

  // ui/src/controls/Icon.tsx
  var import_preact = __toESM(require_libraries(), 1);
  var import_libraries = __toESM(require_libraries(), 1);
  var import_jsx_runtime = __toESM(require_libraries(), 1);
  var squash = (name) => name.replace(/[-_ ]/g, "").toLowerCase();
  var byName = new Map(Object.entries(import_libraries.icons).map(([name, shapes]) => [squash(name), shapes]));
  function Icon({ name, size: size2 = 18 }) {
    const shapes = byName.get(squash(name)) ?? import_libraries.icons.Circle;
    return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("svg", { class: "icon", width: size2, height: size2, viewBox: "0 0 24 24", "aria-hidden": "true", children: shapes.map(([tag, attributes]) => (0, import_preact.h)(tag, attributes)) });
  }

  // ui/src/markdown.ts
  var import_dompurify = __toESM(require_libraries2(), 1);
  var import_markdown_it = __toESM(require_libraries3(), 1);

  // ui/src/images.ts
  function safeImage(source, hosts) {
    const text2 = source.trim();
    if (/^<(svg|\?xml)/i.test(text2)) return svgImage(text2);
    if (/^data:image\/[\w.+-]+(;[\w=-]+)*;base64,[\w+/=\s%-]*$/i.test(text2)) return text2.replace(/\s/g, "");
    const markup = /^data:image\/svg\+xml[^,]*,(.*)$/is.exec(text2)?.[1];
    if (markup !== void 0) return svgImage(decode(markup));
    const url = parse(text2);
    if (!url || !/^https?:$/.test(url.protocol)) return void 0;
    return hosts.some((host) => matches(host.toLowerCase(), url)) ? quote(url.href) : void 0;
  }
  function svgImage(markup) {
    const whole = /<svg[^>]*\sxmlns=/i.test(markup) ? markup : markup.replace(/<svg/i, '<svg xmlns="http://www.w3.org/2000/svg"');
    const wellFormed = whole.replace(new RegExp("\\p{Surrogate}", "gu"), "\uFFFD");
    return `data:image/svg+xml,${quote(encodeURIComponent(wellFormed))}`;
  }
  function matches(host, url) {
    return host.startsWith("*.") ? url.host.endsWith(host.slice(1)) : url.host === host;
  }
  function quote(url) {
    return url.replace(/['"()\\]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);
  }
  function decode(text2) {
    return text2.replace(/(%[0-9a-f]{2})+/gi, (run) => {
      const bytes = Uint8Array.from(run.slice(1).split("%"), (hex) => Number.parseInt(hex, 16));
      return new TextDecoder().decode(bytes);
    });
  }
  function parse(text2) {
    try {
      return new URL(text2);
    } catch {
      return void 0;
    }
  }

  // ui/src/markdown.ts
  var parser;
  function newParser() {
    const md = new import_markdown_it.default({ html: false, linkify: true, breaks: true });
    const { escapeHtml } = md.utils;
    md.linkify.set({ fuzzyLink: false });
    md.validateLink = (url) => isWebLink(url) || /^data:image\//i.test(url);
    md.block.ruler.before("paragraph", "svg", svgBlock, { alt: ["paragraph"] });
    md.inline.ruler.before("html_inline", "svg", svgInline);
    const { rules } = md.renderer;
    const code = rules.fence;
    rules.svg = (tokens, i) => drawing(tokens[i]?.content ?? "");
    rules.fence = (tokens, i, ...rest) => {
      const { info = "", content = "" } = tokens[i] ?? {};
      if (info.trim() === "svg" && content.includes("</svg>")) return drawing(content);
      return code?.(tokens, i, ...rest) ?? "";
    };
    rules.image = (tokens, i) => {
      const address = String(tokens[i]?.attrGet("src") ?? "");
      const alt = escapeHtml(tokens[i]?.content || t("image.label"));
      const source = safeImage(address, store.get().state?.app.image_hosts ?? []);
      if (source) return `<img src="${escapeHtml(source)}" alt="${alt}">`;
      return `<a href="${escapeHtml(address)}">${alt}</a>`;
    };
    return md;
  }
  import_dompurify.default.addHook("afterSanitizeAttributes", (node) => {
    const address = node.getAttribute("href");
    if (address) node.setAttribute("title", address);
    if (node.matches("pre, table")) node.setAttribute("tabindex", "0");
  });
  function drawing(markup) {
    return `<img class="drawing" src="${svgImage(markup)}" alt="${t("image.label")}">`;
  }
  function svgBlock(state, first, limit, silent) {
    const line = (n) => state.getLines(n, n + 1, 0, false).trim();
    if (!/^<svg[\s>]/.test(line(first))) return false;
    let last = first;
    while (last < limit && !line(last).includes("</svg>")) last++;
    if (last === limit || !line(last).endsWith("</svg>")) return false;
    if (!silent) {
      state.push("svg", "", 0).content = state.getLines(first, last + 1, 0, false).trim();
      state.line = last + 1;
    }
    return true;
  }
  function svgInline(state, silent) {
    if (!state.src.startsWith("<svg", state.pos)) return false;
    const markup = /^<svg[\s>].*?<\/svg>/s.exec(state.src.slice(state.pos, state.posMax))?.[0];
    if (!markup) return false;
    if (!silent) state.push("svg", "", 0).content = markup;
    state.pos += markup.length;
    return true;
  }
  var plain = /^(?!\d+[.)](?: |$))[\p{L}\p{N}](?:[\p{L}\p{N} ,.;!?'’“”()%·–…，。！？：、（）-]|:(?=[ \d]|$))*$/u;
  function markdown(text2) {
    if (plain.test(text2) && !text2.endsWith(" ")) return `<p>${text2}</p>
`;
    parser ??= newParser();
    const html = parser.render(text2).replace(/<(t[hd]) style="text-align:(\w+)"/g, '<$1 align="$2"');
    if (/^<p>[^<]*<\/p>\n$/.test(html)) return html;
    return import_dompurify.default.sanitize(html, {
      USE_PROFILES: { html: true },
      FORBID_ATTR: ["style"],
      ADD_URI_SAFE_ATTR: ["align", "start"],
      ALLOWED_URI_REGEXP: /^(https?:\/\/|mailto:)/i
    });
  }

  // ui/src/cards/elements.tsx
  var AC3 = __toESM(require_adaptivecards(), 1);
  var import_preact4 = __toESM(require_libraries(), 1);

  // ui/src/controls/Button.tsx
  var import_hooks2 = __toESM(require_libraries(), 1);
  var import_jsx_runtime2 = __toESM(require_libraries(), 1);
  function Button({ children, icon, look, disabled, onClick }) {
    return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)(
      "button",
      {
        type: onClick ? "button" : "submit",
        class: `button ${look ?? ""}`,
        disabled,
        onClick,
        children: [
          icon && /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Icon, { name: icon, size: 16 }),
          children
        ]
      }
    );
  }
  function IconButton({ icon, label: label2, pressed, onClick }) {
    return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(
      "button",
      {
        type: "button",
        class: "icon-button",
        title: label2,
        "aria-label": label2,
        "aria-pressed": pressed,
        onClick,
        children: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Icon, { name: icon })
      }
    );
  }

  // ui/src/controls/Notes.tsx
  var import_jsx_runtime3 = __toESM(require_libraries(), 1);
  var calloutIcons = {
    attention: "circle-alert",
    warning: "triangle-alert",
    good: "circle-check",
    plain: "info"
  };
  function Callout({
    tone: tone2,
    children
  }) {
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { class: "callout", "data-tone": tone2, role: tone2 === "attention" ? "alert" : "status", children: [
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Icon, { name: calloutIcons[tone2] }),
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("div", { children })
    ] });
  }
  function Badge({ tone: tone2, children }) {
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("span", { class: "badge", "data-tone": tone2, children });
  }
  function Meter({ share, label: label2, tone: tone2 }) {
    const percent = share === void 0 ? void 0 : Math.round(Math.min(1, Math.max(0, share)) * 100);
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(
      "div",
      {
        class: "meter",
        role: "progressbar",
        "aria-label": label2,
        "aria-valuenow": percent,
        "data-tone": tone2 ?? "accent",
        children: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("div", { style: { width: `${percent ?? 30}%` } })
      }
    );
  }

  // ui/src/cards/prepare.ts
  var missingImage = svgImage(
    `<svg viewBox="0 0 64 64" width="28" height="28"><rect width="64" height="64" rx="10" fill="#888" opacity=".16"/><path d="M19 42l9-12 7 8 4-4 6 8z" fill="#888" opacity=".7"/><circle cx="41" cy="24" r="3" fill="#888" opacity=".7"/></svg>`
  );
  function prepare(card, hosts, edits) {
    const image = (source) => typeof source === "string" ? safeImage(source, hosts) : void 0;
    function visit(value, key) {
      if (key === "data") return value;
      if (Array.isArray(value)) return value.map((item) => visit(item, key));
      if (key === "backgroundImage") {
        const fill = isObject(value) ? value : { url: value };
        return { ...fill, url: image(fill.url) ?? "" };
      }
      if (key === "iconUrl") return String(value).startsWith("icon:") ? value : image(value) ?? "";
      if (!isObject(value)) return value;
      const node = Object.fromEntries(Object.entries(value).map(([name, child]) => [name, visit(child, name)]));
      if (node.type === "Image" || key === "images") {
        const url = image(node.url);
        if (!url && String(node.size).toLowerCase() === "stretch") node.size = "medium";
        return restore({ altText: "", ...node, url: url ?? missingImage }, edits);
      }
      if (node.type === "Media") return mediaLink(node);
      if ("url" in node && !isWebLink(String(node.url))) node.url = "";
      if (["TextBlock", "Input.Toggle", "Input.ChoiceSet"].includes(String(node.type))) node.wrap ??= true;
      return restore(node, edits);
    }
    return { ...visit(card, ""), type: "AdaptiveCard", version: "1.6" };
  }
  function restore(node, { values, visible }) {
    const [value, isVisible] = [values.get(String(node.id)), visible.get(String(node.id))];
    if (isVisible !== void 0) node.isVisible = isVisible;
    if (value === void 0) return node;
    node.edit = value;
    if (value === "") delete node.value;
    else node.value = value;
    return node;
  }
  function mediaLink({ sources, altText }) {
    const first = Array.isArray(sources) ? sources[0] : void 0;
    const url = isObject(first) ? first.url ?? "" : "";
    const title = altText || t("card.media");
    return { type: "ActionSet", actions: [{ type: "Action.OpenUrl", title, url, iconUrl: "icon:play" }] };
  }
  function isObject(value) {
    return typeof value === "object" && value !== null && !Array.isArray(value);
  }
  function screenOf(card) {
    if (card.refresh) return JSON.stringify([card.id, card.refresh]);
    const marks = [];
    let heading;
    JSON.stringify(card, (_, value) => {
      if (isObject(value) && value.type === "TextBlock") heading ??= value.text;
      if (isObject(value) && String(value.type).startsWith("Input.")) marks.push(value.id ?? "");
      return value;
    });
    return JSON.stringify([card.id, heading, marks]);
  }

  // ui/src/cards/source.ts
  function text(value) {
    return typeof value === "string" || typeof value === "number" ? String(value) : "";
  }
  function number(value) {
    const n = Number.parseFloat(text(value));
    return Number.isFinite(n) ? n : void 0;
  }
  var mostItems = 1e3;
  function objects(value) {
    return Array.isArray(value) ? value.slice(0, mostItems).filter(isObject) : [];
  }
  function tone(value) {
    const name = text(value).toLowerCase();
    return ["accent", "good", "warning", "attention", "subtle"].includes(name) ? name : void 0;
  }

  // ui/src/cards/Avatar.tsx
  var import_jsx_runtime4 = __toESM(require_libraries(), 1);
  var colours = ["violet", "teal", "orange", "pink", "blue", "green", "purple", "grey"];
  function Avatar({ source }) {
    const [name, letters, size2] = [text(source.name), [...text(source.text)], number(source.size) ?? 40];
    const named = colours.indexOf(text(source.hue));
    const own = letters.reduce((sum2, letter) => sum2 + (letter.codePointAt(0) ?? 0), 0) % colours.length;
    return /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
      "span",
      {
        class: "avatar",
        "aria-hidden": "true",
        "data-letter": name ? void 0 : letters[0]?.toUpperCase(),
        "data-chosen": source.chosen === true,
        style: { "--size": `${size2}px`, "--colour": `var(--series-${named < 0 ? own : named})` },
        children: name && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Icon, { name, size: Math.round(size2 * 0.58) })
      }
    );
  }

  // ui/src/cards/Countdown.tsx
  var import_hooks3 = __toESM(require_libraries(), 1);
  var import_jsx_runtime5 = __toESM(require_libraries(), 1);
  function Countdown({ source }) {
    const left = useSecondsLeft(Math.max(0, number(source.seconds) ?? 0), source.running === true);
    const [total, label2, time] = [number(source.total), text(source.label), clock(left)];
    const share = total ? Math.min(1, left / total) : 0;
    const [ref, lost] = useOutOfSight(source.pinned === true);
    return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)(
      "div",
      {
        ref,
        class: total === void 0 ? "countdown" : "countdown ringed",
        role: "timer",
        "data-tone": tone(source.color) ?? "accent",
        children: [
          total !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("svg", { viewBox: "0 0 100 100", "aria-hidden": "true", children: [
            /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("circle", { class: "track", cx: "50", cy: "50", r: "46" }),
            share > 0 && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("circle", { cx: "50", cy: "50", r: "46", pathLength: 100, "stroke-dasharray": `${share * 100} 100` })
          ] }),
          /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("strong", { "data-long": time.length > 7, children: time }),
          label2 && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("span", { children: label2 }),
          lost && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("b", { class: "pinned", "aria-hidden": "true", children: time })
        ]
      }
    );
  }
  function useOutOfSight(watched) {
    const ref = (0, import_hooks3.useRef)(null);
    const [lost, setLost] = (0, import_hooks3.useState)(false);
    (0, import_hooks3.useEffect)(() => {
      const figure = ref.current?.querySelector("strong");
      if (!watched || !figure) return;
      const observer = new IntersectionObserver(
        (seen) => setLost((seen.at(-1)?.intersectionRatio ?? 1) < 0.8),
        {
          threshold: 0.8
        }
      );
      observer.observe(figure);
      return () => observer.disconnect();
    }, [watched]);
    return [ref, lost];
  }
  function useSecondsLeft(seconds, running) {
    const [passed, setPassed] = (0, import_hooks3.useState)(0);
    (0, import_hooks3.useEffect)(() => {
      if (!running) return;
      const start = performance.now();
      const timer = setInterval(() => setPassed(Math.round((performance.now() - start) / 1e3)), 1e3);
      return () => clearInterval(timer);
    }, [running]);
    return Math.max(0, Math.ceil(seconds) - passed);
  }
  function clock(seconds) {
    const [h2, m, s] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
    const two = (n) => String(n).padStart(2, "0");
    return h2 > 0 ? `${h2}:${two(m)}:${two(s)}` : `${m}:${two(s)}`;
  }

  // ui/src/cards/charts/data.ts
  function tableOf({ source, palette }) {
    const nested = objects(source.series ?? source.data).filter((item) => item.values);
    const given = nested.length > 0 ? nested.slice(0, 24) : [{ values: source.data ?? [], color: source.color ?? "" }];
    const columns = /* @__PURE__ */ new Map();
    const points = given.map((series2) => {
      const uses = /* @__PURE__ */ new Map();
      const entries = objects(series2.values).map((point) => {
        const label2 = text(point.x ?? point.legend ?? point.label);
        uses.set(label2, (uses.get(label2) ?? 0) + 1);
        const key = `${uses.get(label2)} ${label2}`;
        columns.set(key, label2);
        return [key, number(point.y ?? point.value)];
      });
      return new Map(entries);
    });
    const series = given.map((item, i) => {
      const legend = "legend" in item ? text(item.legend) : "";
      return {
        legend,
        colour: palette(legend, tone(item.color)),
        values: [...columns.keys()].map((key) => points[i]?.get(key))
      };
    });
    return { labels: [...columns.values()], series };
  }
  function sum(values) {
    return values.reduce((total, value) => total + (value ?? 0), 0);
  }
  function amount(value, unit) {
    if (unit === "minutes") return duration(value);
    if (new RegExp("^\\p{Sc}$", "u").test(unit)) return money(value, unit);
    return unit === "%" ? `${count(value)}%` : `${count(value)} ${unit}`.trim();
  }
  function describe({ labels, series }, column, unit) {
    const parts = series.flatMap(({ legend, values }) => {
      const value = values[column];
      return value === void 0 ? [] : `${legend} ${amount(value, unit)}`.trim();
    });
    return `${labels[column]}: ${parts.join(", ")}`;
  }
  function ticks(low, high, unit) {
    const rough = (high - low || (unit === "minutes" ? 60 : 4)) / 4;
    const power = 10 ** Math.floor(Math.log10(rough));
    const decimal = [1, 2, 5, 10].map((n) => n * power);
    const steps = unit === "minutes" ? [1, 2, 5, 10, 15, 30, 60, 120, 180, 300, 600, 1200, ...decimal] : decimal;
    const step = steps.find((candidate) => candidate >= rough) ?? rough;
    const first = Math.floor(low / step);
    const length = high > low ? Math.ceil(high / step) - first + 1 : 5;
    return Array.from({ length: Math.min(length, 8) || 0 }, (_, i) => (first + i) * step);
  }

  // ui/src/cards/charts/Figure.tsx
  var import_hooks4 = __toESM(require_libraries(), 1);
  var import_jsx_runtime6 = __toESM(require_libraries(), 1);
  function Figure({ title, facts, keys, height: height2, square, children }) {
    const ref = (0, import_hooks4.useRef)(null);
    const [width, setWidth] = (0, import_hooks4.useState)(0);
    (0, import_hooks4.useLayoutEffect)(() => {
      const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
      if (ref.current) observer.observe(ref.current);
      return () => observer.disconnect();
    }, []);
    const named = keys.filter((key) => key.legend);
    return /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("figure", { ref, class: "chart", children: [
      title && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("figcaption", { children: title }),
      facts.length === 0 ? /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("p", { class: "chart-empty", children: t("chart.empty") }) : /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("div", { class: square ? "beside" : void 0, children: [
        /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(
          "svg",
          {
            width: square ? height2 : "100%",
            height: height2,
            role: "img",
            "aria-label": [title || t("chart.label"), ...facts].join("; "),
            children: width > 0 && children(square ? height2 : width)
          }
        ),
        named.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("ul", { class: "keys", children: named.map(({ legend, colour, value }) => /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("li", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("i", { style: { background: colour } }),
          /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("span", { children: legend }),
          value && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("b", { children: value })
        ] }, legend)) })
      ] })
    ] });
  }
  function widthOf(label2) {
    return [...label2].reduce((width, char) => width + (char > "\u2E7F" ? 12 : 6.6), 0);
  }
  function fit(label2, width) {
    if (widthOf(label2) <= width) return label2;
    const chars = [...label2].slice(0, Math.ceil(width / 6));
    while (chars.length > 1 && widthOf(chars.join("")) + 8 > width) chars.pop();
    return `${chars.join("")}\u2026`;
  }

  // ui/src/cards/charts/Donut.tsx
  var import_jsx_runtime7 = __toESM(require_libraries(), 1);
  var size = 150;
  function Donut({ source, palette }) {
    const unit = text(source.unit);
    const slices = objects(source.data).flatMap((item) => {
      const [legend, share] = [text(item.legend ?? item.x), number(item.value ?? item.y) ?? 0];
      return share > 0 ? { legend, share, colour: palette(legend, tone(item.color)), value: amount(share, unit) } : [];
    });
    const shares = slices.map(({ share }) => share);
    const total = sum(shares);
    const facts = slices.map(({ legend, value }) => `${legend}: ${value}`);
    const gap = slices.length > 1 ? 0.6 : 0;
    return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(Figure, { title: text(source.title), facts, keys: slices, height: size, square: true, children: () => /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("g", { transform: `translate(${size / 2} ${size / 2})`, children: [
      slices.map(({ share, colour }, i) => /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
        "circle",
        {
          class: "slice",
          r: size / 2 - 10,
          pathLength: 100,
          stroke: colour,
          "stroke-dasharray": `${Math.max(0.3, share / total * 100 - gap)} 100`,
          transform: `rotate(${sum(shares.slice(0, i)) / total * 360 - 90})`,
          children: /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("title", { children: facts[i] })
        },
        i
      )),
      /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("text", { class: "total", y: 5, "text-anchor": "middle", children: fit(amount(total, unit), 88) })
    ] }) });
  }

  // ui/src/cards/charts/Plot.tsx
  var import_jsx_runtime8 = __toESM(require_libraries(), 1);
  var [height, top, bottom] = [190, 12, 164];
  function Plot({ source, table, reach, children }) {
    const [unit, goal, min, max] = [
      text(source.unit),
      number(source.goal),
      number(source.min),
      number(source.max)
    ];
    const all = goal === void 0 ? reach : [...reach, goal];
    const rounded = ticks(min ?? Math.min(...all), max ?? Math.max(...all), unit);
    const [low, high] = [min ?? rounded[0] ?? 0, max ?? rounded.at(-1) ?? 1];
    const marks = rounded.filter((mark) => mark >= low && mark <= high);
    const name = (mark) => unit === "minutes" && mark !== 0 ? duration(mark) : unit === "%" ? `${count(mark)}%` : count(mark);
    const left = Math.max(0, ...marks.map((mark) => widthOf(name(mark)))) + 12;
    const y = (value) => bottom - (Math.min(high, Math.max(low, value)) - low) / (high - low || 1) * (bottom - top);
    const facts = table.labels.map((_, i) => describe(table, i, unit));
    const goalKey = {
      legend: goal === void 0 ? "" : t("chart.goal", { value: amount(goal, unit) }),
      colour: "var(--dashes)"
    };
    return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Figure, { title: text(source.title), facts, keys: [...table.series, goalKey], height, children: (width) => {
      const band = Math.max(1, width - left) / table.labels.length;
      const x = (column) => left + band * (column + 0.5);
      const every = Math.ceil((Math.min(70, Math.max(...table.labels.map(widthOf))) + 6) / band);
      return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)(import_jsx_runtime8.Fragment, { children: [
        marks.map((mark) => /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("g", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("line", { class: "grid", x1: left, x2: width, y1: y(mark), y2: y(mark) }),
          /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("text", { x: left - 8, y: y(mark) + 4, "text-anchor": "end", children: name(mark) })
        ] }, mark)),
        children({ x, y, band }),
        goal !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("line", { class: "goal", x1: left, x2: width, y1: y(goal), y2: y(goal) }),
        table.labels.map((label2, i) => /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("g", { children: [
          i % every === 0 && /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("text", { x: x(i), y: height - 6, "text-anchor": "middle", children: fit(label2, band * every) }),
          /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("rect", { class: "hover", x: x(i) - band / 2, y: top, width: band, height: bottom - top, rx: 6, children: /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("title", { children: facts[i] }) })
        ] }, i))
      ] });
    } });
  }
  function stack({ series }, column) {
    return series.flatMap(({ colour, values }, i) => {
      const value = values[column];
      if (!value) return [];
      const before = series.slice(0, i).map((other) => other.values[column] ?? 0);
      const from = sum(before.filter((other) => other > 0 === value > 0));
      return { colour, from, to: from + value };
    });
  }
  function VerticalBars(props) {
    const table = tableOf(props);
    const columns = table.labels.map((_, i) => stack(table, i));
    return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Plot, { source: props.source, table, reach: [0, ...columns.flat().map((part) => part.to)], children: ({ x, y, band }) => {
      const width = Math.min(40, band * 0.62);
      return columns.flatMap(
        (parts, i) => parts.map(({ colour, from, to }) => {
          const size2 = Math.max(2, Math.abs(y(from) - y(to)) - 1);
          const edge = to > from ? y(from) - size2 : y(from);
          return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
            "rect",
            {
              x: x(i) - width / 2,
              y: edge,
              width,
              height: size2,
              rx: 3,
              fill: colour
            },
            `${i} ${to}`
          );
        })
      );
    } });
  }
  function Line(props) {
    const table = tableOf(props);
    const reach = table.series.flatMap(({ values }) => values.filter((value) => value !== void 0));
    return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Plot, { source: props.source, table, reach, children: ({ x, y, band }) => table.series.map(({ legend, colour, values }) => {
      const points = values.flatMap((value, i) => value === void 0 ? [] : [[x(i), y(value)]]);
      return /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("g", { fill: colour, children: [
        /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("polyline", { points: points.join(" "), stroke: colour }),
        (band > 16 || points.length === 1) && points.map(([cx, cy]) => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("circle", { cx, cy, r: 3.5 }, cx))
      ] }, legend);
    }) });
  }

  // ui/src/cards/charts/HorizontalBars.tsx
  var import_jsx_runtime9 = __toESM(require_libraries(), 1);
  var row = 30;
  function HorizontalBars(props) {
    const { source } = props;
    const table = tableOf(props);
    const [unit, goal] = [text(source.unit), number(source.goal)];
    const rows = table.labels.map((label2, i) => ({
      label: label2,
      parts: stack(table, i),
      total: amount(sum(table.series.map(({ values }) => values[i])), unit),
      fact: describe(table, i, unit)
    }));
    const reach = [0, goal ?? 0, ...rows.flatMap(({ parts }) => parts.map((part) => part.to))];
    const [low, high] = [number(source.min) ?? Math.min(...reach), number(source.max) ?? Math.max(...reach)];
    const goalKey = {
      legend: goal === void 0 ? "" : t("chart.goal", { value: amount(goal, unit) }),
      colour: "var(--dashes)"
    };
    return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
      Figure,
      {
        title: text(source.title),
        facts: rows.map(({ fact }) => fact),
        keys: [...table.series, goalKey],
        height: rows.length * row,
        children: (width) => {
          const left = Math.min(width * 0.35, Math.max(...table.labels.map(widthOf))) + 14;
          const span = Math.max(1, width - left - Math.max(...rows.map(({ total }) => widthOf(total))) - 14);
          const x = (value) => left + (Math.min(high, Math.max(low, value)) - low) / (high - low || 1) * span;
          return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)(import_jsx_runtime9.Fragment, { children: [
            rows.map(({ label: label2, parts, total, fact }, i) => /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("g", { transform: `translate(0 ${i * row})`, children: [
              /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("title", { children: fact }),
              /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("text", { class: "strong", y: 19, children: fit(label2, left - 13) }),
              /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("rect", { class: "track", x: left, y: 8, width: span, height: 14, rx: 4 }),
              parts.map(({ colour, from, to }) => /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
                "rect",
                {
                  x: Math.min(x(from), x(to)),
                  y: 8,
                  width: Math.max(2, Math.abs(x(to) - x(from)) - 1),
                  height: 14,
                  rx: 4,
                  fill: colour
                },
                to
              )),
              /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("text", { x: width, y: 19, "text-anchor": "end", children: total })
            ] }, i)),
            goal !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("line", { class: "goal", x1: x(goal), x2: x(goal), y2: rows.length * row })
          ] });
        }
      }
    );
  }

  // ui/src/cards/charts/Timeline.tsx
  var import_jsx_runtime10 = __toESM(require_libraries(), 1);
  var [row2, day] = [28, 24 * 60];
  function timeOfDay(minutes) {
    return `${Math.floor(minutes / 60)}:${String(Math.floor(minutes % 60)).padStart(2, "0")}`;
  }
  function Timeline({ source, palette }) {
    const start = Math.min(day - 60, Math.max(0, number(source.from) ?? 0));
    const end = Math.min(2 * day, Math.max(start + 60, number(source.to) ?? day));
    const rows = objects(source.rows).map((item) => ({
      label: text(item.label),
      spans: objects(item.spans).map((span) => {
        const [from, to, legend] = [number(span.from) ?? 0, number(span.to) ?? 0, text(span.legend)];
        const fact = `${legend} ${timeOfDay(from)}\u2013${timeOfDay(to)}`.trim();
        return { from, to, legend, fact, colour: palette(legend, tone(span.color)) };
      })
    }));
    const keys = new Map(rows.flatMap(({ spans }) => spans.map((span) => [span.legend, span])));
    const facts = rows.map(
      ({ label: label2, spans }) => `${label2}: ${spans.map(({ fact }) => fact).join(", ") || "\u2013"}`
    );
    const bottom2 = rows.length * row2;
    return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Figure, { title: text(source.title), facts, keys: [...keys.values()], height: bottom2 + 20, children: (width) => {
      const left = Math.min(width * 0.3, Math.max(...rows.map(({ label: label2 }) => widthOf(label2)))) + 16;
      const span = Math.max(1, width - left - 16);
      const x = (minute) => left + (Math.min(end, Math.max(start, minute)) - start) / (end - start) * span;
      const step = [60, 120, 180, 240, 360].find((minutes) => minutes / (end - start) * span > 48) ?? 720;
      const hours = Array.from({ length: 49 }, (_, i) => i * step).filter(
        (minute) => minute >= start && minute <= end
      );
      return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(import_jsx_runtime10.Fragment, { children: [
        hours.map((minute) => /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("g", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("line", { class: "grid", x1: x(minute), x2: x(minute), y2: bottom2 }),
          /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("text", { x: x(minute), y: bottom2 + 15, "text-anchor": "middle", children: timeOfDay(minute) })
        ] }, minute)),
        rows.map(({ label: label2, spans }, i) => /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("g", { transform: `translate(0 ${i * row2})`, children: [
          /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("text", { class: "strong", y: 18, children: fit(label2, left - 15) }),
          /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("rect", { class: "track", x: left, y: 6, width: span, height: 16, rx: 4 }),
          spans.filter(({ from, to }) => to >= start && from <= end).map(({ from, to, colour, fact }) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
            "rect",
            {
              x: x(from),
              y: 6,
              width: Math.max(3, x(to) - x(from)),
              height: 16,
              rx: 3,
              fill: colour,
              children: /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("title", { children: fact })
            },
            fact
          ))
        ] }, i))
      ] });
    } });
  }

  // ui/src/cards/fields.tsx
  var AC = __toESM(require_adaptivecards(), 1);
  var import_preact2 = __toESM(require_libraries(), 1);

  // ui/src/cards/readings.ts
  var known = /* @__PURE__ */ new Map();
  var mostKnown = 500;
  function readTime(field) {
    const key = JSON.stringify([locale(), field]);
    const remember = (reading) => {
      if (known.size >= mostKnown) known.clear();
      known.set(key, reading);
      return reading;
    };
    return known.get(key) ?? call("readField", field).then(remember, (error) => ({ error: messageOf(error) }));
  }
  function readNumber(typed) {
    const plain2 = typed.replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).replace("\u3002", ".").replace("\u2212", "-").trim().replace(/^\+/, "");
    if (/^-?[1-9]\d{0,2},\d{3}$/.test(plain2)) {
      return { error: t("field.which"), choices: [plain2.replace(",", ""), plain2.replace(",", ".")] };
    }
    const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(plain2);
    const digits = grouped ? plain2.replaceAll(",", "") : plain2.replace(",", ".");
    if (!/^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(digits)) return { error: t("field.number") };
    const n = Number(digits);
    if (Math.abs(n) > Number.MAX_SAFE_INTEGER) return { error: t("field.tooLarge") };
    return { exact: String(n), echo: String(n), text: String(n) };
  }

  // ui/src/cards/fields.tsx
  var import_jsx_runtime11 = __toESM(require_libraries(), 1);
  var patienceMs2 = 800;
  var ticked = "\n";
  var Field = class extends AC.Input {
    /** Set while the host reads the text. */
    pending;
    source = {};
    box = document.createElement("input");
    below = document.createElement("div");
    none = false;
    reading = {};
    round = 0;
    complains = true;
    patience;
    get value() {
      return this.none ? "none" : this.reading.exact ?? "";
    }
    /** What the user did, readable or not. Given back as the element's `edit`, it restores the field. */
    get edit() {
      return this.none ? ticked : this.box.value;
    }
    isSet() {
      return this.value !== "";
    }
    isValid() {
      return !this.pending && !this.fault();
    }
    validateValue() {
      this.complain();
      return this.isValid();
    }
    unmount() {
      clearTimeout(this.patience);
      (0, import_preact2.render)(null, this.below);
    }
    internalParse(source, context) {
      super.internalParse(source, context);
      this.source = source;
    }
    internalRender() {
      const { box, source } = this;
      const stored = typeof source.edit !== "string";
      const start = text(stored ? source.value : source.edit);
      this.none = Boolean(source.none) && start === (stored ? "" : ticked);
      this.complains = !stored || start !== "";
      box.type = "text";
      box.className = "ac-input";
      box.autocomplete = "off";
      box.spellcheck = false;
      box.placeholder = text(source.placeholder);
      box.value = start;
      if (this.kind === "number") box.inputMode = "decimal";
      box.oninput = () => this.change(box.value);
      this.below.className = `field-below ${this.kind}`;
      this.below.id = AC.generateUniqueId();
      box.setAttribute("aria-describedby", this.below.id);
      this.read(stored);
      return box;
    }
    overrideInternalRender() {
      const field = super.overrideInternalRender();
      field?.classList.add("card-field");
      field?.append(this.below);
      return field;
    }
    change(typed, none = false) {
      if (this.box.value !== typed) this.box.value = typed;
      this.none = none;
      this.complains = false;
      clearTimeout(this.patience);
      this.patience = setTimeout(() => this.complain(), patienceMs2);
      this.read(false);
      this.valueChanged();
    }
    tick(none) {
      this.change("", none);
      if (!none) this.focus();
    }
    choose(choice) {
      this.change(choice);
      this.focus();
    }
    complain() {
      this.complains = true;
      this.show();
    }
    read(stored) {
      const { kind, box } = this;
      const round = ++this.round;
      const take2 = (reading2) => {
        if (round !== this.round) return;
        this.pending = void 0;
        this.reading = reading2;
        if (stored && reading2.text) {
          const selected = box === document.activeElement && box.selectionStart !== box.selectionEnd;
          box.value = reading2.text;
          if (selected) box.select();
        }
        if (stored) this.resetDirtyState();
        this.show();
      };
      if (box.value.trim() === "") return take2({});
      if (kind === "number") return take2(readNumber(box.value));
      const purpose = text(kind === "money" ? this.source.currency : this.source.for);
      const reading = readTime({ kind, for: purpose, text: box.value, stored });
      if (!(reading instanceof Promise)) return take2(reading);
      this.pending = reading.then(take2).then(() => this.getRootElement().updateActionsEnabledState());
    }
    fault() {
      const { exact, error } = this.reading;
      const [none, own] = [text(this.source.none), text(this.source.errorMessage)];
      if (this.none) return void 0;
      if (error !== void 0) return error || t("card.invalid");
      if (exact !== void 0) {
        const fault = this.outOfRange(exact);
        return fault && (own || fault);
      }
      if (none) return t("field.orTick", { none });
      return this.isRequired ? own || t("card.required") : void 0;
    }
    outOfRange(exact) {
      const [min, max] = [text(this.source.min), text(this.source.max)];
      const size2 = (value) => Number(value.replace(/:|\b-/g, ""));
      const words = (value) => this.kind === "duration" ? duration(Number(value)) : value;
      const clock3 = this.kind === "time" || this.kind === "date";
      if (min && size2(exact) < size2(min)) return t(clock3 ? "field.earliest" : "field.least", { n: words(min) });
      if (max && size2(exact) > size2(max)) return t(clock3 ? "field.latest" : "field.most", { n: words(max) });
      return void 0;
    }
    show() {
      const none = text(this.source.none);
      const fault = this.fault();
      const complaint = this.complains && !this.pending ? fault : void 0;
      const { echo, choices } = this.reading;
      this.box.setAttribute("aria-invalid", String(Boolean(complaint)));
      (0, import_preact2.render)(
        /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)(import_jsx_runtime11.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("small", { "aria-live": "polite", "data-wrong": Boolean(complaint), children: complaint ?? (echo && echo !== this.box.value.trim() ? `= ${echo}` : "") }),
          complaint && choices?.map((choice) => /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Button, { onClick: () => this.choose(choice), children: choice }, choice)),
          none && /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("label", { class: "check", children: [
            /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(
              "input",
              {
                type: "checkbox",
                "aria-label": this.label ? `${this.label}: ${none}` : none,
                checked: this.none,
                onChange: ({ currentTarget }) => this.tick(currentTarget.checked)
              }
            ),
            none
          ] }, "none")
        ] }),
        this.below
      );
    }
  };
  var kinds = {
    "Input.Number": "number",
    "Input.Duration": "duration",
    "Input.Time": "time",
    "Input.Hours": "hours",
    "Input.Day": "date",
    "Input.Money": "money"
  };
  function registerFields(elements2) {
    for (const [name, kind] of Object.entries(kinds)) {
      elements2.register(
        name,
        class extends Field {
          kind = kind;
          getJsonTypeName() {
            return name;
          }
        }
      );
    }
  }
  function whenRead(inputs, next) {
    const pending = inputs.flatMap((input) => input instanceof Field && input.pending || []);
    if (pending.length === 0) next();
    else void Promise.all(pending).then(() => whenRead(inputs, next));
  }

  // ui/src/cards/palette.ts
  var colours2 = 8;
  function newPalette() {
    const legends = [];
    return (legend, tone2) => {
      if (tone2) return `var(--${tone2}-fill)`;
      if (!legend) return "var(--series-0)";
      if (!legends.includes(legend)) legends.push(legend);
      return `var(--series-${legends.indexOf(legend) % colours2})`;
    };
  }

  // ui/src/cards/WeekGrid.tsx
  var AC2 = __toESM(require_adaptivecards(), 1);
  var import_preact3 = __toESM(require_libraries(), 1);
  var import_hooks5 = __toESM(require_libraries(), 1);

  // ui/src/cards/week.ts
  var [dayMinutes, slotMinutes] = [24 * 60, 30];
  var allDay = [[0, dayMinutes]];
  function readWeek(value) {
    const days = value.split(";");
    return Array.from(
      { length: 7 },
      (_, i) => days[i]?.trim() ? [...days[i].matchAll(/(\d+):(\d+)-(\d+):(\d+)/g)].map(
        ([, h2, m, toH, toM]) => [Number(h2) * 60 + Number(m), Number(toH) * 60 + Number(toM)]
      ) : allDay
    );
  }
  function clock2(minutes) {
    return [Math.floor(minutes / 60), minutes % 60].map((n) => String(n).padStart(2, "0")).join(":");
  }
  function writeDay(day2, dash = "-") {
    return day2.map((range) => range.map(clock2).join(dash)).join(", ");
  }
  function writeWeek(week) {
    return week.map((day2) => writeDay(day2) || "none").join(";");
  }
  function isAllDay(day2) {
    return writeDay(day2) === writeDay(allDay);
  }
  function covers(day2, slot) {
    return day2.some(([from, to]) => from < (slot + 1) * slotMinutes && slot * slotMinutes < to);
  }
  function paint(day2, first, last) {
    const [from, to] = [Math.min(first, last) * slotMinutes, (Math.max(first, last) + 1) * slotMinutes];
    if (isAllDay(day2)) return [[from, to]];
    const kept = day2.flatMap(([a, b]) => [
      [a, Math.min(b, from)],
      [Math.max(a, to), b]
    ]).filter(([a, b]) => a < b);
    if (!covers(day2, first)) kept.push([from, to]);
    const joined = [];
    for (const [a, b] of kept.sort(([a2], [b2]) => a2 - b2)) {
      joined.push(joined.at(-1)?.[1] === a ? [joined.pop()?.[0] ?? a, b] : [a, b]);
    }
    return joined;
  }

  // ui/src/cards/WeekGrid.tsx
  var import_jsx_runtime12 = __toESM(require_libraries(), 1);
  var slots = dayMinutes / slotMinutes;
  var schoolDays = 5;
  var WeekInput = class extends AC2.Input {
    week = [];
    get value() {
      return writeWeek(this.week);
    }
    isSet() {
      return true;
    }
    getJsonTypeName() {
      return "Input.Week";
    }
    internalParse(source, context) {
      super.internalParse(source, context);
      this.week = readWeek(text(source.value));
    }
    internalRender() {
      const holder = Object.assign(document.createElement("div"), { className: "week", role: "group" });
      const change = (week) => {
        this.week = week;
        this.valueChanged();
      };
      (0, import_preact3.render)(/* @__PURE__ */ (0, import_jsx_runtime12.jsx)(WeekGrid, { start: this.week, onChange: change }), holder);
      return holder;
    }
  };
  function nameOf(day2, weekday) {
    const aMonday = 5;
    return new Date(2026, 0, aMonday + day2).toLocaleDateString(locale(), { weekday });
  }
  function inWords(day2) {
    return isAllDay(day2) ? t("week.allDay") : writeDay(day2, "\u2013") || t("week.none");
  }
  function WeekGrid({ start, onChange }) {
    const [week, setWeek] = (0, import_hooks5.useState)(start);
    const [at, setAt] = (0, import_hooks5.useState)({ day: 0, slot: 16 * 60 / slotMinutes });
    const stroke = (0, import_hooks5.useRef)(void 0);
    function set(hours, which = (day3) => day3 === at.day) {
      const next = week.map((old, day3) => which(day3) ? hours : old);
      setWeek(next);
      onChange(next);
    }
    function extend(day3, from, slot) {
      stroke.current ??= { from, before: week[day3] ?? [] };
      set(paint(stroke.current.before, stroke.current.from, slot), (other) => other === day3);
      setAt({ day: day3, slot });
    }
    function onPointer(day3, event) {
      const track = event.currentTarget;
      if (event.type === "pointerdown" && event.button === 0) {
        track.setPointerCapture(event.pointerId);
        track.focus({ preventScroll: true });
        stroke.current = void 0;
      } else if (!track.hasPointerCapture(event.pointerId)) return;
      const { left, width } = track.getBoundingClientRect();
      const slot = Math.min(slots - 1, Math.max(0, Math.floor((event.clientX - left) / width * slots)));
      extend(day3, slot, slot);
    }
    function onKeyDown(event) {
      const across = { ArrowLeft: -1, ArrowRight: 1, Home: -slots, End: slots }[event.key];
      const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      const slot = Math.min(slots - 1, Math.max(0, at.slot + (across ?? 0)));
      if (!across && !down && event.key !== " ") return;
      event.preventDefault();
      if (across && event.shiftKey) return extend(at.day, at.slot, slot);
      stroke.current = void 0;
      if (across) return setAt({ ...at, slot });
      if (!down) return set(paint(week[at.day] ?? [], slot, slot));
      const tracks = event.currentTarget.parentElement?.querySelectorAll(
        ".track"
      );
      tracks?.[at.day + down]?.focus();
    }
    const share = (minutes) => `${minutes / dayMinutes * 100}%`;
    const day2 = nameOf(at.day, "long");
    return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)(import_jsx_runtime12.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { class: "week-grid", children: [
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("div", { class: "week-hours", "aria-hidden": "true", children: [0, 3, 6, 9, 12, 15, 18, 21].map((hour) => /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("span", { children: [
          hour,
          ":00"
        ] }, hour)) }),
        week.map((hours, i) => [
          /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("b", { "data-current": i === at.day, children: nameOf(i, "short") }, "day"),
          /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
            "div",
            {
              class: "track",
              role: "slider",
              tabIndex: i === at.day ? 0 : -1,
              "aria-label": `${nameOf(i, "long")}: ${inWords(hours)}`,
              "aria-valuemin": 0,
              "aria-valuemax": slots - 1,
              "aria-valuenow": at.slot,
              "aria-valuetext": t(covers(hours, at.slot) ? "week.on" : "week.off", {
                time: clock2(at.slot * slotMinutes)
              }),
              "data-all": isAllDay(hours),
              style: { "--cursor": share(at.slot * slotMinutes) },
              onFocus: () => setAt((at2) => ({ ...at2, day: i })),
              onPointerDown: (event) => onPointer(i, event),
              onPointerMove: (event) => onPointer(i, event),
              onPointerUp: () => {
                stroke.current = void 0;
              },
              onPointerCancel: () => stroke.current && set(stroke.current.before, (other) => other === i),
              onKeyDown,
              children: hours.map(([from, to]) => /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("i", { style: { left: share(from), width: share(to - from) } }, from))
            },
            "track"
          ),
          /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("small", { children: inWords(hours) }, "words")
        ])
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("p", { class: "subtle", children: t("week.how") }),
      /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("div", { class: "week-buttons", children: [
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
          Button,
          {
            icon: "copy",
            onClick: () => set(week[at.day] ?? [], (other) => other < schoolDays === at.day < schoolDays),
            children: t(at.day < schoolDays ? "week.copySchool" : "week.copyWeekend", { day: day2 })
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { onClick: () => set(allDay), children: t("week.setAllDay", { day: day2 }) }),
        /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { onClick: () => set([]), children: t("week.setNone", { day: day2 }) })
      ] })
    ] });
  }

  // ui/src/cards/elements.tsx
  var import_jsx_runtime13 = __toESM(require_libraries(), 1);
  var Extra = class extends AC3.CardElement {
    palette = newPalette();
    source = {};
    internalParse(source, context) {
      super.internalParse(source, context);
      this.source = source;
    }
    internalRender() {
      const holder = document.createElement("div");
      holder.style.textAlign = ["start", "center", "end"][this.getEffectiveHorizontalAlignment()] ?? "";
      (0, import_preact4.render)(/* @__PURE__ */ (0, import_jsx_runtime13.jsx)(this.View, { source: this.source, palette: this.palette }), holder);
      return holder;
    }
    unmount() {
      if (this.renderedElement) (0, import_preact4.render)(null, this.renderedElement);
    }
  };
  var iconSizes = {
    xxsmall: 14,
    xsmall: 16,
    small: 18,
    medium: 28,
    large: 40,
    extralarge: 56,
    xlarge: 56,
    xxlarge: 72
  };
  function CardIcon({ source }) {
    const size2 = number(source.size) ?? iconSizes[text(source.size).toLowerCase()] ?? 22;
    return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("span", { class: "card-icon", "data-tone": tone(source.color), children: /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Icon, { name: text(source.name), size: size2 }) });
  }
  function CardBadge({ source }) {
    return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Badge, { tone: tone(source.style), children: text(source.text) });
  }
  function ProgressBar({ source }) {
    const [value, max, label2] = [number(source.value), number(source.max) ?? 100, text(source.label)];
    const share = value === void 0 ? void 0 : max > 0 ? value / max : 0;
    return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("div", { class: "progress", children: [
      label2 && /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("span", { children: label2 }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Meter, { share, label: label2 || t("card.progress"), tone: tone(source.color) })
    ] });
  }
  var PathInput = class extends AC3.TextInput {
    source = {};
    getJsonTypeName() {
      return "Input.Path";
    }
    internalParse(source, context) {
      super.internalParse(source, context);
      this.source = source;
    }
    overrideInternalRender() {
      const field = super.overrideInternalRender();
      const holder = this.inputControlContainerElement.appendChild(document.createElement("div"));
      (0, import_preact4.render)(
        /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Button, { icon: "folder-open", onClick: () => this.browse(), children: t("card.browse") }),
        holder
      );
      return field;
    }
    async browse() {
      const { mode, fileName } = this.source;
      const path = await attempt("pickPath", {
        mode: mode === "folder" || mode === "save" ? mode : "open",
        title: this.label ?? "",
        file_name: text(fileName)
      });
      if (!path) return;
      this.renderedInputControlElement.value = path;
      this.valueChanged();
    }
  };
  var views = {
    "Chart.VerticalBar": VerticalBars,
    "Chart.HorizontalBar": HorizontalBars,
    "Chart.Line": Line,
    "Chart.Donut": Donut,
    "Chart.Timeline": Timeline,
    ProgressBar,
    Countdown,
    Icon: CardIcon,
    Avatar,
    Badge: CardBadge
  };
  var elements = new AC3.CardObjectRegistry();
  AC3.GlobalRegistry.populateWithDefaultElements(elements);
  elements.register("Input.Path", PathInput);
  elements.register("Input.Week", WeekInput);
  registerFields(elements);
  for (const [name, View] of Object.entries(views)) {
    elements.register(
      name,
      class extends Extra {
        View = View;
        getJsonTypeName() {
          return name;
        }
        // The renderer caches each class's properties under this key.
        getSchemaKey() {
          return name;
        }
      }
    );
  }

  // ui/src/cards/host-config.ts
  var import_adaptivecards = __toESM(require_adaptivecards(), 1);
  var ink = (token) => ({
    default: `var(--${token})`,
    subtle: `var(--${token === "text" ? "text-subtle" : token})`,
    highlightColors: { default: "var(--warning-soft)", subtle: "var(--warning-soft)" }
  });
  var tile = (background) => ({
    backgroundColor: `var(--${background})`,
    borderColor: "var(--line)",
    foregroundColors: {
      default: ink("text"),
      // Cards that ask for dark or light text expect a background that the theme may not give them.
      dark: ink("text"),
      light: ink("text"),
      accent: ink("accent-text"),
      good: ink("good"),
      warning: ink("warning"),
      attention: ink("attention")
    }
  });
  var font = (family) => ({
    fontFamily: `var(--${family})`,
    fontSizes: { small: 13, default: 15, medium: 17, large: 21, extraLarge: 28 },
    fontWeights: { lighter: 400, default: 400, bolder: 620 }
  });
  var label = { weight: "bolder", size: "small", suffixColor: "attention" };
  var hostConfig = new import_adaptivecards.HostConfig({
    supportsInteractivity: true,
    spacing: { small: 6, default: 12, medium: 18, large: 26, extraLarge: 36, padding: 18 },
    separator: { lineThickness: 1, lineColor: "var(--line)" },
    fontTypes: { default: font("font"), monospace: font("mono") },
    lineHeights: { small: 19, default: 22, medium: 24, large: 28, extraLarge: 36 },
    imageSizes: { small: 40, medium: 72, large: 144 },
    containerStyles: {
      default: tile("surface"),
      emphasis: tile("tile"),
      accent: tile("accent-soft"),
      good: tile("good-soft"),
      warning: tile("warning-soft"),
      attention: tile("attention-soft")
    },
    textStyles: {
      heading: { size: "large", weight: "bolder" },
      columnHeader: { size: "small", weight: "bolder", isSubtle: true }
    },
    textBlock: { headingLevel: 2 },
    inputs: {
      label: { inputSpacing: "small", requiredInputs: label, optionalInputs: label },
      errorMessage: { color: "attention", size: "small", spacing: "small" }
    },
    actions: {
      maxActions: 24,
      spacing: "medium",
      buttonSpacing: 0,
      // the style sheet's gap also works when buttons wrap
      actionsOrientation: "horizontal",
      actionAlignment: "left",
      iconPlacement: "leftOfTitle",
      iconSize: 18,
      allowTitleToWrap: true,
      showCard: { actionMode: "inline", inlineTopMargin: 12, style: "emphasis" }
    },
    adaptiveCard: { allowCustomStyle: false },
    factSet: {
      title: { isSubtle: true, weight: "default", wrap: true, maxWidth: 220 },
      value: { wrap: true },
      spacing: 18
    },
    table: { cellSpacing: 10 }
  });

  // ui/src/cards/draw.tsx
  var import_jsx_runtime14 = __toESM(require_libraries(), 1);
  AC4.GlobalSettings.setTabIndexAtCardRoot = false;
  AC4.GlobalSettings.useMarkdownInRadioButtonAndCheckbox = false;
  AC4.GlobalSettings.allowMoreThanMaxActionsInOverflowMenu = true;
  AC4.Strings.defaults.overflowButtonText = () => "\xB7\xB7\xB7";
  AC4.Strings.defaults.overflowButtonTooltip = () => t("card.more");
  AC4.AdaptiveCard.onProcessMarkdown = (text2, result) => {
    result.outputHtml = markdown(text2);
    result.didProcess = true;
  };
  function draw(body, edits, onPress2, onEdit) {
    const card = new AC4.AdaptiveCard();
    const sources = /* @__PURE__ */ new Map();
    const extras = [];
    const fields = [];
    const palette = newPalette();
    const context = new AC4.SerializationContext(AC4.Versions.v1_6);
    context.setElementRegistry(elements);
    context.onParseAction = (action, source) => {
      sources.set(action, source);
      adapt(action);
    };
    const wrapping = /* @__PURE__ */ new Map();
    context.onParseElement = (element2, source) => {
      if (element2 instanceof AC4.ColumnSet && source.minColumnWidth > 0)
        wrapping.set(element2, source.minColumnWidth);
      if (element2 instanceof Extra) extras.push(Object.assign(element2, { palette }));
      if (element2 instanceof Field) fields.push(element2);
      if (element2 instanceof AC4.TextInput && element2.style === AC4.InputTextStyle.Password)
        edits.secret.add(element2.id ?? "");
      if (element2 instanceof AC4.Input)
        element2.errorMessage ??= t(element2.isRequired ? "card.required" : "card.invalid");
    };
    card.hostConfig = hostConfig;
    card.parse(prepare(body, store.get().state?.app.image_hosts ?? [], edits), context);
    card.onExecuteAction = (action) => {
      if (action instanceof AC4.OpenUrlAction) openLink(action.url ?? "");
      if (action instanceof AC4.SubmitActionBase)
        onPress2(pressOf(action, sources.get(action)), action.renderedElement);
    };
    const element = card.render() ?? document.createElement("div");
    card.onInputValueChanged = (input) => {
      edits.values.set(input.id ?? "", input instanceof Field ? input.edit : textOf(input));
      onEdit();
    };
    card.onElementVisibilityChanged = ({ id, isVisible }) => id && edits.visible.set(id, isVisible);
    nameInputs(element);
    markTabs(element);
    dropEchoes(element);
    for (const [{ renderedElement }, width] of wrapping) {
      renderedElement?.classList.add("wrapping");
      renderedElement?.style.setProperty("--least", `${width}px`);
    }
    card.onInlineCardExpanded = () => {
      nameInputs(element);
      dropEchoes(element);
    };
    return {
      element,
      submit(send) {
        const inputs = card.getAllInputs();
        whenRead(inputs, () => {
          const [wrong] = inputs.filter((input) => !input.validateValue());
          if (wrong) wrong.focus();
          else send(valuesOf(inputs));
        });
      },
      release() {
        for (const part of [...extras, ...fields]) part.unmount();
        card.releaseDOMResources();
      }
    };
  }
  function adapt(action) {
    if (action instanceof AC4.SubmitActionBase) {
      action.data = void 0;
      const execute = action.execute.bind(action);
      action.execute = () => whenRead(Object.values(action.getReferencedInputs() ?? {}), execute);
    }
    const icon = /^icon:(.*)/.exec(action.iconUrl ?? "")?.[1];
    if (icon === void 0) return;
    action.iconUrl = void 0;
    const renderButton = action.render.bind(action);
    action.render = () => {
      renderButton();
      const holder = document.createElement("span");
      (0, import_preact5.render)(/* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Icon, { name: icon, size: 17 }), holder);
      action.renderedElement?.prepend(...holder.children);
      if (!action.title) action.renderedElement?.setAttribute("aria-label", action.tooltip ?? icon);
    };
  }
  function pressOf(action, source) {
    return {
      verb: action instanceof AC4.ExecuteAction ? action.verb : void 0,
      title: action.title || action.tooltip || "",
      data: source?.data,
      inputs: valuesOf(Object.values(action.getReferencedInputs() ?? {}))
    };
  }
  function textOf(input) {
    return String(input.value ?? "");
  }
  function valuesOf(inputs) {
    return Object.fromEntries(inputs.flatMap((input) => input.id ? [[input.id, textOf(input)]] : []));
  }
  function markTabs(card) {
    for (const tab of card.querySelectorAll(".ac-pushButton[role=tab]")) {
      tab.parentElement?.setAttribute("role", "tablist");
      tab.ariaSelected = String(tab.classList.contains("style-positive"));
    }
  }
  function dropEchoes(card) {
    for (const button of card.querySelectorAll("button[title]")) {
      if (button.title === button.textContent?.trim()) button.removeAttribute("title");
    }
  }
  function nameInputs(card) {
    for (const input of card.querySelectorAll(
      ":is(input, select, textarea):not([aria-label], [aria-labelledby])"
    )) {
      input.setAttribute("aria-label", input.getAttribute("placeholder") || t("card.input"));
    }
  }

  // ui/src/cards/edits.ts
  function newEdits(kept) {
    return { values: new Map(kept?.values), visible: new Map(kept?.visible), secret: /* @__PURE__ */ new Set() };
  }
  var sending = Promise.resolve();
  function keepEdits(card, screen2, { values, visible, secret }) {
    const open = [...values].filter(([id]) => !secret.has(id));
    const edits = open.length > 0 ? { screen: screen2, values: open, visible: [...visible] } : null;
    sending = sending.then(() => call("keepEdits", { card, edits })).catch(console.error);
  }

  // ui/src/cards/place.ts
  var controls = "button, a[href], input, select, textarea, [tabindex]";
  function keepPlace(box, subCards) {
    const { scrollTop } = box;
    const opened = [...box.querySelectorAll(".expandable.expanded")].map((button) => locate(box, button));
    const active = document.activeElement;
    const findFocus = active && active !== box && box.contains(active) ? locate(box, active) : void 0;
    const caret = isText(active) ? [active.selectionStart, active.selectionEnd] : void 0;
    return () => {
      if (subCards) for (const find of opened) find()?.click();
      const focus = findFocus && (findFocus() ?? box);
      focus?.focus({ preventScroll: true });
      if (caret && isText(focus)) focus.setSelectionRange(...caret);
      box.scrollTop = scrollTop;
    };
  }
  function locate(box, control) {
    const mark = (element) => `${element.tagName} ${element.getAttribute("type")} ${element.textContent}`;
    const wanted = mark(control);
    const alike = () => [...box.querySelectorAll(controls)].filter((other) => mark(other) === wanted);
    const index = alike().indexOf(control);
    return () => alike()[index];
  }
  function isText(element) {
    return (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && element.selectionStart !== null;
  }

  // ui/src/cards/CardView.tsx
  var import_jsx_runtime15 = __toESM(require_libraries(), 1);
  function CardView(props) {
    const { state } = store.get();
    const user = state?.role.guarded ? `role ${state.role.name}` : `person ${state?.person}`;
    return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(OwnCard, { ...props }, user);
  }
  function OwnCard({ card, label: label2, drawnRef, onEnter }) {
    const ref = (0, import_hooks6.useRef)(null);
    const showing = (0, import_hooks6.useRef)({ id: card.id, edits: newEdits(), sent: [], pressing: /* @__PURE__ */ new Set() }).current;
    const [restored, setRestored] = (0, import_hooks6.useState)(false);
    const { body = {} } = card;
    const [json, screen2] = (0, import_hooks6.useMemo)(() => [JSON.stringify(body), screenOf(body)], [body]);
    const held = useHold(ref) && screen2 === showing.screen;
    const answer = store.get().events.findLast((event) => event.card?.slot === card.slot)?.seq;
    showing.id = card.id;
    const onPress2 = async (press2, button) => {
      const which = JSON.stringify([press2.verb, press2.title, press2.data]);
      if (showing.pressing.has(which)) return;
      showing.pressing.add(which);
      showing.sent = Object.keys(press2.inputs ?? {});
      const done = button && markBusy(button);
      const beside = card.slot === "assist" && isTalking(store.get());
      store.set({
        pressedAt: press2.verb && !beside ? (button ?? ref.current)?.getBoundingClientRect() : void 0
      });
      await attempt("press", { ...press2, card: showing.id });
      done?.();
      showing.pressing.delete(which);
    };
    const keep = () => drawnRef || keepEdits(showing.id, showing.screen ?? "", showing.edits);
    (0, import_hooks6.useEffect)(() => {
      if (drawnRef) return;
      void attempt("edits", { slot: card.slot }).then((kept) => {
        showing.kept = kept ?? void 0;
        setRestored(Boolean(kept));
      });
    }, []);
    const wanted = (0, import_hooks6.useRef)("");
    if (!held) wanted.current = `${locale()} ${answer} ${restored} ${json}`;
    (0, import_hooks6.useLayoutEffect)(() => {
      if (!ref.current) return;
      const before = showing.edits.values.size;
      redraw(ref.current, showing, { screen: screen2, answer }, (edits) => draw(body, edits, onPress2, keep));
      if (showing.edits.values.size < before) keep();
      if (drawnRef) drawnRef.current = showing.drawn;
    }, [wanted.current]);
    (0, import_hooks6.useEffect)(() => () => showing.drawn?.release(), []);
    function onKeyDown(event) {
      const field = event.target instanceof HTMLInputElement ? event.target : void 0;
      if (event.key !== "Enter" || !field || event.repeat || isComposing(event)) return;
      const own = field.parentElement?.querySelector(".ac-inlineActionButton");
      if (own) {
        if (!event.ctrlKey) own.click();
        return;
      }
      const buttons2 = ref.current?.querySelectorAll(
        ".ac-pushButton.style-positive:not([role=tab])"
      );
      if (onEnter) onEnter();
      else if (buttons2?.length === 1) buttons2[0]?.click();
    }
    return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(
      "section",
      {
        ref,
        class: "card",
        "data-slot": card.slot,
        tabIndex: 0,
        "aria-label": label2,
        onKeyDown
      }
    );
  }
  function markBusy(button) {
    const slow = setTimeout(() => button.classList.add("slow"), 300);
    button.ariaBusy = "true";
    return () => {
      clearTimeout(slow);
      button.classList.remove("slow");
      button.ariaBusy = "false";
    };
  }
  function redraw(box, showing, next, drawWith) {
    const [same, refreshed] = [next.screen === showing.screen, next.answer === showing.answer];
    const hadFocus = box.contains(document.activeElement);
    const restore2 = same ? keepPlace(box, refreshed) : void 0;
    let edits = same ? showing.edits : newEdits();
    if (!refreshed) {
      for (const id of showing.sent.splice(0)) edits.values.delete(id);
      edits.visible.clear();
    }
    if (showing.kept?.screen === next.screen) {
      if (edits.values.size === 0) edits = newEdits(showing.kept);
      showing.kept = void 0;
    }
    showing.drawn?.release();
    Object.assign(showing, next, { edits, drawn: void 0 });
    try {
      showing.drawn = drawWith(edits);
      box.replaceChildren(showing.drawn.element);
    } catch (error) {
      console.error(error);
      box.replaceChildren(t("card.broken"));
    }
    if (restore2) return restore2();
    box.scrollTop = 0;
    if (!hadFocus) return;
    const fields = box.querySelectorAll("input, select, textarea");
    (fields.length === 1 && fields[0]?.matches("[type=text]") ? fields[0] : box).focus({ preventScroll: true });
  }
  function useHold(ref) {
    const [held, setHeld] = (0, import_hooks6.useState)(false);
    (0, import_hooks6.useEffect)(() => {
      const done = new AbortController();
      const on = (target, types, listener) => {
        for (const type of types)
          target?.addEventListener(type, listener, { signal: done.signal, capture: true });
      };
      const release = () => setTimeout(() => setHeld(false));
      const opensList = ({ target }) => target instanceof Element && target.matches("select, [type=date]");
      on(ref.current, ["pointerdown", "compositionstart"], () => setHeld(true));
      on(ref.current, ["change", "compositionend"], release);
      on(
        ref.current,
        ["focusout"],
        (event) => opensList(event) && !ref.current?.matches(":active") && release()
      );
      on(window, ["pointerup", "pointercancel"], (event) => opensList(event) || release());
      return () => done.abort();
    }, []);
    return held;
  }

  // ui/src/controls/Dialog.tsx
  var import_hooks8 = __toESM(require_libraries(), 1);

  // ui/src/controls/Toast.tsx
  var import_hooks7 = __toESM(require_libraries(), 1);
  var import_jsx_runtime16 = __toESM(require_libraries(), 1);
  var dismiss = () => store.set({ toast: void 0 });
  function Toast() {
    const { toast } = store.get();
    (0, import_hooks7.useEffect)(() => {
      if (!toast) return;
      const timer = setTimeout(dismiss, Math.max(toast.failed ? 12e3 : 5e3, toast.text.length * 60));
      return () => clearTimeout(timer);
    }, [toast]);
    const ref = (0, import_hooks7.useRef)(null);
    (0, import_hooks7.useLayoutEffect)(() => {
      if (!ref.current || !toast) return;
      place(ref.current, toast.at);
      const card = document.querySelector(".card[data-slot=global]");
      if (toast.at && card?.textContent?.includes(toast.text)) ref.current.style.display = "none";
    });
    if (!toast) return null;
    return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("div", { ref, class: "toast", role: toast.failed ? "alert" : "status", children: [
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(Icon, { name: toast.failed ? "circle-alert" : "circle-check" }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("span", { children: toast.text }),
      /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(IconButton, { icon: "x", label: t("dismiss"), onClick: dismiss })
    ] });
  }
  function place(box, at) {
    box.removeAttribute("style");
    if (!at) return;
    const [gap, { width, height: height2 }] = [8, box.getBoundingClientRect()];
    const within = (start, size2, room) => Math.max(gap, Math.min(start, room - size2 - gap));
    const top2 = at.bottom + height2 + 2 * gap < innerHeight ? at.bottom + gap : at.top - height2 - gap;
    box.style.cssText = `margin: 0; right: auto; top: ${within(top2, height2, innerHeight)}px; left: ${within(at.left, width, innerWidth)}px`;
  }

  // ui/src/controls/Dialog.tsx
  var import_jsx_runtime17 = __toESM(require_libraries(), 1);
  function Dialog({ title, look, icon, children, onDismiss }) {
    const ref = (0, import_hooks8.useRef)(null);
    const heading = (0, import_hooks8.useId)();
    (0, import_hooks8.useLayoutEffect)(() => {
      const dialog = ref.current;
      dialog?.showModal();
      (dialog?.querySelector("input, textarea") ?? dialog)?.focus();
      return () => dialog?.close();
    }, []);
    function onKeyDown(event) {
      if (event.key !== "Escape" || isComposing(event)) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) onDismiss?.();
    }
    return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(
      "dialog",
      {
        ref,
        class: look,
        tabIndex: -1,
        "aria-labelledby": heading,
        onKeyDown,
        onCancel: (event) => {
          event.preventDefault();
          onDismiss?.();
        },
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)("div", { class: "dialog-head", children: [
            icon && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("span", { class: "emblem", children: /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Icon, { name: icon, size: 22 }) }),
            /* @__PURE__ */ (0, import_jsx_runtime17.jsx)("h2", { id: heading, children: title }),
            look === "sheet" && onDismiss && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(IconButton, { icon: "x", label: t("close"), onClick: onDismiss })
          ] }),
          children,
          /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Toast, {})
        ]
      }
    );
  }

  // ui/src/dialogs/Actions.tsx
  var import_hooks9 = __toESM(require_libraries(), 1);
  var import_jsx_runtime18 = __toESM(require_libraries(), 1);
  var pause = 600;
  function Actions({ children }) {
    const [ready, setReady] = (0, import_hooks9.useState)(false);
    (0, import_hooks9.useEffect)(() => {
      const timer = setTimeout(() => setReady(true), pause);
      return () => clearTimeout(timer);
    }, []);
    return /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("fieldset", { class: "dialog-actions", disabled: !ready, children });
  }

  // ui/src/dialogs/clicks.ts
  var buttons = "dialog button, .card :is(button, .ac-selectable)";
  function countDoubleClicksOnce() {
    let onButton = false;
    addEventListener(
      "click",
      (event) => {
        const before = onButton;
        const now = event.target instanceof Element && event.target.closest(buttons) !== null;
        if (event.detail < 2) onButton = now;
        else if (before || now) {
          event.preventDefault();
          event.stopImmediatePropagation();
        }
      },
      { capture: true }
    );
  }

  // ui/phone/screen.ts
  var screen = { unlocked: false, adrift: false };
  var refreshMs = 2e3;
  var presses = 0;
  var pressing = 0;
  function show(change) {
    Object.assign(screen, change);
    store.set({});
  }
  async function take({ card, language, unlocked }) {
    await speak(language);
    document.documentElement.lang = locale();
    if (screen.unlocked && !unlocked) store.set({ toast: void 0 });
    show({ card: card ?? screen.card, unlocked, adrift: false, asking: unlocked ? screen.asking : void 0 });
  }
  async function press(pressed, seal) {
    show({ asking: void 0 });
    [presses, pressing] = [presses + 1, pressing + 1];
    try {
      const reply = await post("press", { ...pressed, seal });
      if (reply.card) store.set({ events: [{ seq: presses, card: { slot: "global" } }] });
      await take(reply);
      if (reply.question) show({ asking: { press: pressed, ...reply.question } });
      store.set({ toast: reply.message ? { text: reply.message, failed: Boolean(reply.failed) } : void 0 });
    } catch {
      store.set({ toast: { text: t("phone.unsure"), failed: true } });
    } finally {
      pressing--;
    }
  }
  function cancel() {
    show({ asking: void 0 });
  }
  async function ask(name) {
    const before = name === "lock" ? ++presses : presses;
    try {
      const reply = await post(name, {});
      if (presses === before && pressing === 0) await take(reply);
    } catch {
      show({ adrift: true });
    }
  }
  async function keepFresh() {
    document.addEventListener("visibilitychange", async () => {
      document.body.classList.add("veiled");
      if (document.hidden) return;
      await ask("screen");
      document.body.classList.remove("veiled");
    });
    for (; ; ) {
      if (!document.hidden && pressing === 0) await ask("screen");
      await new Promise((resume) => setTimeout(resume, refreshMs));
    }
  }

  // ui/phone/main.tsx
  var import_jsx_runtime19 = __toESM(require_libraries(), 1);
  function Phone() {
    const { card, unlocked, adrift, asking } = screen;
    return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(import_jsx_runtime19.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("header", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("h1", { class: "grow", children: t("phone.title") }),
        unlocked && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Button, { icon: "lock", look: "quiet", onClick: () => ask("lock"), children: t("role.lock") })
      ] }),
      adrift && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Callout, { tone: "warning", children: t("phone.adrift") }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("main", { class: unlocked ? void 0 : "door", children: card && /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(CardView, { card: { id: "", slot: "global", body: card }, label: t("phone.title") }, unlocked) }),
      asking && /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(Dialog, { look: "prompt", icon: "triangle-alert", title: asking.press.title, onDismiss: cancel, children: [
        /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("p", { class: "dialog-text strong", children: asking.text }),
        /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)(Actions, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Button, { onClick: cancel, children: t("cancel") }),
          /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Button, { look: "primary", onClick: () => press(asking.press, asking.seal), children: asking.verb || t("approval.confirm") })
        ] })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Toast, {})
    ] });
  }
  countDoubleClicksOnce();
  takePresses(press);
  store.listen(() => (0, import_preact6.render)(/* @__PURE__ */ (0, import_jsx_runtime19.jsx)(Phone, {}), document.body));
  applyAppearance({ theme: "system", animations: true });
  void keepFresh();
})();
