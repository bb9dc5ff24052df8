"use strict";
(() => {
  var __create = Object.create;
  var __defProp = Object.defineProperty;
  var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
  var __getOwnPropNames = Object.getOwnPropertyNames;
  var __getProtoOf = Object.getPrototypeOf;
  var __hasOwnProp = Object.prototype.hasOwnProperty;
  var __require = /* @__PURE__ */ ((x) => typeof require !== "undefined" ? require : typeof Proxy !== "undefined" ? new Proxy(x, {
    get: (a, b) => (typeof require !== "undefined" ? require : a)[b]
  }) : x)(function(x) {
    if (typeof require !== "undefined") return require.apply(this, arguments);
    throw Error('Dynamic require of "' + x + '" is not supported');
  });
  var __commonJS = (cb, mod) => function __require2() {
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

  // ui/src/main.tsx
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

  // ui/src/transport.ts
  var retryMs = 500;
  function takeSecret() {
    if (location.hash.length > 1) {
      history.replaceState({ secret: location.hash.slice(1) }, "", location.pathname);
    }
    return history.state?.secret ?? "";
  }
  var secret = takeSecret();
  async function post(path, body) {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Window-Secret": secret },
      body: JSON.stringify(body)
    });
    if (!response.ok) {
      throw new Error((await response.text()).trim());
    }
    return response.json();
  }
  var call = (name, args) => post(`/call/${name}`, args);
  var watch = async (deliver) => {
    let after = 0;
    for (; ; ) {
      try {
        const updates = await post("/updates", { after });
        if (updates.length > 0) await deliver(updates);
        after = updates.at(-1)?.n ?? after;
      } catch (error) {
        console.error(error);
        await new Promise((resume) => setTimeout(resume, retryMs));
      }
    }
  };
  for (const type of ["click", "auxclick"]) {
    addEventListener(type, (event) => within(event, "a[href]") && event.preventDefault());
  }
  for (const type of ["dragenter", "dragover", "drop"]) {
    addEventListener(type, (event) => event.preventDefault());
  }
  addEventListener("contextmenu", (event) => {
    const copying = getSelection()?.isCollapsed === false && !within(event, "a[href], img");
    if (!copying && !within(event, "input, textarea")) {
      event.preventDefault();
    }
  });
  function within(event, selector) {
    return event.target instanceof Element && event.target.closest(selector) !== null;
  }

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
  function dollars(amount2) {
    return `$${amount2.toFixed(amount2 > 0 && amount2 < 0.1 ? 4 : 2)}`;
  }
  function spending({ input, output, cost }) {
    const tokens2 = t("usage.tokens", { n: input + output });
    return cost ? `${tokens2} \xB7 ${dollars(cost)}` : tokens2;
  }
  function moment(iso) {
    const date = new Date(iso);
    const today = date.toDateString() === (/* @__PURE__ */ new Date()).toDateString();
    return date.toLocaleString(locale(), { timeStyle: "short", dateStyle: today ? void 0 : "medium" });
  }

  // ui/src/store.ts
  var eventsKept = 200;
  function advance(page, update) {
    const { snapshot, event, delta } = update;
    let { events, draft } = page;
    if (snapshot) {
      events = snapshot.events ?? [];
      draft = snapshot.draft ?? "";
    }
    if (event) events = [...events, event];
    if (event?.kind === "user" && event.source !== "view" && event.source !== "unattended")
      events = events.slice(-eventsKept);
    if (event?.kind === "reply" || event?.kind === "end") draft = "";
    if (delta) draft += delta;
    const state = snapshot?.state ?? update.state ?? page.state;
    const next = { ...page, state, events, draft };
    if (page.state?.role.name !== state?.role.name || page.state?.person !== state?.person) next.attached = [];
    if (changedHands(page.state, state))
      return { ...next, screen: void 0, talking: void 0, toast: void 0 };
    if (delta || event?.kind === "reply" || event?.kind === "user" && !byButton(event)) next.talking = true;
    return event ? withAnswer(next, event) : next;
  }
  function byButton({ source }) {
    return source === "button" || source === "view";
  }
  function isTalking({ state, talking, events }) {
    if (!state || !hasScreens(state)) return true;
    const { chat, app, busy, global, panels = [] } = state;
    const talkedUp = global?.body ? !global.server : events.some(({ kind }) => kind === "reply") || panels.some(({ mode }) => mode === "compact");
    return chat === "ready" && (talking ?? Boolean(app.talks || app.dev || busy || talkedUp));
  }
  function hasScreens({ global, panels = [] }) {
    return Boolean(global?.body) || panels.some(({ mode }) => mode !== "mini");
  }
  function withAnswer(page, event) {
    const { kind, result, text: text2 } = event;
    if (kind === "user") return { ...page, toast: void 0 };
    if (kind === "notice" && text2 && !isTalking(page)) return { ...page, toast: { text: text2, failed: false } };
    if (!result || !page.pressedAt) return page;
    const failed = result.outcome === "failed";
    const words = result.message || (failed ? t("step.failed") : "");
    return {
      ...page,
      pressedAt: void 0,
      toast: words ? { text: words, failed, at: page.pressedAt } : void 0
    };
  }
  function changedHands(before, after) {
    if (after?.role.guarded) return false;
    return Boolean(before?.role.guarded) || before?.person !== after?.person;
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
  function show(screen) {
    store.set({ screen });
  }
  function addModel() {
    store.set({ screen: "settings", addingModel: true });
  }
  function toast(text2) {
    store.set({ toast: { text: text2, failed: false } });
  }

  // ui/src/appearance.ts
  var systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  function applyAppearance(chosen) {
    const system = systemIsDark.matches ? "dark" : "light";
    const theme = chosen.theme === "light" || chosen.theme === "dark" ? chosen.theme : system;
    Object.assign(document.documentElement.dataset, { theme, motion: chosen.animations ? "on" : "off" });
    systemIsDark.onchange = () => applyAppearance(chosen);
    store.set({ theme });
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
  function useCall(name, args, version) {
    const [answer, setAnswer] = (0, import_hooks.useState)({});
    const [round, setRound] = (0, import_hooks.useState)(0);
    (0, import_hooks.useEffect)(() => {
      let current = true;
      call(name, args).then(
        (value) => current && setAnswer({ value }),
        (error) => current && setAnswer({ error: messageOf(error) })
      );
      return () => {
        current = false;
      };
    }, [name, JSON.stringify(args), version, round]);
    return { ...answer, reload: () => setRound((n) => n + 1) };
  }
  function openLink(url) {
    if (isWebLink(url)) void attempt("openLink", { url });
  }
  function isWebLink(url) {
    return /^(https?:\/\/|mailto:)/i.test(url);
  }

  // ui/src/conversation/files.ts
  var mostMiB = 32;
  function attach(files) {
    store.set({ attached: [...store.get().attached ?? [], ...files], talking: true });
  }
  function detach(file) {
    store.set({ attached: store.get().attached?.filter((other) => other !== file) });
  }
  async function take(files) {
    const count2 = (change) => store.set({ reading: (store.get().reading ?? 0) + change });
    if (files.length > 0) store.set({ toast: void 0 });
    count2(files.length);
    for (const file of files) {
      const given = file instanceof File ? await contentOf(file) : file;
      const taken = given && await attempt("takeFile", given);
      if (taken) attach([taken]);
      count2(-1);
    }
  }
  function contentOf(file) {
    return new Promise((done) => {
      const refuse = (phrase) => {
        store.set({ toast: { text: t(phrase, { name: file.name, limit: mostMiB }), failed: true } });
        done(void 0);
      };
      if (file.size > mostMiB * 2 ** 20) return refuse("file.tooLarge");
      const reader = new FileReader();
      reader.onload = () => done({ name: file.name, data: String(reader.result).split(";base64,")[1] ?? "" });
      reader.onerror = () => refuse("file.unreadable");
      reader.readAsDataURL(file);
    });
  }
  async function pickFile(title) {
    const path = await attempt("pickPath", { mode: "open", title });
    if (path) await take([{ path }]);
  }
  function takeDrops() {
    addEventListener("drop", async ({ dataTransfer }) => {
      const files = [...dataTransfer?.files ?? []];
      if (files.length > 0) await take(files);
      else if (dataTransfer?.types.some((type) => type === "Files" || type === "text/uri-list"))
        await take(await attempt("dropped", {}) ?? []);
    });
  }
  async function takePaste(event) {
    const [files, text2] = [
      [...event.clipboardData?.files ?? []],
      event.clipboardData?.getData("text/plain") ?? ""
    ];
    if (files.length > 0 && (!text2 || files.some(({ name }) => text2.includes(name)))) {
      event.preventDefault();
      void take(files);
      return "";
    }
    if (text2 && !/^(file:\/)?\//.test(text2)) return "";
    const given = await call("pasted", {}).catch(() => null) ?? [];
    void take(given);
    return given.length > 0 ? text2 : "";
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

  // ui/src/window/activity.ts
  var reportEveryMs = 500;
  function reportActivity() {
    let last = Number.NEGATIVE_INFINITY;
    const report = ({ timeStamp }) => {
      if (!store.get().state?.role.guarded || timeStamp - last < reportEveryMs) return;
      last = timeStamp;
      call("active", {}).catch(console.error);
    };
    for (const type of ["keydown", "input", "pointerdown", "wheel"])
      addEventListener(type, report, { capture: true, passive: true });
  }

  // ui/src/window/Window.tsx
  var import_hooks34 = __toESM(require_libraries(), 1);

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
  function Spinner() {
    return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("span", { class: "spinner", children: /* @__PURE__ */ (0, import_jsx_runtime.jsx)(Icon, { name: "loader-circle", size: 16 }) });
  }

  // ui/src/controls/Notes.tsx
  var import_jsx_runtime2 = __toESM(require_libraries(), 1);
  function Empty(props) {
    return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)("div", { class: "empty", children: [
      /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("span", { class: "emblem", children: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Icon, { name: props.icon, size: 24 }) }),
      /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("h2", { children: props.title }),
      props.text && /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("p", { children: props.text }),
      props.children
    ] });
  }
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
    return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)("div", { class: "callout", "data-tone": tone2, role: tone2 === "attention" ? "alert" : "status", children: [
      /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Icon, { name: calloutIcons[tone2] }),
      /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("div", { children })
    ] });
  }
  function Badge({ tone: tone2, children }) {
    return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("span", { class: "badge", "data-tone": tone2, children });
  }
  function Meter({ share, label: label2, tone: tone2 }) {
    const percent = share === void 0 ? void 0 : Math.round(Math.min(1, Math.max(0, share)) * 100);
    return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(
      "div",
      {
        class: "meter",
        role: "progressbar",
        "aria-label": label2,
        "aria-valuenow": percent,
        "data-tone": tone2 ?? "accent",
        children: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)("div", { style: { width: `${percent ?? 30}%` } })
      }
    );
  }

  // ui/src/controls/Toast.tsx
  var import_hooks3 = __toESM(require_libraries(), 1);

  // ui/src/controls/Button.tsx
  var import_hooks2 = __toESM(require_libraries(), 1);
  var import_jsx_runtime3 = __toESM(require_libraries(), 1);
  function Button({ children, icon, look, disabled, onClick }) {
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)(
      "button",
      {
        type: onClick ? "button" : "submit",
        class: `button ${look ?? ""}`,
        disabled,
        onClick,
        children: [
          icon && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Icon, { name: icon, size: 16 }),
          children
        ]
      }
    );
  }
  function IconButton({ icon, label: label2, pressed, onClick }) {
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(
      "button",
      {
        type: "button",
        class: "icon-button",
        title: label2,
        "aria-label": label2,
        "aria-pressed": pressed,
        onClick,
        children: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Icon, { name: icon })
      }
    );
  }
  function CopyButton({ text: text2, label: label2 = t("copy") }) {
    const [copied, setCopied] = (0, import_hooks2.useState)(false);
    (0, import_hooks2.useEffect)(() => {
      if (!copied) return;
      const timer = setTimeout(() => setCopied(false), 1500);
      return () => clearTimeout(timer);
    }, [copied]);
    const copy = async () => setCopied(await attempt("copy", { text: text2 }) !== void 0);
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(IconButton, { icon: copied ? "check" : "copy", label: copied ? t("copied") : label2, onClick: copy });
  }

  // ui/src/controls/Toast.tsx
  var import_jsx_runtime4 = __toESM(require_libraries(), 1);
  var dismiss = () => store.set({ toast: void 0 });
  function Toast() {
    const { toast: toast2 } = store.get();
    (0, import_hooks3.useEffect)(() => {
      if (!toast2) return;
      const timer = setTimeout(dismiss, Math.max(toast2.failed ? 12e3 : 5e3, toast2.text.length * 60));
      return () => clearTimeout(timer);
    }, [toast2]);
    const ref = (0, import_hooks3.useRef)(null);
    (0, import_hooks3.useLayoutEffect)(() => {
      if (!ref.current || !toast2) return;
      place(ref.current, toast2.at);
      const card = document.querySelector(".card[data-slot=global]");
      if (toast2.at && card?.textContent?.includes(toast2.text)) ref.current.style.display = "none";
    });
    if (!toast2) return null;
    return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("div", { ref, class: "toast", role: toast2.failed ? "alert" : "status", children: [
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Icon, { name: toast2.failed ? "circle-alert" : "circle-check" }),
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("span", { children: toast2.text }),
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(IconButton, { icon: "x", label: t("dismiss"), onClick: dismiss })
    ] });
  }
  function place(box, at2) {
    box.removeAttribute("style");
    if (!at2) return;
    const [gap, { width, height: height2 }] = [8, box.getBoundingClientRect()];
    const within2 = (start, size2, room) => Math.max(gap, Math.min(start, room - size2 - gap));
    const top2 = at2.bottom + height2 + 2 * gap < innerHeight ? at2.bottom + gap : at2.top - height2 - gap;
    box.style.cssText = `margin: 0; right: auto; top: ${within2(top2, height2, innerHeight)}px; left: ${within2(at2.left, width, innerWidth)}px`;
  }

  // ui/src/dialogs/QuestionDialog.tsx
  var import_hooks12 = __toESM(require_libraries(), 1);

  // ui/src/cards/CardView.tsx
  var import_hooks7 = __toESM(require_libraries(), 1);

  // ui/src/controls/keys.ts
  function isComposing(event) {
    return event.isComposing || event.keyCode === 229;
  }
  function rove(event, list) {
    const items = [...list.querySelectorAll("[role=tab], [role^=menuitem]")];
    const at2 = items.indexOf(document.activeElement);
    const moves = {
      ArrowDown: at2 + 1,
      ArrowRight: at2 + 1,
      ArrowUp: at2 - 1,
      ArrowLeft: at2 - 1,
      Home: 0,
      End: -1
    };
    const to = moves[event.key];
    if (to === void 0) return void 0;
    event.preventDefault();
    const item = items.at(to % items.length);
    item?.focus();
    return item;
  }

  // ui/src/cards/draw.tsx
  var AC4 = __toESM(require_adaptivecards(), 1);
  var import_preact5 = __toESM(require_libraries(), 1);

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
    rules.svg = (tokens2, i) => drawing(tokens2[i]?.content ?? "");
    rules.fence = (tokens2, i, ...rest) => {
      const { info = "", content = "" } = tokens2[i] ?? {};
      if (info.trim() === "svg" && content.includes("</svg>")) return drawing(content);
      return code?.(tokens2, i, ...rest) ?? "";
    };
    rules.image = (tokens2, i) => {
      const address = String(tokens2[i]?.attrGet("src") ?? "");
      const alt = escapeHtml(tokens2[i]?.content || t("image.label"));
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
  var import_jsx_runtime5 = __toESM(require_libraries(), 1);
  var colours = ["violet", "teal", "orange", "pink", "blue", "green", "purple", "grey"];
  function Avatar({ source }) {
    const [name, letters, size2] = [text(source.name), [...text(source.text)], number(source.size) ?? 40];
    const named = colours.indexOf(text(source.hue));
    const own = letters.reduce((sum2, letter) => sum2 + (letter.codePointAt(0) ?? 0), 0) % colours.length;
    return /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(
      "span",
      {
        class: "avatar",
        "aria-hidden": "true",
        "data-letter": name ? void 0 : letters[0]?.toUpperCase(),
        "data-chosen": source.chosen === true,
        style: { "--size": `${size2}px`, "--colour": `var(--series-${named < 0 ? own : named})` },
        children: name && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Icon, { name, size: Math.round(size2 * 0.58) })
      }
    );
  }

  // ui/src/cards/Countdown.tsx
  var import_hooks4 = __toESM(require_libraries(), 1);
  var import_jsx_runtime6 = __toESM(require_libraries(), 1);
  function Countdown({ source }) {
    const left = useSecondsLeft(Math.max(0, number(source.seconds) ?? 0), source.running === true);
    const [total, label2, time] = [number(source.total), text(source.label), clock(left)];
    const share = total ? Math.min(1, left / total) : 0;
    const [ref, lost] = useOutOfSight(source.pinned === true);
    return /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)(
      "div",
      {
        ref,
        class: total === void 0 ? "countdown" : "countdown ringed",
        role: "timer",
        "data-tone": tone(source.color) ?? "accent",
        children: [
          total !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime6.jsxs)("svg", { viewBox: "0 0 100 100", "aria-hidden": "true", children: [
            /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("circle", { class: "track", cx: "50", cy: "50", r: "46" }),
            share > 0 && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("circle", { cx: "50", cy: "50", r: "46", pathLength: 100, "stroke-dasharray": `${share * 100} 100` })
          ] }),
          /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("strong", { "data-long": time.length > 7, children: time }),
          label2 && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("span", { children: label2 }),
          lost && /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("b", { class: "pinned", "aria-hidden": "true", children: time })
        ]
      }
    );
  }
  function useOutOfSight(watched) {
    const ref = (0, import_hooks4.useRef)(null);
    const [lost, setLost] = (0, import_hooks4.useState)(false);
    (0, import_hooks4.useEffect)(() => {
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
    const [passed, setPassed] = (0, import_hooks4.useState)(0);
    (0, import_hooks4.useEffect)(() => {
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
  var import_hooks5 = __toESM(require_libraries(), 1);
  var import_jsx_runtime7 = __toESM(require_libraries(), 1);
  function Figure({ title, facts, keys, height: height2, square, children }) {
    const ref = (0, import_hooks5.useRef)(null);
    const [width, setWidth] = (0, import_hooks5.useState)(0);
    (0, import_hooks5.useLayoutEffect)(() => {
      const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
      if (ref.current) observer.observe(ref.current);
      return () => observer.disconnect();
    }, []);
    const named = keys.filter((key) => key.legend);
    return /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("figure", { ref, class: "chart", children: [
      title && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("figcaption", { children: title }),
      facts.length === 0 ? /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("p", { class: "chart-empty", children: t("chart.empty") }) : /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("div", { class: square ? "beside" : void 0, children: [
        /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
          "svg",
          {
            width: square ? height2 : "100%",
            height: height2,
            role: "img",
            "aria-label": [title || t("chart.label"), ...facts].join("; "),
            children: width > 0 && children(square ? height2 : width)
          }
        ),
        named.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("ul", { class: "keys", children: named.map(({ legend, colour, value }) => /* @__PURE__ */ (0, import_jsx_runtime7.jsxs)("li", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("i", { style: { background: colour } }),
          /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("span", { children: legend }),
          value && /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("b", { children: value })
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
  var import_jsx_runtime8 = __toESM(require_libraries(), 1);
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
    return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(Figure, { title: text(source.title), facts, keys: slices, height: size, square: true, children: () => /* @__PURE__ */ (0, import_jsx_runtime8.jsxs)("g", { transform: `translate(${size / 2} ${size / 2})`, children: [
      slices.map(({ share, colour }, i) => /* @__PURE__ */ (0, import_jsx_runtime8.jsx)(
        "circle",
        {
          class: "slice",
          r: size / 2 - 10,
          pathLength: 100,
          stroke: colour,
          "stroke-dasharray": `${Math.max(0.3, share / total * 100 - gap)} 100`,
          transform: `rotate(${sum(shares.slice(0, i)) / total * 360 - 90})`,
          children: /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("title", { children: facts[i] })
        },
        i
      )),
      /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("text", { class: "total", y: 5, "text-anchor": "middle", children: fit(amount(total, unit), 88) })
    ] }) });
  }

  // ui/src/cards/charts/Plot.tsx
  var import_jsx_runtime9 = __toESM(require_libraries(), 1);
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
    return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Figure, { title: text(source.title), facts, keys: [...table.series, goalKey], height, children: (width) => {
      const band = Math.max(1, width - left) / table.labels.length;
      const x = (column) => left + band * (column + 0.5);
      const every = Math.ceil((Math.min(70, Math.max(...table.labels.map(widthOf))) + 6) / band);
      return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)(import_jsx_runtime9.Fragment, { children: [
        marks.map((mark) => /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("g", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("line", { class: "grid", x1: left, x2: width, y1: y(mark), y2: y(mark) }),
          /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("text", { x: left - 8, y: y(mark) + 4, "text-anchor": "end", children: name(mark) })
        ] }, mark)),
        children({ x, y, band }),
        goal !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("line", { class: "goal", x1: left, x2: width, y1: y(goal), y2: y(goal) }),
        table.labels.map((label2, i) => /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("g", { children: [
          i % every === 0 && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("text", { x: x(i), y: height - 6, "text-anchor": "middle", children: fit(label2, band * every) }),
          /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("rect", { class: "hover", x: x(i) - band / 2, y: top, width: band, height: bottom - top, rx: 6, children: /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("title", { children: facts[i] }) })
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
    return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Plot, { source: props.source, table, reach: [0, ...columns.flat().map((part) => part.to)], children: ({ x, y, band }) => {
      const width = Math.min(40, band * 0.62);
      return columns.flatMap(
        (parts, i) => parts.map(({ colour, from, to }) => {
          const size2 = Math.max(2, Math.abs(y(from) - y(to)) - 1);
          const edge = to > from ? y(from) - size2 : y(from);
          return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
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
    return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Plot, { source: props.source, table, reach, children: ({ x, y, band }) => table.series.map(({ legend, colour, values }) => {
      const points = values.flatMap((value, i) => value === void 0 ? [] : [[x(i), y(value)]]);
      return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("g", { fill: colour, children: [
        /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("polyline", { points: points.join(" "), stroke: colour }),
        (band > 16 || points.length === 1) && points.map(([cx, cy]) => /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("circle", { cx, cy, r: 3.5 }, cx))
      ] }, legend);
    }) });
  }

  // ui/src/cards/charts/HorizontalBars.tsx
  var import_jsx_runtime10 = __toESM(require_libraries(), 1);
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
    return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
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
          return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)(import_jsx_runtime10.Fragment, { children: [
            rows.map(({ label: label2, parts, total, fact }, i) => /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("g", { transform: `translate(0 ${i * row})`, children: [
              /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("title", { children: fact }),
              /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("text", { class: "strong", y: 19, children: fit(label2, left - 13) }),
              /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("rect", { class: "track", x: left, y: 8, width: span, height: 14, rx: 4 }),
              parts.map(({ colour, from, to }) => /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(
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
              /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("text", { x: width, y: 19, "text-anchor": "end", children: total })
            ] }, i)),
            goal !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("line", { class: "goal", x1: x(goal), x2: x(goal), y2: rows.length * row })
          ] });
        }
      }
    );
  }

  // ui/src/cards/charts/Timeline.tsx
  var import_jsx_runtime11 = __toESM(require_libraries(), 1);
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
    return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(Figure, { title: text(source.title), facts, keys: [...keys.values()], height: bottom2 + 20, children: (width) => {
      const left = Math.min(width * 0.3, Math.max(...rows.map(({ label: label2 }) => widthOf(label2)))) + 16;
      const span = Math.max(1, width - left - 16);
      const x = (minute) => left + (Math.min(end, Math.max(start, minute)) - start) / (end - start) * span;
      const step = [60, 120, 180, 240, 360].find((minutes) => minutes / (end - start) * span > 48) ?? 720;
      const hours = Array.from({ length: 49 }, (_, i) => i * step).filter(
        (minute) => minute >= start && minute <= end
      );
      return /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)(import_jsx_runtime11.Fragment, { children: [
        hours.map((minute) => /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("g", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("line", { class: "grid", x1: x(minute), x2: x(minute), y2: bottom2 }),
          /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("text", { x: x(minute), y: bottom2 + 15, "text-anchor": "middle", children: timeOfDay(minute) })
        ] }, minute)),
        rows.map(({ label: label2, spans }, i) => /* @__PURE__ */ (0, import_jsx_runtime11.jsxs)("g", { transform: `translate(0 ${i * row2})`, children: [
          /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("text", { class: "strong", y: 18, children: fit(label2, left - 15) }),
          /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("rect", { class: "track", x: left, y: 6, width: span, height: 16, rx: 4 }),
          spans.filter(({ from, to }) => to >= start && from <= end).map(({ from, to, colour, fact }) => /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(
            "rect",
            {
              x: x(from),
              y: 6,
              width: Math.max(3, x(to) - x(from)),
              height: 16,
              rx: 3,
              fill: colour,
              children: /* @__PURE__ */ (0, import_jsx_runtime11.jsx)("title", { children: fact })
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
  var import_jsx_runtime12 = __toESM(require_libraries(), 1);
  var patienceMs = 800;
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
      this.patience = setTimeout(() => this.complain(), patienceMs);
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
        /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)(import_jsx_runtime12.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("small", { "aria-live": "polite", "data-wrong": Boolean(complaint), children: complaint ?? (echo && echo !== this.box.value.trim() ? `= ${echo}` : "") }),
          complaint && choices?.map((choice) => /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { onClick: () => this.choose(choice), children: choice }, choice)),
          none && /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("label", { class: "check", children: [
            /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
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
  var import_hooks6 = __toESM(require_libraries(), 1);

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
  var import_jsx_runtime13 = __toESM(require_libraries(), 1);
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
      (0, import_preact3.render)(/* @__PURE__ */ (0, import_jsx_runtime13.jsx)(WeekGrid, { start: this.week, onChange: change }), holder);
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
    const [week, setWeek] = (0, import_hooks6.useState)(start);
    const [at2, setAt] = (0, import_hooks6.useState)({ day: 0, slot: 16 * 60 / slotMinutes });
    const stroke = (0, import_hooks6.useRef)(void 0);
    function set(hours, which = (day3) => day3 === at2.day) {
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
      const slot = Math.min(slots - 1, Math.max(0, at2.slot + (across ?? 0)));
      if (!across && !down && event.key !== " ") return;
      event.preventDefault();
      if (across && event.shiftKey) return extend(at2.day, at2.slot, slot);
      stroke.current = void 0;
      if (across) return setAt({ ...at2, slot });
      if (!down) return set(paint(week[at2.day] ?? [], slot, slot));
      const tracks = event.currentTarget.parentElement?.querySelectorAll(
        ".track"
      );
      tracks?.[at2.day + down]?.focus();
    }
    const share = (minutes) => `${minutes / dayMinutes * 100}%`;
    const day2 = nameOf(at2.day, "long");
    return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)(import_jsx_runtime13.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("div", { class: "week-grid", children: [
        /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("div", { class: "week-hours", "aria-hidden": "true", children: [0, 3, 6, 9, 12, 15, 18, 21].map((hour) => /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("span", { children: [
          hour,
          ":00"
        ] }, hour)) }),
        week.map((hours, i) => [
          /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("b", { "data-current": i === at2.day, children: nameOf(i, "short") }, "day"),
          /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
            "div",
            {
              class: "track",
              role: "slider",
              tabIndex: i === at2.day ? 0 : -1,
              "aria-label": `${nameOf(i, "long")}: ${inWords(hours)}`,
              "aria-valuemin": 0,
              "aria-valuemax": slots - 1,
              "aria-valuenow": at2.slot,
              "aria-valuetext": t(covers(hours, at2.slot) ? "week.on" : "week.off", {
                time: clock2(at2.slot * slotMinutes)
              }),
              "data-all": isAllDay(hours),
              style: { "--cursor": share(at2.slot * slotMinutes) },
              onFocus: () => setAt((at3) => ({ ...at3, day: i })),
              onPointerDown: (event) => onPointer(i, event),
              onPointerMove: (event) => onPointer(i, event),
              onPointerUp: () => {
                stroke.current = void 0;
              },
              onPointerCancel: () => stroke.current && set(stroke.current.before, (other) => other === i),
              onKeyDown,
              children: hours.map(([from, to]) => /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("i", { style: { left: share(from), width: share(to - from) } }, from))
            },
            "track"
          ),
          /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("small", { children: inWords(hours) }, "words")
        ])
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("p", { class: "subtle", children: t("week.how") }),
      /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("div", { class: "week-buttons", children: [
        /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
          Button,
          {
            icon: "copy",
            onClick: () => set(week[at2.day] ?? [], (other) => other < schoolDays === at2.day < schoolDays),
            children: t(at2.day < schoolDays ? "week.copySchool" : "week.copyWeekend", { day: day2 })
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Button, { onClick: () => set(allDay), children: t("week.setAllDay", { day: day2 }) }),
        /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Button, { onClick: () => set([]), children: t("week.setNone", { day: day2 }) })
      ] })
    ] });
  }

  // ui/src/cards/elements.tsx
  var import_jsx_runtime14 = __toESM(require_libraries(), 1);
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
      (0, import_preact4.render)(/* @__PURE__ */ (0, import_jsx_runtime14.jsx)(this.View, { source: this.source, palette: this.palette }), holder);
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
    return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { class: "card-icon", "data-tone": tone(source.color), children: /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Icon, { name: text(source.name), size: size2 }) });
  }
  function CardBadge({ source }) {
    return /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Badge, { tone: tone(source.style), children: text(source.text) });
  }
  function ProgressBar({ source }) {
    const [value, max, label2] = [number(source.value), number(source.max) ?? 100, text(source.label)];
    const share = value === void 0 ? void 0 : max > 0 ? value / max : 0;
    return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { class: "progress", children: [
      label2 && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)("span", { children: label2 }),
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Meter, { share, label: label2 || t("card.progress"), tone: tone(source.color) })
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
        /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Button, { icon: "folder-open", onClick: () => this.browse(), children: t("card.browse") }),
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
  var import_jsx_runtime15 = __toESM(require_libraries(), 1);
  AC4.GlobalSettings.setTabIndexAtCardRoot = false;
  AC4.GlobalSettings.useMarkdownInRadioButtonAndCheckbox = false;
  AC4.GlobalSettings.allowMoreThanMaxActionsInOverflowMenu = true;
  AC4.Strings.defaults.overflowButtonText = () => "\xB7\xB7\xB7";
  AC4.Strings.defaults.overflowButtonTooltip = () => t("card.more");
  AC4.AdaptiveCard.onProcessMarkdown = (text2, result) => {
    result.outputHtml = markdown(text2);
    result.didProcess = true;
  };
  function draw(body, edits, onPress, onEdit) {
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
        onPress(pressOf(action, sources.get(action)), action.renderedElement);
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
      (0, import_preact5.render)(/* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Icon, { name: icon, size: 17 }), holder);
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
  function keepEdits(card, screen, { values, visible, secret: secret2 }) {
    const open = [...values].filter(([id]) => !secret2.has(id));
    const edits = open.length > 0 ? { screen, values: open, visible: [...visible] } : null;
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
  var import_jsx_runtime16 = __toESM(require_libraries(), 1);
  function CardView(props) {
    const { state } = store.get();
    const user = state?.role.guarded ? `role ${state.role.name}` : `person ${state?.person}`;
    return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(OwnCard, { ...props }, user);
  }
  function OwnCard({ card, label: label2, drawnRef, onEnter }) {
    const ref = (0, import_hooks7.useRef)(null);
    const showing = (0, import_hooks7.useRef)({ id: card.id, edits: newEdits(), sent: [], pressing: /* @__PURE__ */ new Set() }).current;
    const [restored, setRestored] = (0, import_hooks7.useState)(false);
    const { body = {} } = card;
    const [json, screen] = (0, import_hooks7.useMemo)(() => [JSON.stringify(body), screenOf(body)], [body]);
    const held = useHold(ref) && screen === showing.screen;
    const answer = store.get().events.findLast((event) => event.card?.slot === card.slot)?.seq;
    showing.id = card.id;
    const onPress = async (press, button) => {
      const which = JSON.stringify([press.verb, press.title, press.data]);
      if (showing.pressing.has(which)) return;
      showing.pressing.add(which);
      showing.sent = Object.keys(press.inputs ?? {});
      const done = button && markBusy(button);
      const beside = card.slot === "assist" && isTalking(store.get());
      store.set({
        pressedAt: press.verb && !beside ? (button ?? ref.current)?.getBoundingClientRect() : void 0
      });
      await attempt("press", { ...press, card: showing.id });
      done?.();
      showing.pressing.delete(which);
    };
    const keep = () => drawnRef || keepEdits(showing.id, showing.screen ?? "", showing.edits);
    (0, import_hooks7.useEffect)(() => {
      if (drawnRef) return;
      void attempt("edits", { slot: card.slot }).then((kept) => {
        showing.kept = kept ?? void 0;
        setRestored(Boolean(kept));
      });
    }, []);
    const wanted = (0, import_hooks7.useRef)("");
    if (!held) wanted.current = `${locale()} ${answer} ${restored} ${json}`;
    (0, import_hooks7.useLayoutEffect)(() => {
      if (!ref.current) return;
      const before = showing.edits.values.size;
      redraw(ref.current, showing, { screen, answer }, (edits) => draw(body, edits, onPress, keep));
      if (showing.edits.values.size < before) keep();
      if (drawnRef) drawnRef.current = showing.drawn;
    }, [wanted.current]);
    (0, import_hooks7.useEffect)(() => () => showing.drawn?.release(), []);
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
    return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(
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
    const [held, setHeld] = (0, import_hooks7.useState)(false);
    (0, import_hooks7.useEffect)(() => {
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
  function StopTask() {
    if (!store.get().state?.busy) return null;
    return /* @__PURE__ */ (0, import_jsx_runtime18.jsx)("span", { class: "grow", children: /* @__PURE__ */ (0, import_jsx_runtime18.jsx)(Button, { icon: "circle-stop", look: "quiet", onClick: () => attempt("stop", {}), children: t("approval.stop") }) });
  }

  // ui/src/dialogs/Diff.tsx
  var import_hooks10 = __toESM(require_libraries(), 1);
  var import_jsx_runtime19 = __toESM(require_libraries(), 1);
  function runsOf(diff) {
    const runs = [];
    const lines = diff.replace(/\r?\n$/, "").split(/\r?\n/);
    for (let i = 0; i < lines.length; i++) {
      const [line = "", next = "", third = ""] = lines.slice(i, i + 3);
      if (line.startsWith("--- ") && next.startsWith("+++ ") && third.startsWith("@@")) {
        const names2 = [line, next].map((header) => header.slice(4).replace(/^[ab]\//, ""));
        runs.push({
          kind: "file",
          text: [...new Set(names2)].filter((name) => name !== "/dev/null").join(" \u2192 ")
        });
        i += 2;
      } else if (line.startsWith("@@")) {
        runs.push({ kind: "gap", text: "\u22EF" });
      } else if (!line.startsWith("\\ No newline")) {
        const kind = line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same";
        const last = runs.at(-1);
        if (last?.kind === kind) last.text += `
${line}`;
        else runs.push({ kind, text: line });
      }
    }
    return runs;
  }
  function Diff({ text: text2 }) {
    const runs = (0, import_hooks10.useMemo)(() => runsOf(text2), [text2]);
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("section", { class: "diff", tabIndex: 0, "aria-label": t("approval.changes"), children: runs.map((run, i) => /* @__PURE__ */ (0, import_jsx_runtime19.jsx)("pre", { class: run.kind, children: run.text }, i)) })
    );
  }

  // ui/src/dialogs/SecretForm.tsx
  var import_hooks11 = __toESM(require_libraries(), 1);
  var import_jsx_runtime20 = __toESM(require_libraries(), 1);
  var again = (field) => `${field.name} again`;
  function SecretForm({ question, answer }) {
    const fields = question.fields ?? [];
    const [slip, setSlip] = (0, import_hooks11.useState)();
    function submit(form) {
      const data = new FormData(form);
      const typed = (name) => String(data.get(name) ?? "");
      const focus = (name) => form.elements.namedItem(name).select();
      const missing = fields.find((field) => !field.skip && !typed(field.name));
      const different = fields.find((field) => field.repeat && typed(field.name) !== typed(again(field)));
      if (missing) {
        setSlip(t("secret.missing", { name: missing.title }));
        focus(missing.name);
      } else if (different) {
        setSlip(t("secret.different"));
        focus(again(different));
      } else {
        setSlip(void 0);
        void answer({ yes: true, values: Object.fromEntries(fields.map(({ name }) => [name, typed(name)])) });
        form.reset();
        form.querySelector("input")?.focus();
      }
    }
    const error = slip ?? question.error;
    return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(
      "form",
      {
        class: "stack",
        onSubmit: (event) => {
          event.preventDefault();
          submit(event.currentTarget);
        },
        children: [
          fields.map((field) => /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("div", { class: "stack", children: [
            /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(
              SecretInput,
              {
                name: field.name,
                title: field.skip ? t("secret.optional", { name: field.title }) : field.title,
                hint: field.hint
              }
            ),
            field.repeat && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(SecretInput, { name: again(field), title: t("secret.again") })
          ] }, field.name)),
          error && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Callout, { tone: "attention", children: error }),
          /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("div", { class: "dialog-actions", children: [
            /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(StopTask, {}),
            /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Button, { onClick: () => answer({ yes: false }), children: t("cancel") }),
            /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Button, { look: "primary", children: t("secret.submit") })
          ] })
        ]
      }
    );
  }
  function SecretInput({ name, title, hint }) {
    return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)("label", { class: "field", children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("span", { children: title }),
      /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("input", { class: "secret", type: "password", name, autocomplete: "off" }),
      hint && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)("small", { children: hint })
    ] });
  }

  // ui/src/dialogs/QuestionDialog.tsx
  var import_jsx_runtime21 = __toESM(require_libraries(), 1);
  var kinds2 = {
    approval: { icon: "shield-check", Body: Approval },
    secret: { icon: "lock-keyhole", Body: SecretForm },
    reveal: { icon: "key-round", Body: Reveal },
    form: { icon: "clipboard-list", Body: Form }
  };
  function QuestionDialog({ question }) {
    const { icon, Body } = kinds2[question.kind];
    const answer = (answer2) => attempt("answer", { id: question.id, answer: answer2 });
    const onDismiss = question.kind === "reveal" ? void 0 : () => answer({ yes: false });
    const wide = question.diff || question.sensitive || question.always || question.verb && question.fields || question.fields?.some((field) => field.literal);
    return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(
      Dialog,
      {
        look: wide && question.kind === "approval" ? "prompt wide" : "prompt",
        icon: question.confirm ? "triangle-alert" : icon,
        title: question.title,
        onDismiss,
        children: [
          question.text && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("p", { class: question.confirm ? "dialog-text strong" : "dialog-text", children: question.text }),
          /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Body, { question, answer })
        ]
      }
    );
  }
  function Approval({ question, answer }) {
    return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(import_jsx_runtime21.Fragment, { children: [
      question.fields?.length ? /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("dl", { class: "facts", tabIndex: 0, children: question.fields.map((field) => /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("dt", { children: field.title }),
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("dd", { class: field.literal ? "literal" : void 0, children: field.value })
      ] }, field.name)) }) : null,
      question.diff && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Diff, { text: question.diff }),
      question.permanent && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Callout, { tone: "warning", children: t("approval.permanent") }),
      question.always && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("small", { class: "dialog-text", children: question.place ? t("approval.alwaysIn", { place: question.place }) : t("approval.alwaysHere") }),
      /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(Actions, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(StopTask, {}),
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Button, { onClick: () => answer({ yes: false }), children: t(question.confirm || question.verb ? "cancel" : "approval.deny") }),
        question.always && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Button, { onClick: () => answer({ yes: true, always: true }), children: t("approval.always") }),
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(
          Button,
          {
            look: question.confirm && question.permanent ? "danger" : "primary",
            onClick: () => answer({ yes: true }),
            children: yesLabel(question)
          }
        )
      ] })
    ] });
  }
  function yesLabel({ confirm, verb, always }) {
    if (confirm || verb) return verb || t("approval.confirm");
    return t(always ? "approval.once" : "approval.allow");
  }
  function Reveal({ question, answer }) {
    return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(import_jsx_runtime21.Fragment, { children: [
      question.fields?.map((field) => /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("div", { class: "field", children: [
        field.title !== question.title && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("span", { children: field.title }),
        field.picture && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("img", { class: "qr", src: field.picture, alt: t("reveal.qr") }),
        /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)("div", { class: field.picture ? "revealed small" : "revealed", children: [
          /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("code", { children: field.value }),
          /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(CopyButton, { text: field.value ?? "" })
        ] }),
        field.hint && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("small", { children: field.hint })
      ] }, field.name)),
      /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Actions, { children: /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Button, { look: "primary", onClick: () => answer({ yes: true }), children: t(question.fields?.some((field) => field.picture) ? "reveal.scanned" : "reveal.saved") }) })
    ] });
  }
  function Form({ question, answer }) {
    const drawn = (0, import_hooks12.useRef)(void 0);
    function submit() {
      drawn.current?.submit((values) => void answer({ yes: true, values }));
    }
    return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(import_jsx_runtime21.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(
        CardView,
        {
          card: { id: question.id, slot: "assist", body: question.card },
          label: question.title,
          drawnRef: drawn,
          onEnter: submit
        }
      ),
      question.error && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Callout, { tone: "attention", children: question.error }),
      /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(Actions, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(StopTask, {}),
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Button, { onClick: () => answer({ yes: false }), children: t("cancel") }),
        /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Button, { look: "primary", onClick: submit, children: t("form.submit") })
      ] })
    ] });
  }

  // ui/src/screens/parts.tsx
  var import_hooks13 = __toESM(require_libraries(), 1);
  var import_jsx_runtime22 = __toESM(require_libraries(), 1);
  function Await({ loaded, children }) {
    (0, import_hooks13.useEffect)(() => {
      if (loaded.error === "") show();
    }, [loaded.error]);
    if (loaded.error) {
      return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)(Callout, { tone: "attention", children: [
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("p", { children: loaded.error }),
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Button, { onClick: loaded.reload, children: t("turn.retry") })
      ] });
    }
    if (loaded.value !== void 0) return children(loaded.value);
    return /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("div", { class: "starting", children: /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Spinner, {}) });
  }
  function Search({
    label: label2,
    query,
    onSearch
  }) {
    return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("div", { class: "search", children: [
      /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Icon, { name: "search", size: 16 }),
      /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
        "input",
        {
          type: "text",
          value: query,
          placeholder: label2,
          "aria-label": label2,
          onInput: (event) => onSearch(event.currentTarget.value)
        }
      )
    ] });
  }
  function DeleteButton({ label: label2, confirm = t("delete.confirm"), onDelete }) {
    const [asking, setAsking] = (0, import_hooks13.useState)(false);
    return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)(import_jsx_runtime22.Fragment, { children: [
      asking && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Button, { look: "danger", onClick: onDelete, children: confirm }),
      /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
        IconButton,
        {
          icon: asking ? "x" : "trash-2",
          label: asking ? t("cancel") : label2,
          onClick: () => setAsking(!asking)
        },
        "ask"
      )
    ] });
  }
  function Field2({
    label: label2,
    hint,
    children
  }) {
    return (
      // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
      /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("label", { class: "field", children: [
        /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("span", { children: label2 }),
        children,
        hint && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("small", { children: hint })
      ] })
    );
  }
  function Select({ label: label2, hint, value, options, onChoose }) {
    return /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Field2, { label: label2, hint, children: /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("select", { value, onChange: (event) => onChoose(event.currentTarget.value), children: options.map(([option, title]) => /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("option", { value: option, children: title }, option)) }) });
  }
  function Check({
    label: label2,
    checked,
    onChange
  }) {
    return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)("label", { class: "check", children: [
      /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("input", { type: "checkbox", checked, onChange: (event) => onChange(event.currentTarget.checked) }),
      label2
    ] });
  }

  // ui/src/screens/Apps.tsx
  var import_jsx_runtime23 = __toESM(require_libraries(), 1);
  function Apps({ state }) {
    const apps = useCall("apps", {});
    async function open(id) {
      if (id === state.app.id || await attempt("openApp", { id }) !== void 0) show();
    }
    return /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)("div", { class: "sheet-body stack", children: [
      /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Await, { loaded: apps, children: (apps2) => /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("div", { class: "app-grid", children: apps2?.map(({ id, name, description, icon = "" }) => {
        const image = safeImage(icon, []);
        return /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)("button", { type: "button", "aria-current": id === state.app.id, onClick: () => open(id), children: [
          image ? /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("img", { src: image, alt: "" }) : /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("span", { class: "emblem", "aria-hidden": "true", children: [...name][0] }),
          /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)("span", { children: [
            /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("b", { children: name }),
            " ",
            id === state.app.id && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Badge, { tone: "accent", children: t("current") }),
            /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("small", { children: description })
          ] })
        ] }, id);
      }) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)("div", { class: "line", children: [
        /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Button, { icon: "package", onClick: () => pickFile(t("apps.install")).then(apps.reload), children: t("apps.install") }),
        /* @__PURE__ */ (0, import_jsx_runtime23.jsx)("small", { class: "grow", children: t("apps.installHint") })
      ] })
    ] });
  }

  // ui/src/screens/History.tsx
  var import_hooks18 = __toESM(require_libraries(), 1);

  // ui/src/controls/Markdown.tsx
  var import_hooks14 = __toESM(require_libraries(), 1);
  var import_jsx_runtime24 = __toESM(require_libraries(), 1);
  function Markdown({ text: text2 }) {
    const html = (0, import_hooks14.useMemo)(() => markdown(text2), [text2]);
    return /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("div", { class: "prose", dangerouslySetInnerHTML: { __html: html } });
  }

  // ui/src/conversation/actions.ts
  async function chooseWorkspace() {
    const path = await attempt("pickPath", { mode: "folder", title: t("workspace.choose") });
    if (path) await attempt("setWorkspace", { path });
  }
  async function undo(task) {
    const outcome = await attempt("undo", { task });
    if (outcome) toast(outcome);
  }

  // ui/src/conversation/Said.tsx
  var import_jsx_runtime25 = __toESM(require_libraries(), 1);
  function Said({ message, open }) {
    const { text: text2, files = [], source } = message;
    if (source !== "typed") {
      return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("p", { class: "said pressed", children: [
        /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Icon, { name: source === "unattended" ? "alarm-clock" : "mouse-pointer-click", size: 14 }),
        text2
      ] });
    }
    return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("div", { class: "message", children: [
      files.map(
        ({ name, image }, i) => image ? /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("img", { src: `data:${image.mime};base64,${image.data}`, alt: name }, i) : /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("span", { class: "file", children: [
          /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Icon, { name: "file-text", size: 15 }),
          /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("span", { children: name })
        ] }, i)
      ),
      text2 && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("p", { class: "said", children: text2 }),
      /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("div", { class: "message-tools", children: [
        text2 && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(CopyButton, { text: text2, label: t("message.copy") }),
        open && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(IconButton, { icon: "pencil", label: t("message.edit"), onClick: () => edit(message) }),
        open && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(IconButton, { icon: "rotate-cw", label: t("message.again"), onClick: () => resend(message) })
      ] })
    ] });
  }
  async function filesOf({ seq, files }) {
    return files ? await attempt("filesOf", { seq }) : [];
  }
  async function edit(message) {
    const files = await filesOf(message);
    if (!files) return;
    const others = store.get().attached?.filter(({ name }) => !files.some((file) => file.name === name)) ?? [];
    store.set({ recalled: { text: message.text }, attached: [...files, ...others] });
  }
  async function resend(message) {
    const files = await filesOf(message);
    if (files) await attempt("send", { text: message.text, files: files.map(({ id }) => id) });
  }

  // ui/src/conversation/Step.tsx
  var import_hooks15 = __toESM(require_libraries(), 1);

  // ui/src/conversation/entries.ts
  function entriesOf(events, dev) {
    const entries = [];
    const steps = /* @__PURE__ */ new Map();
    const modelCalls = /* @__PURE__ */ new Set();
    let pressed = false;
    let said;
    for (const {
      seq,
      kind,
      text: text2 = "",
      source = "typed",
      files,
      reply,
      call: call2,
      result,
      card,
      end,
      task
    } of events) {
      if (kind === "user") {
        pressed = source === "button" || source === "view";
        entries.push({ seq, kind: "said", text: text2, source, files });
      } else if (kind === "reply") {
        for (const { id } of reply?.calls ?? []) modelCalls.add(id);
        if (text2.trim()) {
          said = text2;
          entries.push({ seq, kind: reply?.relayed ? "relayed" : kind, text: text2 });
        }
      } else if (kind === "notice") {
        entries.push({ seq, kind, text: text2 });
      } else if (call2 && (dev || !call2.quiet)) {
        const step = { call: call2 };
        steps.set(call2.id, step);
        entries.push({ seq, kind: pressed && !modelCalls.has(call2.id) ? "answer" : "step", step });
      } else if (result) {
        Object.assign(steps.get(result.call_id) ?? {}, { result, output: text2 });
      } else if (card?.slot === "global") {
        const last = entries.at(-1);
        if (last?.kind === "answer") last.step.shows = true;
      } else if (end) {
        entries.push({ seq, kind: "end", end, text: text2, task, reply: said });
        said = void 0;
      }
    }
    return dev ? entries : entries.filter((entry, i) => !isMove(entry) && !(entry.kind === "said" && isMove(entries[i + 1])));
  }
  function isMove(entry) {
    if (entry?.kind !== "answer") return false;
    const { result, shows } = entry.step;
    return Boolean(shows) && result?.outcome === "ok" && !result.message;
  }
  function plainText(text2 = "") {
    return /^\s*[[{]|"\s*:\s*["\d[{tfn]|\bmcp_\w+/.test(text2) ? "" : text2;
  }
  function plainOutcome({ result, output }) {
    return result?.message || (result?.outcome === "ok" ? plainText(output) : "");
  }
  function plainArguments({ args }) {
    if (!args || typeof args !== "object" || Array.isArray(args)) return [];
    return Object.entries(args).filter(
      ([, value]) => typeof value === "number" || typeof value === "string" && /^[^[{\n].{0,200}$/.test(value)
    ).map(([name, value]) => [name.replaceAll("_", " "), String(value)]);
  }
  function subjectOf(call2) {
    return plainArguments(call2).find(([name]) => ["path", "url", "query"].includes(name))?.[1];
  }

  // ui/src/conversation/Step.tsx
  var import_jsx_runtime26 = __toESM(require_libraries(), 1);
  var outcomeIcons = { ok: "check", failed: "circle-alert", refused: "ban", interrupted: "circle-stop" };
  function StepLine({ step, live, progress, dev }) {
    const [open, setOpen] = (0, import_hooks15.useState)(false);
    const outcome = step.result?.outcome ?? (live ? "running" : "interrupted");
    const title = step.call.title || t("step.untitled");
    const subject = subjectOf(step.call);
    return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("div", { class: "step", "data-outcome": outcome, children: [
      /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("button", { type: "button", class: "step-line", "aria-expanded": open, onClick: () => setOpen(!open), children: [
        outcome === "running" ? /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Spinner, {}) : /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Icon, { name: outcomeIcons[outcome], size: 16 }),
        /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("span", { class: "step-title", children: title }),
        subject && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("span", { class: "step-subject", children: subject }),
        outcome !== "ok" && outcome !== "running" && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Badge, { children: t(`step.${outcome}`) }),
        step.result?.change === "permanent" && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Badge, { children: t("undo.impossible") }),
        /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Icon, { name: open ? "chevron-down" : "chevron-right", size: 14 })
      ] }),
      progress && outcome === "running" && /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("div", { class: "step-progress", children: [
        /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Meter, { label: title, share: progress.total ? progress.done / progress.total : void 0 }),
        progress.message
      ] }),
      open && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("div", { class: "step-detail", children: dev ? /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(ExactDetail, { step }) : /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(PlainDetail, { step, fallback: t(`step.${outcome}`) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Images, { result: step.result, label: title })
    ] });
  }
  function Answer(props) {
    const { result, call: call2 } = props.step;
    if (!result) return /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(StepLine, { ...props });
    const failed = result.outcome === "failed";
    return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)(import_jsx_runtime26.Fragment, { children: [
      props.dev && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(StepLine, { ...props }),
      failed && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Callout, { tone: "attention", children: result.message || t("step.failed") }),
      !failed && result.message && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("p", { class: "answer", children: result.message }),
      result.outcome === "refused" && !result.message && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("p", { class: "answer", children: t("step.cancelled") }),
      !props.dev && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Images, { result, label: call2.title ?? t("image.label") })
    ] });
  }
  function PlainDetail({ step, fallback }) {
    const outcome = plainOutcome(step);
    return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)(import_jsx_runtime26.Fragment, { children: [
      plainArguments(step.call).map(([label2, value]) => /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("p", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("span", { class: "step-label", children: label2 }),
        " ",
        value
      ] }, label2)),
      step.result?.change === "added" && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("p", { children: t("undo.impossible") }),
      /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("p", { class: "step-outcome", children: outcome.length > 800 ? `${outcome.slice(0, 800)}\u2026` : outcome || fallback })
    ] });
  }
  function ExactDetail({ step: { call: call2, output } }) {
    return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("pre", { children: [
      call2.tool || call2.name,
      " ",
      JSON.stringify(call2.args ?? {}, null, 2),
      output && `

${output}`
    ] });
  }
  function Images({ result, label: label2 }) {
    const sources = result?.images?.flatMap(
      ({ mime, data }) => safeImage(`data:${mime};base64,${data}`, []) ?? []
    );
    if (!sources?.length) return null;
    return /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("div", { class: "step-images", children: sources.map((source) => /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("img", { class: "drawing", src: source, alt: label2 }, source)) });
  }

  // ui/src/conversation/EntryList.tsx
  var import_jsx_runtime27 = __toESM(require_libraries(), 1);
  function EntryList({ entries, state }) {
    const lastEnd = entries.findLast((entry) => entry.kind === "end")?.seq ?? 0;
    const latest = entries.findLast((entry) => entry.kind !== "notice")?.seq;
    const undoAt = entries.findLast(
      (entry) => entry.kind === "end" && entry.task && entry.task === state?.undoable
    );
    const idle = state !== void 0 && !state.busy;
    return entries.map((entry) => {
      switch (entry.kind) {
        case "said":
          return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Said, { message: entry, open: idle && state.chat === "ready" }, entry.seq);
        case "reply":
          return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Markdown, { text: entry.text }, entry.seq);
        case "relayed":
          return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("p", { class: "answer", children: entry.text }, entry.seq);
        case "notice":
          return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("p", { class: "notice", children: entry.text }, entry.seq);
        case "end":
          return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
            Ending,
            {
              entry,
              resumable: idle && entry.seq === latest,
              undoable: idle && entry === undoAt
            },
            entry.seq
          );
        default: {
          const Kind = entry.kind === "step" ? StepLine : Answer;
          return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(
            Kind,
            {
              step: entry.step,
              live: state !== void 0 && entry.seq > lastEnd,
              progress: state?.progress?.find((progress) => progress.call_id === entry.step.call.id),
              dev: state?.app.dev ?? false
            },
            entry.seq
          );
        }
      }
    });
  }
  function Ending({ entry: { end, text: text2, reply, task }, resumable, undoable }) {
    const failed = end.reason === "error";
    const spent = end.usage.input + end.usage.output > 0;
    return /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)(import_jsx_runtime27.Fragment, { children: [
      end.reason !== "done" && /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)(Callout, { tone: failed ? "attention" : "plain", children: [
        /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("p", { children: text2 || t(failed ? "turn.failed" : "turn.stopped") }),
        resumable && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Button, { icon: failed ? "rotate-cw" : "play", onClick: () => attempt("resume", {}), children: t(failed ? "turn.retry" : "turn.continue") })
      ] }),
      (reply || spent || undoable) && /* @__PURE__ */ (0, import_jsx_runtime27.jsxs)("div", { class: "turn-foot", children: [
        reply && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(CopyButton, { text: reply }),
        undoable && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Button, { icon: "undo-2", onClick: () => undo(task), children: t("undo.these") }),
        spent && /* @__PURE__ */ (0, import_jsx_runtime27.jsx)("span", { class: "spent", children: spending(end.usage) })
      ] })
    ] });
  }

  // ui/src/conversation/older.ts
  var import_hooks16 = __toESM(require_libraries(), 1);
  var eventsPerPage = 200;
  function useOlder(id, latest) {
    const [older, setOlder] = (0, import_hooks16.useState)([]);
    const asked = (0, import_hooks16.useRef)(0);
    const joins = older.at(-1)?.seq === (latest[0]?.seq ?? 0) - 1;
    const events = (0, import_hooks16.useMemo)(() => joins ? [...older, ...latest] : latest, [older, latest]);
    async function more() {
      const before = events[0]?.seq ?? 1;
      if (before <= 1 || asked.current === before) return;
      asked.current = before;
      const page = await attempt("events", { id, before, limit: eventsPerPage });
      if (page) setOlder(joins ? [...page, ...older] : page);
    }
    return { events, more };
  }

  // ui/src/conversation/Scroller.tsx
  var import_hooks17 = __toESM(require_libraries(), 1);
  var import_jsx_runtime28 = __toESM(require_libraries(), 1);
  function Scroller({ children, first, latest, onNearTop }) {
    const ref = (0, import_hooks17.useRef)(null);
    const seen = (0, import_hooks17.useRef)({ following: true, top: 0, onNearTop }).current;
    const anchor = (0, import_hooks17.useRef)(void 0);
    seen.onNearTop = onNearTop;
    const [away, setAway] = (0, import_hooks17.useState)(false);
    function settle(grew) {
      const box = ref.current;
      if (!box) return;
      if (box.scrollHeight - box.scrollTop - box.clientHeight < 4) seen.following = true;
      else if (box.scrollTop < seen.top) seen.following = false;
      if (grew && seen.following) box.scrollTop = box.scrollHeight;
      seen.top = box.scrollTop;
      const entries = box.firstElementChild?.children;
      const entry = entries?.[Math.floor(entries.length / 2)];
      anchor.current = entry instanceof HTMLElement ? { entry, top: entry.offsetTop } : void 0;
      setAway(!seen.following);
      if (box.scrollTop < 200) seen.onNearTop();
    }
    function follow() {
      Object.assign(seen, { following: true, top: 0 });
      settle(true);
    }
    (0, import_hooks17.useLayoutEffect)(() => {
      const observer = new ResizeObserver(() => settle(true));
      for (const box of [ref.current, ref.current?.firstElementChild]) if (box) observer.observe(box);
      return () => observer.disconnect();
    }, []);
    (0, import_hooks17.useLayoutEffect)(() => {
      const held = anchor.current;
      if (ref.current && held?.entry.isConnected)
        ref.current.scrollTop = seen.top + held.entry.offsetTop - held.top;
      settle(true);
    }, [first]);
    (0, import_hooks17.useLayoutEffect)(follow, [latest]);
    (0, import_hooks17.useLayoutEffect)(() => settle(true), [children]);
    return /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)("div", { class: "transcript", children: [
      /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(
        "div",
        {
          ref,
          class: "scroller",
          role: "log",
          "aria-label": t("chat.title"),
          tabIndex: 0,
          onScroll: () => settle(false),
          children: /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("div", { class: "entries", children })
        }
      ),
      away && /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(IconButton, { icon: "arrow-down", label: t("chat.toEnd"), onClick: follow })
    ] });
  }

  // ui/src/screens/History.tsx
  var import_jsx_runtime29 = __toESM(require_libraries(), 1);
  function History({ state }) {
    const [query, setQuery] = (0, import_hooks18.useState)("");
    const [reading, setReading] = (0, import_hooks18.useState)();
    const found = useCall("conversations", { query }, state.conversation);
    if (reading) return /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Reader, { conversation: reading, onBack: () => setReading(void 0) });
    async function open(conversation) {
      const { id, read_only } = conversation;
      if (read_only) setReading(conversation);
      else if (id === state.conversation || await attempt("switchConversation", { id }) !== void 0)
        store.set({ screen: void 0, talking: true });
    }
    const nothing = query ? /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Empty, { icon: "search", title: t("search.nothing"), text: t("search.advice") }) : /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Empty, { icon: "messages-square", title: t("history.empty"), text: t("history.advice") });
    return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)(import_jsx_runtime29.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("div", { class: "sheet-tools", children: /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Search, { label: t("history.search"), query, onSearch: setQuery }) }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("div", { class: "sheet-body", children: /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Await, { loaded: found, children: (conversations) => conversations?.length ? /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("ul", { class: "rows", children: conversations.map((conversation) => /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(
        Row,
        {
          conversation,
          current: conversation.id === state.conversation,
          onOpen: () => open(conversation),
          onDelete: () => attempt("deleteConversation", { id: conversation.id }).then(found.reload)
        },
        conversation.id
      )) }) : nothing }) })
    ] });
  }
  function Row({
    conversation: { id, title, updated, owner, read_only, snippet },
    current,
    onOpen,
    onDelete
  }) {
    async function save() {
      const path = await attempt("exportConversation", { id });
      if (path) toast(t("history.exported", { path }));
    }
    return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("li", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("button", { type: "button", class: "row-main", onClick: onOpen, children: [
        /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("b", { children: title || t("history.untitled") }),
        snippet && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("small", { children: snippet }),
        /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("small", { children: [
          moment(updated),
          " ",
          current && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Badge, { tone: "accent", children: t("current") }),
          " ",
          read_only && owner && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Badge, { children: owner })
        ] })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(IconButton, { icon: "download", label: t("history.export"), onClick: save }),
      !read_only && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(DeleteButton, { label: t("history.delete"), confirm: t("history.confirm"), onDelete })
    ] });
  }
  function Reader({ conversation: { id, title }, onBack }) {
    return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)(import_jsx_runtime29.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("div", { class: "sheet-tools", children: [
        /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Button, { icon: "arrow-left", onClick: onBack, children: t("back") }),
        /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("b", { class: "grow", children: title }),
        /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Badge, { children: t("history.readOnly") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Await, { loaded: useCall("events", { id, before: 0, limit: eventsPerPage }), children: (latest) => /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(PastEvents, { id, latest: latest ?? [] }) })
    ] });
  }
  function PastEvents({ id, latest }) {
    const { events, more } = useOlder(id, latest);
    return /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Scroller, { first: events[0]?.seq, onNearTop: more, children: /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(EntryList, { entries: entriesOf(events, false) }) });
  }

  // ui/src/screens/Inspector.tsx
  var import_jsx_runtime30 = __toESM(require_libraries(), 1);
  function Inspector({ state }) {
    return /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("div", { class: "sheet-body stack", children: /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Await, { loaded: useCall("inspect", {}, state.busy), children: ({ request, turn, today }) => /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)(import_jsx_runtime30.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("div", { class: "pair", children: [
        /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(UsageTile, { title: t("usage.turn"), usage: turn }),
        /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(UsageTile, { title: t("usage.today"), usage: today })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Listing, { title: t("inspector.variables"), value: state.variables ?? {} }),
      /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Listing, { title: t("inspector.request"), value: request })
    ] }) }) });
  }
  function UsageTile({ title, usage }) {
    const { input, cached = 0, output } = usage;
    return /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("div", { class: "tile", children: [
      /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("small", { children: title }),
      /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("p", { class: "figure", children: [
        spending(usage),
        " "
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("small", { children: t("usage.parts", { input: count(input), cached: count(cached), output: count(output) }) })
    ] });
  }
  function Listing({ title, value }) {
    const text2 = value ? JSON.stringify(value, null, 2) : t("inspector.nothing");
    return /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("section", { class: "tile", "aria-label": title, children: [
      /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)("div", { class: "line", children: [
        /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("b", { class: "grow", children: title }),
        /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(CopyButton, { text: text2 })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime30.jsx)("pre", { children: text2 })
    ] });
  }

  // ui/src/screens/Memories.tsx
  var import_hooks19 = __toESM(require_libraries(), 1);
  var import_jsx_runtime31 = __toESM(require_libraries(), 1);
  var blank = { id: 0, situation: "", action: "", expected: "", frequency: 1 };
  function Memories() {
    const [query, setQuery] = (0, import_hooks19.useState)("");
    const [editing, setEditing] = (0, import_hooks19.useState)();
    const found = useCall("memories", { query });
    if (editing) {
      const done = () => {
        setEditing(void 0);
        found.reload();
      };
      return /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Editor, { memory: editing, onDone: done });
    }
    const nothing = query ? /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Empty, { icon: "search", title: t("search.nothing"), text: t("search.advice") }) : /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Empty, { icon: "brain", title: t("memory.empty"), text: t("memory.advice") });
    const row3 = (memory) => /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("li", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { class: "row-main", children: [
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("b", { children: memory.situation }),
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("span", { children: memory.action }),
        /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("small", { children: [
          memory.expected,
          " ",
          memory.frequency > 1 && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Badge, { children: t("memory.frequency", { n: memory.frequency }) })
        ] })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(IconButton, { icon: "pencil", label: t("memory.edit"), onClick: () => setEditing(memory) }),
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(
        DeleteButton,
        {
          label: t("memory.forget"),
          onDelete: () => attempt("forgetMemory", { id: memory.id }).then(found.reload)
        }
      )
    ] }, memory.id);
    return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)(import_jsx_runtime31.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { class: "sheet-tools", children: [
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Search, { label: t("memory.search"), query, onSearch: setQuery }),
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Button, { icon: "plus", onClick: () => setEditing(blank), children: t("memory.add") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("div", { class: "sheet-body", children: /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Await, { loaded: found, children: (memories) => memories?.length ? /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("ul", { class: "rows", children: memories.map(row3) }) : nothing }) })
    ] });
  }
  function Editor({ memory, onDone }) {
    const [draft, setDraft] = (0, import_hooks19.useState)(memory);
    async function save(event) {
      event.preventDefault();
      if (await attempt("saveMemory", draft) !== void 0) onDone();
    }
    return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("form", { class: "sheet-body stack", onSubmit: save, children: [
      ["situation", "action", "expected"].map((part) => /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Field2, { label: t(`memory.${part}`), children: /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(
        "textarea",
        {
          rows: 2,
          value: draft[part],
          onInput: (event) => setDraft({ ...draft, [part]: event.currentTarget.value })
        }
      ) }, part)),
      /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { class: "dialog-actions", children: [
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Button, { onClick: onDone, children: t("cancel") }),
        /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Button, { look: "primary", disabled: !draft.situation.trim() || !draft.action.trim(), children: t("save") })
      ] })
    ] });
  }

  // ui/src/screens/Options.tsx
  var import_hooks20 = __toESM(require_libraries(), 1);
  var import_jsx_runtime32 = __toESM(require_libraries(), 1);
  function Options() {
    const loaded = useCall("options", {});
    async function changePIN(role) {
      if (await attempt("changePIN", { role }) !== void 0) toast(t("options.pinChanged"));
    }
    return /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("div", { class: "sheet-body stack", children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Await, { loaded, children: ({ options, pins }) => /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)(import_jsx_runtime32.Fragment, { children: [
      options && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Form2, { options, onSaved: loaded.reload }),
      pins?.map(({ name, title }) => /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("div", { class: "line", children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Button, { icon: "key-round", onClick: () => changePIN(name), children: t("options.changePin", { role: title }) }) }, name))
    ] }) }) });
  }
  function Form2({ options, onSaved }) {
    const [typed, setTyped] = (0, import_hooks20.useState)({});
    const [error, setError] = (0, import_hooks20.useState)("");
    const unsaved = (0, import_hooks20.useRef)(false);
    unsaved.current = options.some(({ key, value }) => (typed[key] ?? value) !== value);
    (0, import_hooks20.useEffect)(() => () => void (unsaved.current && toast(t("options.dropped"))), []);
    async function save(event) {
      event.preventDefault();
      try {
        await call("saveOptions", { typed });
        unsaved.current = false;
        setTyped({});
        setError("");
        toast(t("options.saved"));
        onSaved();
      } catch (failure) {
        setError(messageOf(failure));
      }
    }
    return /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)("form", { class: "tile stack", onSubmit: save, children: [
      options.map((option) => /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
        Input4,
        {
          option,
          value: typed[option.key] ?? option.value,
          onChange: (value) => setTyped((before) => ({ ...before, [option.key]: value }))
        },
        option.key
      )),
      error && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Callout, { tone: "attention", children: error }),
      /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("div", { class: "line", children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Button, { look: "primary", disabled: Object.keys(typed).length === 0, children: t("options.save") }) })
    ] });
  }
  function Input4({
    option,
    value,
    onChange
  }) {
    const { kind, title, usual } = option;
    if (kind === "switch")
      return /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Check, { label: title, checked: value === "true", onChange: (on) => onChange(String(on)) });
    if (kind === "list") {
      return /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Field2, { label: title, hint: t("options.lines"), children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("textarea", { rows: 3, value, onInput: (event) => onChange(event.currentTarget.value) }) });
    }
    return /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
      Field2,
      {
        label: title,
        hint: usual && option.value !== usual ? t("options.usual", { value: usual }) : void 0,
        children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("input", { type: "text", value, onInput: (event) => onChange(event.currentTarget.value) })
      }
    );
  }

  // ui/src/screens/Records.tsx
  var import_hooks21 = __toESM(require_libraries(), 1);
  var import_jsx_runtime33 = __toESM(require_libraries(), 1);
  function Records() {
    const [dates, setDates] = (0, import_hooks21.useState)("");
    const [busy, setBusy] = (0, import_hooks21.useState)(false);
    const [outcome, setOutcome] = (0, import_hooks21.useState)();
    async function use(what) {
      setBusy(true);
      try {
        setOutcome({ text: await call("useRecords", what) });
      } catch (error) {
        setOutcome({ text: messageOf(error), failed: true });
      }
      setBusy(false);
    }
    return /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)("div", { class: "sheet-body stack", children: [
      /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("p", { class: "subtle", children: t("records.about") }),
      outcome?.text && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Callout, { tone: outcome.failed ? "attention" : "good", children: outcome.text }),
      /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Await, { loaded: useCall("tables", {}), children: (tables) => /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)(import_jsx_runtime33.Fragment, { children: [
        tables?.map(({ name, title }) => /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)("section", { class: "tile line", "aria-label": title, children: [
          /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("b", { class: "grow", children: title }),
          /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Button, { icon: "file-down", disabled: busy, onClick: () => use({ verb: "export", table: name }), children: t("records.export") }),
          /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(
            Button,
            {
              icon: "file-up",
              disabled: busy,
              onClick: () => use({ verb: "import", table: name, dates }),
              children: t("records.import")
            }
          )
        ] }, name)),
        tables?.some((table) => table.has_dates) && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(
          Select,
          {
            label: t("records.dates"),
            value: dates,
            options: [
              ["", t("records.datesAuto")],
              ["day-first", t("records.dayFirst")],
              ["month-first", t("records.monthFirst")]
            ],
            onChoose: setDates
          }
        )
      ] }) }),
      /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("div", { class: "line", children: /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Button, { icon: "undo-2", disabled: busy, onClick: () => use({ verb: "undo" }), children: t("records.undo") }) })
    ] });
  }

  // ui/src/screens/Schedules.tsx
  var import_hooks22 = __toESM(require_libraries(), 1);
  var import_jsx_runtime34 = __toESM(require_libraries(), 1);
  function Schedules() {
    const loaded = useCall("schedules", {});
    (0, import_hooks22.useEffect)(() => {
      if (!loaded.value?.some(({ running }) => running)) return;
      const timer = setTimeout(loaded.reload, 700);
      return () => clearTimeout(timer);
    }, [loaded.value]);
    return /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("div", { class: "sheet-body stack", children: /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Await, { loaded, children: (list) => list?.map((one) => /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Tile, { schedule: one, onChange: loaded.reload }, one.id)) }) });
  }
  var at = (iso) => moment(iso).replace(/[AP]M$/, (half) => half.toLowerCase());
  function Tile({ schedule, onChange }) {
    const { id, title, when, on, running, next, last } = schedule;
    return /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("section", { class: "tile stack", "aria-label": title, children: [
      /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("div", { class: "line", children: [
        /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("div", { class: "grow", children: [
          /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("b", { children: title }),
          " ",
          running && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Badge, { tone: "accent", children: t("schedules.running") }),
          /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("small", { children: next ? `${when} \xB7 ${t("schedules.next", { time: at(next) })}` : when })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Button, { icon: "play", disabled: running, onClick: () => attempt("runSchedule", { id }).then(onChange), children: t("schedules.run") }),
        /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(
          Check,
          {
            label: t("schedules.on"),
            checked: on,
            onChange: (on2) => attempt("switchSchedule", { id, on: on2 }).then(onChange)
          }
        )
      ] }),
      last ? /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(Callout, { tone: last.failed ? "attention" : "good", children: [
        /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("small", { children: t(last.failed ? "schedules.failed" : "schedules.ran", { time: at(last.at) }) }),
        /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("p", { children: last.text })
      ] }) : /* @__PURE__ */ (0, import_jsx_runtime34.jsx)("small", { children: t("schedules.never") })
    ] });
  }

  // ui/src/screens/Servers.tsx
  var import_hooks23 = __toESM(require_libraries(), 1);
  var import_jsx_runtime35 = __toESM(require_libraries(), 1);
  var tones = {
    ready: "good",
    starting: "accent",
    failed: "attention",
    stopped: void 0,
    disabled: void 0
  };
  function Servers() {
    const servers = useCall("servers", {});
    (0, import_hooks23.useEffect)(() => {
      const timer = setTimeout(servers.reload, 1500);
      return () => clearTimeout(timer);
    }, [servers.value]);
    return /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { class: "sheet-body stack", children: [
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Await, { loaded: servers, children: (list) => list?.length ? list.map((server) => /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(ServerTile, { server, onChange: servers.reload }, server.name)) : /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Empty, { icon: "server", title: t("servers.empty"), text: t("servers.advice") }) }),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(AddServer, { onChange: servers.reload })
    ] });
  }
  function AddServer({ onChange }) {
    const [text2, setText] = (0, import_hooks23.useState)("");
    const [error, setError] = (0, import_hooks23.useState)("");
    async function add(event) {
      event.preventDefault();
      try {
        setError("");
        await call("addServers", { text: text2 });
        setText("");
        onChange();
      } catch (failure) {
        setError(messageOf(failure));
      }
    }
    return /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("form", { class: "tile stack", onSubmit: add, children: [
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Field2, { label: t("servers.paste"), hint: t("servers.pasteHint"), children: /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(
        "textarea",
        {
          rows: 3,
          spellcheck: false,
          value: text2,
          onInput: (event) => setText(event.currentTarget.value)
        }
      ) }),
      error && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Callout, { tone: "attention", children: error }),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { class: "line", children: [
        /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Button, { look: "primary", icon: "plus", disabled: !text2.trim(), children: t("servers.add") }),
        /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Button, { icon: "package", onClick: () => pickFile(t("servers.bundle")).then(onChange), children: t("servers.bundle") })
      ] })
    ] });
  }
  function ServerTile({
    server: { name, description, state, error, tools, log, removable, removed },
    onChange
  }) {
    return /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("section", { class: "tile stack", "aria-label": name, children: [
      /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { class: "line", children: [
        /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { class: "grow", children: [
          /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("b", { children: name }),
          " ",
          /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Badge, { tone: tones[state], children: t(removed ? "servers.removed" : `servers.${state}`) }),
          /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("small", { children: [description, tools && t("servers.tools", { n: tools })].filter(Boolean).join(" \xB7 ") })
        ] }),
        state !== "disabled" && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(
          Button,
          {
            icon: state === "stopped" ? "play" : "rotate-cw",
            onClick: () => attempt("restartServer", { name }).then(onChange),
            children: t(state === "stopped" ? "servers.start" : "servers.restart")
          }
        ),
        removed && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Button, { icon: "undo-2", onClick: () => attempt("restoreServer", { name }).then(onChange), children: t("servers.restore") }),
        removable && !removed && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(
          DeleteButton,
          {
            label: t("servers.remove", { name }),
            confirm: t("servers.removeIt"),
            onDelete: () => attempt("removeServer", { name }).then(onChange)
          }
        )
      ] }),
      error && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Callout, { tone: "attention", children: error }),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("details", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("summary", { children: t("servers.log") }),
        /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("pre", { children: log?.join("\n") || t("servers.noLog") })
      ] })
    ] });
  }

  // ui/src/screens/settings/SettingsScreen.tsx
  var import_hooks27 = __toESM(require_libraries(), 1);

  // ui/src/controls/Tabs.tsx
  var import_jsx_runtime36 = __toESM(require_libraries(), 1);
  function Tabs({ label: label2, tabs, active, onChoose }) {
    return /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(
      "div",
      {
        class: "tabs",
        role: "tablist",
        "aria-label": label2,
        onKeyDown: (event) => rove(event, event.currentTarget)?.click(),
        children: tabs.map(({ id, title }) => /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(
          "button",
          {
            type: "button",
            role: "tab",
            "aria-selected": id === active,
            tabIndex: id === active ? 0 : -1,
            onClick: () => onChoose(id),
            children: title
          },
          id
        ))
      }
    );
  }

  // ui/src/screens/settings/Allowances.tsx
  var import_jsx_runtime37 = __toESM(require_libraries(), 1);
  function Allowances() {
    const found = useCall("allowances", {});
    const row3 = (allowance) => /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("li", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)("div", { class: "row-main", children: [
        /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("b", { children: allowance.title }),
        /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("small", { children: allowance.place ?? t("allowed.anywhere") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(Button, { onClick: () => attempt("withdraw", allowance).then(found.reload), children: t("allowed.withdraw") })
    ] }, `${allowance.subject} ${allowance.place}`);
    return /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(Await, { loaded: found, children: (list) => list.length ? /* @__PURE__ */ (0, import_jsx_runtime37.jsxs)(import_jsx_runtime37.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("small", { children: t("allowed.intro") }),
      /* @__PURE__ */ (0, import_jsx_runtime37.jsx)("ul", { class: "rows", children: list.map(row3) })
    ] }) : /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(Empty, { icon: "shield-check", title: t("allowed.empty"), text: t("allowed.advice") }) });
  }

  // ui/src/screens/settings/ModelSettings.tsx
  var import_hooks25 = __toESM(require_libraries(), 1);

  // ui/src/screens/settings/Nearby.tsx
  var import_hooks24 = __toESM(require_libraries(), 1);
  var import_jsx_runtime38 = __toESM(require_libraries(), 1);
  function Nearby({ providers, onFound }) {
    const [found, setFound] = (0, import_hooks24.useState)();
    async function look() {
      setFound("looking");
      const all = await attempt("findModels", {}) ?? [];
      setFound(all);
      if (all[0]?.models.length) onFound(all[0]);
    }
    (0, import_hooks24.useEffect)(() => {
      if (store.get().addingModel) void look();
      store.set({ addingModel: false });
    }, []);
    const title = (name) => providers.find((p) => p.name === name)?.title || name;
    return /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(import_jsx_runtime38.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("div", { class: "line", children: [
        /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Button, { disabled: found === "looking", onClick: look, children: t("model.look") }),
        found === "looking" && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Spinner, {}),
        Array.isArray(found) && found.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("small", { children: t("model.noneNearby") })
      ] }),
      Array.isArray(found) && found.map(({ provider, models }) => /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Callout, { tone: models.length > 0 ? "good" : "warning", children: t(models.length > 0 ? "model.nearby" : "model.nearbyEmpty", { program: title(provider) }) }, provider))
    ] });
  }

  // ui/src/screens/settings/ModelSettings.tsx
  var import_jsx_runtime39 = __toESM(require_libraries(), 1);
  var mainRole = "orchestrator";
  var usualRoles = [mainRole, "education", "ui", "summary", "embedding"];
  var another = { name: "", title: "", base_url: "", key: "none", needs_key: false };
  function ModelSettings(props) {
    const { settings, providers, forced_model } = props;
    const inUse = settings.models?.[mainRole]?.[0] ?? "";
    const [name, setName] = (0, import_hooks25.useState)(
      (providers.find((p) => inUse.startsWith(`${p.name}/`)) ?? providers[0])?.name ?? ""
    );
    const [local, setLocal] = (0, import_hooks25.useState)();
    const provider = providers.find((p) => p.name === name) ?? another;
    const found = local?.provider === name ? local.models : [];
    const likely = found.find((id) => !/embed|minilm|bge-/i.test(id)) ?? "";
    return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(import_jsx_runtime39.Fragment, { children: [
      forced_model && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Callout, { tone: "warning", children: t("model.forced", { model: forced_model }) }),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
        Nearby,
        {
          providers,
          onFound: (first) => {
            setLocal(first);
            setName(first.provider);
          }
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
        Select,
        {
          label: t("model.provider"),
          hint: inUse ? t("model.inUse", { model: inUse }) : t("model.intro"),
          value: name,
          options: [
            ...providers.map((p) => [p.name, p.title || p.name]),
            ["", t("model.another")]
          ],
          onChoose: setName
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
        ProviderForm,
        {
          ...props,
          provider,
          chosen: inUse.startsWith(`${name}/`) ? inUse.slice(name.length + 1) : likely,
          found
        },
        [name, ...found].join()
      ),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Roles, { ...props })
    ] });
  }
  function ProviderForm({
    provider,
    chosen,
    found,
    settings,
    forced_model,
    save,
    reload
  }) {
    const [form, setForm] = (0, import_hooks25.useState)({
      name: provider.name,
      address: provider.base_url,
      key: "",
      model: chosen
    });
    const [models, setModels] = (0, import_hooks25.useState)(found);
    const [outcome, setOutcome] = (0, import_hooks25.useState)();
    const bind = (part) => ({
      value: form[part],
      spellcheck: false,
      autocomplete: "off",
      onInput: (event) => setForm({ ...form, [part]: event.currentTarget.value })
    });
    const [name, address] = [form.name.trim(), form.address.trim()];
    const model = `${name}/${form.model.trim()}`;
    async function run(action, key = form.key.trim() || void 0) {
      setOutcome("working");
      try {
        if (key !== void 0 || address !== provider.base_url) {
          await call("saveProvider", { name, base_url: address, key });
          setForm((now) => ({ ...now, key: "" }));
          reload();
        }
        const said = await action();
        if (typeof said === "object") setOutcome(said);
        else setOutcome(said ? { tone: "good", text: said } : void 0);
      } catch (error) {
        setOutcome(messageOf(error) ? { tone: "attention", text: messageOf(error) } : void 0);
      }
    }
    async function list() {
      const listed = await call("listModels", { provider: name }) ?? [];
      setModels(listed);
      return t("model.found", { n: listed.length });
    }
    async function test() {
      const { fitness, context_tokens } = await call("testModel", { model });
      const details = [t(`model.fitness.${fitness}`)];
      if (context_tokens > 0) details.push(t("model.context", { n: context_tokens }));
      if (model === (forced_model || settings.models?.[mainRole]?.[0])) {
        return { tone: fitness === "talks" ? "warning" : "good", text: t("model.works"), details };
      }
      const text2 = t(forced_model ? "model.worksButForced" : "model.worksButUnused");
      return { tone: "warning", text: text2, details };
    }
    async function use() {
      const fallbacks = settings.models?.[mainRole]?.slice(1).filter((other) => other !== model) ?? [];
      const saved = await save({ models: { ...settings.models, [mainRole]: [model, ...fallbacks] } });
      return saved ? t("model.saved") : "";
    }
    const unready = outcome === "working" || !name || !address;
    return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)(import_jsx_runtime39.Fragment, { children: [
      !provider.name && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Field2, { label: t("model.name"), children: /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("input", { type: "text", ...bind("name") }) }),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("div", { class: "pair", children: [
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
          Field2,
          {
            label: t(provider.needs_key ? "model.key" : "model.keyOptional"),
            hint: t(`model.key.${provider.key}`),
            children: /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
              "input",
              {
                type: "password",
                placeholder: provider.key === "none" ? "" : "\u2022\u2022\u2022\u2022\u2022\u2022\u2022\u2022\u2022\u2022\u2022\u2022",
                ...bind("key")
              }
            )
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Field2, { label: t("model.address"), children: /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("input", { type: "text", placeholder: "https://example.com/v1", ...bind("address") }) })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("div", { class: "line bottom", children: [
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Field2, { label: t("model.model"), children: /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("input", { type: "text", ...bind("model") }) }),
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Button, { icon: "list", disabled: unready, onClick: () => run(list), children: t("model.list") })
      ] }),
      models.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
        Select,
        {
          label: t("model.offered"),
          value: models.includes(form.model) ? form.model : "",
          options: [["", t("model.choose")], ...models.map((id) => [id, id])],
          onChoose: (id) => setForm({ ...form, model: id })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("div", { class: "line", children: [
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Button, { look: "primary", disabled: unready || !form.model.trim(), onClick: () => run(use), children: t("model.use") }),
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Button, { disabled: unready || !form.model.trim(), onClick: () => run(test), children: t("model.test") }),
        outcome === "working" && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Spinner, {}),
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("span", { class: "grow" }),
        provider.key === "saved" && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Button, { look: "quiet", onClick: () => run(async () => t("model.keyRemoved"), ""), children: t("model.removeKey") })
      ] }),
      typeof outcome === "object" && /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Callout, { tone: outcome.tone, children: [outcome.text, ...outcome.details ?? []].map((line) => /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("p", { children: line }, line)) })
    ] });
  }
  function Roles({ settings, save }) {
    const models = settings.models ?? {};
    const titles = new Map(usualRoles.map((role) => [role, t(`roles.${role}`)]));
    function change(role, text2) {
      const { [role]: _, ...others } = models;
      const list = text2.split(/[\s,，]+/).filter(Boolean);
      void save({ models: list.length > 0 ? { ...others, [role]: list } : others });
    }
    return /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("details", { class: "tile", children: [
      /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("summary", { children: t("roles.title") }),
      /* @__PURE__ */ (0, import_jsx_runtime39.jsxs)("div", { class: "stack", children: [
        /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("small", { children: t("roles.hint") }),
        [.../* @__PURE__ */ new Set([...usualRoles, ...Object.keys(models)])].map((role) => {
          const list = models[role]?.join(", ") ?? "";
          return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
            Field2,
            {
              label: titles.get(role) ?? role,
              hint: role === "embedding" ? t("roles.embeddingHint") : void 0,
              children: /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
                "input",
                {
                  type: "text",
                  spellcheck: false,
                  defaultValue: list,
                  onChange: (event) => change(role, event.currentTarget.value)
                },
                list
              )
            },
            role
          );
        })
      ] })
    ] });
  }

  // ui/src/screens/settings/sections.tsx
  var import_hooks26 = __toESM(require_libraries(), 1);
  var import_jsx_runtime40 = __toESM(require_libraries(), 1);
  function General({ settings, languages, apps, save }) {
    return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("div", { class: "pair", children: [
        /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
          Select,
          {
            label: t("general.theme"),
            value: settings.theme || "system",
            options: [
              ["system", t("general.system")],
              ["light", t("general.light")],
              ["dark", t("general.dark")]
            ],
            onChoose: (theme) => save({ theme })
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
          Select,
          {
            label: t("general.language"),
            value: settings.language,
            options: [
              ["", t("general.system")],
              ...languages.map(({ tag, name }) => [tag, name])
            ],
            onChoose: (language) => save({ language })
          }
        )
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
        Select,
        {
          label: t("general.defaultApp"),
          value: settings.default_app,
          options: apps.map(({ id, name }) => [id, name]),
          onChoose: (id) => save({ default_app: id })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
        Check,
        {
          label: t("general.animations"),
          checked: settings.animations,
          onChange: (animations) => save({ animations })
        }
      )
    ] });
  }
  function Spending({ settings, today, save }) {
    return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(UsageTile, { title: t("usage.today"), usage: today }),
      /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("div", { class: "pair", children: [
        /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
          Cap,
          {
            label: t("spending.tokens"),
            cap: settings.daily_tokens,
            used: today.input + today.output,
            whole: true,
            onSet: (n) => save({ daily_tokens: n })
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
          Cap,
          {
            label: t("spending.cost"),
            cap: settings.daily_cost,
            used: today.cost ?? 0,
            onSet: (n) => save({ daily_cost: n })
          }
        )
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("small", { children: t("spending.hint") })
    ] });
  }
  function readCap(typed, whole) {
    const text2 = typed.normalize("NFKC").trim();
    if (!text2) return 0;
    const [, digits, unit = ""] = whole ? /^(\d+|\d{1,3}(?:[, ]\d{3})+)\s*([km万]?)$/i.exec(text2) ?? [] : /^\$?\s*(\d*\.?\d+|\d+,\d\d?)$/.exec(text2) ?? [];
    const scale = { k: 1e3, \u4E07: 1e4, m: 1e6 }[unit.toLowerCase()] ?? 1;
    const cap = Number(digits?.replace(/[, ]/g, whole ? "" : ".")) * scale;
    return cap > 0 && cap <= 1e12 ? cap : void 0;
  }
  function Cap({ label: label2, cap, used, whole, onSet }) {
    const [wrong, setWrong] = (0, import_hooks26.useState)(false);
    function change(input) {
      const read = readCap(input.value, whole);
      setWrong(read === void 0);
      if (read === void 0) return;
      input.value = read ? String(read) : "";
      onSet(read);
    }
    return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("div", { class: "stack", children: [
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
        Field2,
        {
          label: label2,
          hint: wrong ? t(whole ? "spending.wrongTokens" : "spending.wrongCost") : void 0,
          children: /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
            "input",
            {
              type: "text",
              inputMode: "decimal",
              defaultValue: cap ? String(cap) : "",
              placeholder: t("spending.none"),
              "aria-invalid": wrong,
              onChange: (event) => change(event.currentTarget)
            }
          )
        }
      ),
      cap > 0 && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Meter, { label: label2, share: used / cap, tone: used >= cap ? "attention" : "accent" })
    ] });
  }
  function Lock({ settings: { lock }, apps, save }) {
    const guards = apps.flatMap(
      (app) => (app.guarded_roles ?? []).map((role) => [
        `${app.id}/${role.name}`,
        `${app.name}: ${role.title}`
      ])
    );
    function choose(guard) {
      const [app = "", role = ""] = guard.split("/");
      void save({ lock: { ...lock, app, role } });
    }
    return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
        Select,
        {
          label: t("lock.guard"),
          hint: t("lock.hint"),
          value: lock.app && `${lock.app}/${lock.role}`,
          options: [["", t("lock.none")], ...guards],
          onChoose: choose
        }
      ),
      lock.app && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("div", { class: "pair", children: ["open", "chat"].map((use) => /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
        FreeApps,
        {
          title: t(`lock.${use}`),
          apps: apps.filter(({ id }) => id !== lock.app),
          free: lock[use] ?? [],
          onChange: (free) => save({ lock: { ...lock, [use]: free } })
        },
        use
      )) })
    ] });
  }
  function FreeApps({ title, apps, free, onChange }) {
    const ids = free.includes("*") ? apps.map(({ id }) => id) : free;
    return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)("fieldset", { class: "tile stack", children: [
      /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("legend", { children: title }),
      apps.map(({ id, name }) => /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
        Check,
        {
          label: name,
          checked: ids.includes(id),
          onChange: (on) => onChange(on ? [...ids, id] : ids.filter((other) => other !== id))
        },
        id
      ))
    ] });
  }

  // ui/src/screens/settings/SettingsScreen.tsx
  var import_jsx_runtime41 = __toESM(require_libraries(), 1);
  var sections = {
    model: ModelSettings,
    general: General,
    spending: Spending,
    allowed: Allowances,
    lock: Lock
  };
  var names = Object.keys(sections);
  function SettingsScreen() {
    const loaded = useCall("settings", {});
    return /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Await, { loaded, children: (page) => /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Sections, { page, reload: loaded.reload }) });
  }
  function Sections({ page, reload }) {
    const [active, setActive] = (0, import_hooks27.useState)("model");
    const [settings, setSettings] = (0, import_hooks27.useState)(page.settings);
    const apps = useCall("apps", {}, settings.language).value ?? [];
    async function save(change) {
      const next = { ...settings, ...change };
      setSettings(next);
      const saved = await attempt("saveSettings", next) !== void 0;
      if (saved) applyAppearance(next);
      else setSettings(settings);
      return saved;
    }
    const Section = sections[active];
    return /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)(import_jsx_runtime41.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("div", { class: "sheet-tools", children: /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(
        Tabs,
        {
          label: t("settings.title"),
          tabs: names.map((id) => ({ id, title: t(`settings.${id}`) })),
          active,
          onChoose: (id) => setActive(id)
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime41.jsx)("div", { class: "sheet-body stack", role: "tabpanel", "aria-label": t(`settings.${active}`), children: /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Section, { ...page, settings, apps, save, reload }) })
    ] });
  }

  // ui/src/screens/Screens.tsx
  var import_jsx_runtime42 = __toESM(require_libraries(), 1);
  var screens = {
    apps: Apps,
    history: History,
    inspector: Inspector,
    memory: Memories,
    options: Options,
    records: Records,
    schedules: Schedules,
    servers: Servers,
    settings: SettingsScreen
  };
  function Screens({ screen, state }) {
    const Body = screens[screen];
    return /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Dialog, { look: "sheet", title: t(`${screen}.title`), onDismiss: () => show(), children: /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Body, { state }) });
  }

  // ui/src/window/icon.ts
  var side = 256;
  async function drawIcon() {
    if (await call("hasDrawnIcon", {})) return;
    const source = await (await fetch("icon.svg")).blob();
    const image = new Image();
    image.src = await new Promise((done) => {
      const reader = new FileReader();
      reader.onload = () => done(String(reader.result));
      reader.readAsDataURL(source);
    });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
    const scale = side / Math.max(image.width, image.height);
    const [width, height2] = [image.width * scale || side, image.height * scale || side];
    canvas.getContext("2d")?.drawImage(image, (side - width) / 2, (side - height2) / 2, width, height2);
    await call("keepIcon", { png: canvas.toDataURL().split(",")[1] ?? "" });
  }

  // ui/src/window/Split.tsx
  var import_hooks32 = __toESM(require_libraries(), 1);

  // ui/src/conversation/Conversation.tsx
  var import_hooks29 = __toESM(require_libraries(), 1);

  // ui/src/conversation/Composer.tsx
  var import_hooks28 = __toESM(require_libraries(), 1);
  var import_jsx_runtime43 = __toESM(require_libraries(), 1);
  function Composer({ state }) {
    if (state.chat === "ready") return /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Input5, { busy: state.busy });
    const noModel = state.chat === "no_model";
    return /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("div", { class: "composer closed", children: [
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Icon, { name: noModel ? "message-circle" : "lock" }),
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("p", { children: t(noModel ? "chat.noModel" : "chat.forbidden") }),
      noModel && /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Button, { onClick: addModel, children: t("chat.addModel") }),
      state.busy && /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(StopButton, {})
    ] });
  }
  function Input5({ busy }) {
    const [text2, setText] = (0, import_hooks28.useState)("");
    const box = (0, import_hooks28.useRef)(null);
    const { attached = [], reading = 0, recalled } = store.get();
    const commands = useCommands(text2, (prompt) => {
      setText(`/${prompt.name} `);
      box.current?.focus();
    });
    (0, import_hooks28.useEffect)(() => {
      if (document.activeElement === document.body) box.current?.focus();
    }, []);
    (0, import_hooks28.useEffect)(() => {
      if (!recalled) return;
      store.set({ recalled: void 0 });
      setText(
        (typed) => typed.trim() && typed !== recalled.text ? `${recalled.text}
${typed}` : recalled.text
      );
      box.current?.focus();
    }, [recalled]);
    (0, import_hooks28.useLayoutEffect)(() => {
      if (!box.current) return;
      box.current.style.height = "auto";
      if (text2) box.current.style.height = `${box.current.scrollHeight}px`;
    }, [text2]);
    async function send() {
      const [words, files] = [box.current?.value.trim() ?? "", store.get().attached ?? []];
      if (busy || reading > 0 || !words && files.length === 0) return;
      setText("");
      store.set({ attached: [] });
      const ids = files.length > 0 ? files.map(({ id }) => id) : void 0;
      if (await attempt("send", { text: words, files: ids }) !== void 0) return;
      setText((since) => words + since);
      attach(files);
    }
    async function onPaste(event) {
      const names2 = await takePaste(event);
      if (names2) setText((typed) => typed.replace(names2.replaceAll("\r", ""), ""));
    }
    function onKeyDown(event) {
      if (isComposing(event) || commands.handle(event)) return;
      if (event.key === "Escape" && busy) void attempt("stop", {});
      if (event.key === "Enter" && !event.shiftKey) {
        event.preventDefault();
        void send();
      }
    }
    return /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("div", { class: "composer", children: [
      commands.list,
      (attached.length > 0 || reading > 0) && /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Attached, { files: attached, reading: reading > 0 }),
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(IconButton, { icon: "paperclip", label: t("file.attach"), onClick: () => pickFile(t("file.attach")) }),
      /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(
        "textarea",
        {
          ref: box,
          rows: 1,
          value: text2,
          placeholder: t("chat.placeholder"),
          "aria-label": t("chat.placeholder"),
          "aria-controls": commands.active && "commands",
          "aria-activedescendant": commands.active,
          onInput: (event) => setText(event.currentTarget.value),
          onKeyDown,
          onPaste
        }
      ),
      busy ? /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(StopButton, {}) : /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(
        "button",
        {
          type: "button",
          class: "send",
          title: t("chat.send"),
          "aria-label": t("chat.send"),
          disabled: reading > 0 || !text2.trim() && attached.length === 0,
          onClick: send,
          children: /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Icon, { name: "arrow-up" })
        }
      )
    ] });
  }
  function Attached({ files, reading }) {
    return /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("ul", { class: "attached", "aria-label": t("file.attached"), children: [
      files.map((file) => /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("li", { class: "file", children: [
        /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Icon, { name: file.picture ? "image" : "file-text", size: 15 }),
        /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("span", { children: [
          file.name,
          file.note && /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("small", { children: file.note })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(IconButton, { icon: "x", label: t("file.remove", { name: file.name }), onClick: () => detach(file) })
      ] }, file.id)),
      reading && /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("li", { class: "file", children: [
        /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Spinner, {}),
        " ",
        t("file.reading")
      ] })
    ] });
  }
  function StopButton() {
    return /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(
      "button",
      {
        type: "button",
        class: "send stop",
        title: t("chat.stop"),
        "aria-label": t("chat.stop"),
        onClick: () => attempt("stop", {}),
        children: /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Icon, { name: "square", size: 13 })
      }
    );
  }
  function useCommands(text2, choose) {
    const [prompts, setPrompts] = (0, import_hooks28.useState)([]);
    const [at2, setAt] = (0, import_hooks28.useState)(0);
    const [dismissed, setDismissed] = (0, import_hooks28.useState)();
    const typing = /^\/\S*$/.test(text2);
    (0, import_hooks28.useEffect)(() => {
      if (typing) void attempt("prompts", {}).then((list2) => setPrompts(list2 ?? []));
    }, [typing]);
    const part = text2.slice(1).toLowerCase();
    const matches2 = typing && dismissed !== text2 ? prompts.filter(({ name }) => name.toLowerCase().includes(part)) : [];
    const current = matches2.at(at2 % matches2.length);
    const active = current && `command-${current.name}`;
    (0, import_hooks28.useEffect)(() => void document.getElementById(active ?? "")?.scrollIntoView({ block: "nearest" }), [active]);
    function handle(event) {
      if (!current) return false;
      if (event.key === "ArrowDown") setAt(at2 + 1);
      else if (event.key === "ArrowUp") setAt(at2 - 1);
      else if (event.key === "Escape") setDismissed(text2);
      else if (event.key === "Enter" || event.key === "Tab") choose(current);
      else return false;
      event.preventDefault();
      return true;
    }
    const list = current && /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("div", { id: "commands", class: "menu commands", role: "listbox", "aria-label": t("chat.commands"), children: matches2.map((prompt) => /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)(
      "button",
      {
        id: `command-${prompt.name}`,
        type: "button",
        role: "option",
        "aria-selected": prompt === current,
        onClick: () => choose(prompt),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("span", { children: [
            /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)("b", { children: [
              "/",
              prompt.name
            ] }),
            " ",
            prompt.arguments?.map(({ name, required }) => required ? name : `[${name}]`).join(" ")
          ] }),
          /* @__PURE__ */ (0, import_jsx_runtime43.jsx)("span", { class: "subtle", children: prompt.description })
        ]
      },
      prompt.name
    )) });
    return { list, active, handle };
  }

  // ui/src/conversation/Conversation.tsx
  var import_jsx_runtime44 = __toESM(require_libraries(), 1);
  function Conversation({ page, state, open }) {
    return /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("section", { class: "conversation", "aria-label": t("chat.title"), children: [
      open && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Transcript, { page, state }, state.conversation),
      /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("div", { class: "dock", children: [
        open && state.plan && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Checklist, { plan: state.plan, busy: state.busy }),
        state.assist?.body && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("div", { class: "assist", children: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(CardView, { card: state.assist, label: t("card.assist") }) }),
        /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Composer, { state }, `${state.role.name} ${state.person}`)
      ] })
    ] });
  }
  function Transcript({ page, state }) {
    const { events, more } = useOlder(state.conversation, page.events);
    const entries = (0, import_hooks29.useMemo)(() => entriesOf(events, state.app.dev ?? false), [events, state.app.dev]);
    const history2 = (0, import_hooks29.useMemo)(() => /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(EntryList, { entries, state }), [entries, state]);
    const last = entries.at(-1);
    const stepping = last !== void 0 && "step" in last && !last.step.result;
    const said = page.events.findLast((event) => event.kind === "user" && event.source !== "view");
    return /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)(Scroller, { first: events[0]?.seq, latest: said?.seq, onNearTop: more, children: [
      entries.length === 0 && !state.busy && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Welcome, { state }),
      history2,
      page.draft && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("div", { "aria-busy": "true", children: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Markdown, { text: page.draft }) }),
      state.busy && !page.draft && !stepping && /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("div", { class: "thinking", role: "img", "aria-label": t("chat.thinking"), children: [
        /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("i", {}),
        /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("i", {}),
        /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("i", {})
      ] })
    ] });
  }
  function Welcome({ state: { app, chat, workspace, global, person, role } }) {
    if (app.needs_workspace && !workspace && !global) {
      return /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Empty, { icon: "folder-open", title: t("workspace.title"), text: t("workspace.text"), children: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Button, { look: "primary", onClick: chooseWorkspace, children: t("workspace.choose") }) });
    }
    const title = person && !role.guarded ? t("chat.helloName", { name: person }) : t("chat.hello");
    return /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Empty, { icon: "sparkles", title, text: app.description, children: chat === "ready" && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("div", { class: "suggestions", children: app.suggestions?.map((text2) => /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Button, { onClick: () => attempt("send", { text: text2 }), children: text2 }, text2)) }) });
  }
  function Checklist({ plan, busy }) {
    const [done, pending] = [plan.done ?? [], plan.pending ?? []];
    const total = done.length + pending.length;
    if (total === 0) return null;
    return /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("details", { class: "checklist", open: pending.length > 0, children: [
      /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("summary", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Icon, { name: "list-checks", size: 16 }),
        /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("span", { class: "grow", children: plan.goal }),
        /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("span", { class: "subtle", children: t("plan.progress", { done: done.length, total }) })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("ol", { tabIndex: 0, children: [
        done.map((item) => /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("li", { class: "done", children: [
          /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Icon, { name: "circle-check", size: 16 }),
          /* @__PURE__ */ (0, import_jsx_runtime44.jsx)("s", { children: item })
        ] }, item)),
        pending.map((item, i) => /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)("li", { children: [
          busy && i === 0 ? /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Spinner, {}) : /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Icon, { name: "circle", size: 16 }),
          item
        ] }, item))
      ] })
    ] });
  }

  // ui/src/panels/Pane.tsx
  var import_hooks31 = __toESM(require_libraries(), 1);

  // ui/src/panels/PanelView.tsx
  var import_hooks30 = __toESM(require_libraries(), 1);

  // ui/src/panels/context.ts
  var miniHeight = 320;
  var tokens = {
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
    "--border-radius-lg": "radius-large"
  };
  function hostContext(frame, { mode }) {
    const sheet = getComputedStyle(document.documentElement);
    const variables = Object.entries(tokens).map(([name, token]) => [
      name,
      sheet.getPropertyValue(`--${token}`).trim()
    ]);
    const { clientWidth: width, clientHeight: height2 } = frame;
    return {
      theme: store.get().theme,
      styles: { variables: Object.fromEntries(variables) },
      displayMode: mode === "mini" ? "pip" : mode === "fullscreen" ? mode : "inline",
      availableDisplayModes: ["inline", "fullscreen", "pip"],
      containerDimensions: mode === "mini" ? { width, maxHeight: miniHeight } : { width, height: height2 },
      locale: locale(),
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      platform: "desktop"
    };
  }

  // ui/src/panels/bridge.ts
  var handshakeMs = 15e3;
  var teardownMs = 1500;
  async function connect(frame, first, signal) {
    const sdk = await import("./vendor/app-bridge.js");
    signal.throwIfAborted();
    let panel = first;
    let live = false;
    const sent = {};
    const bridge = new sdk.AppBridge(
      null,
      { name: "AgentForge", version: "1" },
      {
        openLinks: {},
        serverTools: {},
        serverResources: {},
        logging: {},
        message: { text: {} },
        updateModelContext: { text: {}, structuredContent: {} }
      },
      { hostContext: hostContext(frame, panel) }
    );
    serve(bridge, frame, panel.id);
    const ready = new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(t("panel.silent"))), handshakeMs);
      bridge.oninitialized = () => {
        clearTimeout(timer);
        live = true;
        sent.input = sent.result = void 0;
        update(panel);
        resolve();
      };
    });
    function update(next) {
      panel = next;
      if (!live) return;
      bridge.setHostContext(hostContext(frame, panel));
      const id = panel.call?.id ?? "";
      if (sent.input !== id) void bridge.sendToolInput({ arguments: panel.call?.args ?? {} });
      const result = panel.result && id + JSON.stringify(panel.result);
      if (result && sent.result !== result) void bridge.sendToolResult(panel.result);
      Object.assign(sent, { input: id, result });
    }
    async function teardown() {
      if (!live) return;
      live = false;
      await bridge.teardownResource({}, { timeout: teardownMs }).catch(() => {
      });
    }
    const view = frame.contentWindow;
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
  var modes = { inline: "normal", pip: "mini", fullscreen: "fullscreen" };
  function serve(bridge, frame, panel) {
    bridge.oncalltool = async ({ name, arguments: args = {} }) => await call("viewCall", { panel, tool: name, args });
    bridge.onreadresource = async ({ uri }) => await call("viewRead", { panel, uri });
    bridge.onmessage = async ({ content }) => ({
      isError: await attempt("viewMessage", { panel, text: textOf2(content) }) === void 0
    });
    bridge.onupdatemodelcontext = async ({ content = [], structuredContent }) => {
      const text2 = [textOf2(content), structuredContent && JSON.stringify(structuredContent)].filter(Boolean).join("\n");
      await call("viewContext", { panel, text: text2 });
      return {};
    };
    bridge.onopenlink = async ({ url }) => ({
      isError: !isWebLink(url) || await attempt("viewLink", { panel, url }) === void 0
    });
    bridge.onrequestdisplaymode = async ({ mode }) => {
      await call("setPanelMode", { panel, mode: modes[mode] ?? "normal" });
      return { mode };
    };
    bridge.onrequestteardown = () => void attempt("closePanel", { panel });
    bridge.onloggingmessage = ({ level, data }) => console.info(`view ${panel}, ${level}:`, data);
    bridge.onsizechange = ({ height: height2 }) => {
      if (height2) frame.parentElement?.style.setProperty("--wanted", `${Math.min(height2, miniHeight)}px`);
    };
  }
  function textOf2(content) {
    return content.flatMap((block) => block.text ?? []).join("\n");
  }
  function acceptSingleBlocks(transport) {
    const deliver = transport.onmessage;
    transport.onmessage = (message, extra) => {
      if ("method" in message && message.method === "ui/message" && message.params) {
        message.params.content = [message.params.content].flat();
      }
      deliver?.(message, extra);
    };
  }

  // ui/src/panels/PanelView.tsx
  var import_jsx_runtime45 = __toESM(require_libraries(), 1);
  var modeIcons = {
    compact: "panel-right-close",
    mini: "picture-in-picture-2",
    fullscreen: "maximize-2"
  };
  function PanelView({ panel, theme, hidden, titled, onLeft }) {
    const [round, setRound] = (0, import_hooks30.useState)(0);
    const { frame, status, leave } = useView(panel, theme, round);
    (0, import_hooks30.useEffect)(() => {
      if (onLeft) void leave().then(onLeft);
    }, [onLeft === void 0]);
    const setMode = (mode) => attempt("setPanelMode", { panel: panel.id, mode });
    const reload = () => leave().then(() => setRound(round + 1));
    const close = () => leave().then(() => attempt("closePanel", { panel: panel.id }));
    return /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)("section", { class: "page panel", "data-mode": panel.mode, hidden, "aria-label": panel.title, children: [
      /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)("div", { class: "panel-bar", "data-titled": titled, children: [
        titled && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)("h2", { children: panel.title }),
        ["compact", "mini", "fullscreen"].map((mode) => /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(
          IconButton,
          {
            icon: modeIcons[mode],
            label: t(`panel.${mode}`),
            pressed: panel.mode === mode,
            onClick: () => setMode(panel.mode === mode ? "normal" : mode)
          },
          mode
        )),
        /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(IconButton, { icon: "rotate-cw", label: t("panel.reload"), onClick: reload }),
        /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(IconButton, { icon: "x", label: t("panel.close"), onClick: close })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)("div", { class: "panel-body", children: [
        status.error === void 0 ? /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(
          "iframe",
          {
            ref: frame,
            title: panel.title,
            sandbox: ""
          },
          `${round} ${panel.url} ${panel.resource}`
        ) : /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)(Empty, { icon: "triangle-alert", title: t("panel.failed"), text: status.error, children: [
          plainText(panel.text) && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)("p", { class: "stand-in", children: panel.text }),
          /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Button, { icon: "rotate-cw", onClick: reload, children: t("panel.reload") })
        ] }),
        status.loading && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)("div", { class: "starting", children: /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Spinner, {}) })
      ] })
    ] });
  }
  function useView(panel, theme, round) {
    const frame = (0, import_hooks30.useRef)(null);
    const connection = (0, import_hooks30.useRef)(void 0);
    const load = `${round} ${panel.url} ${panel.resource}`;
    const [outcome, setOutcome] = (0, import_hooks30.useState)({});
    const status = outcome.load === load ? { loading: false, error: outcome.error } : { loading: true };
    (0, import_hooks30.useEffect)(() => {
      const done = new AbortController();
      async function open(element) {
        const { url, sandbox, allow } = await call("view", { panel: panel.id });
        if (done.signal.aborted) return;
        connection.current = panel.resource ? await connect(element, panel, done.signal) : void 0;
        element.setAttribute("sandbox", sandbox);
        element.setAttribute("allow", allow);
        element.src = url;
        await connection.current?.ready;
      }
      const finish = (error) => done.signal.aborted || setOutcome({ load, error });
      if (frame.current) {
        open(frame.current).then(
          () => finish(),
          (error) => finish(messageOf(error))
        );
      }
      return () => done.abort();
    }, [load]);
    (0, import_hooks30.useEffect)(() => {
      if (!status.loading && status.error === void 0) connection.current?.update(panel);
    }, [status.loading, panel, theme, locale()]);
    return { frame, status, leave: async () => connection.current?.teardown() };
  }

  // ui/src/panels/Pane.tsx
  var import_jsx_runtime46 = __toESM(require_libraries(), 1);
  var cardTab = "card";
  function useActiveTab({ global, panels = [] }) {
    const [, redraw2] = (0, import_hooks31.useState)({});
    const memory = (0, import_hooks31.useRef)({ chosen: cardTab, news: /* @__PURE__ */ new Map() }).current;
    const docked = panels.filter((panel) => panel.mode !== "mini");
    const tabs = [
      ...global?.body ? [{ id: cardTab, title: t("panel.card"), news: screenOf(global.body) }] : [],
      ...docked.map(({ id: id2, title, call: call2, url, mode: mode2 }) => ({ id: id2, title, news: `${call2?.id} ${url} ${mode2}` }))
    ];
    memory.chosen = tabs.findLast(({ id: id2, news }) => memory.news.get(id2) !== news)?.id ?? memory.chosen;
    memory.news = new Map(tabs.map(({ id: id2, news }) => [id2, news]));
    const id = (tabs.find((tab) => tab.id === memory.chosen) ?? tabs.at(-1))?.id;
    const mode = id && (docked.find((panel) => panel.id === id)?.mode || "normal");
    function choose(chosen) {
      memory.chosen = chosen;
      redraw2({});
    }
    return { tabs, id, mode: mode || void 0, choose };
  }
  function Pane({ state, theme, tab }) {
    const { frames, forget } = useFrames(state);
    return /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)("div", { class: "pane", children: [
      tab.tabs.length > 1 && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Tabs, { label: t("panel.tabs"), tabs: tab.tabs, active: tab.id, onChoose: tab.choose }),
      state.global?.body && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)("div", { class: "page", hidden: tab.id !== cardTab, children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(CardView, { card: state.global, label: t("panel.card") }) }),
      frames.map(([key, { panel, leaving }]) => /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
        PanelView,
        {
          panel,
          theme,
          hidden: leaving || panel.mode !== "mini" && panel.id !== tab.id,
          titled: panel.mode === "mini" || tab.tabs.length < 2,
          onLeft: leaving ? () => forget(key) : void 0
        },
        key
      ))
    ] });
  }
  function useFrames({ conversation, panels = [] }) {
    const frames = (0, import_hooks31.useRef)(/* @__PURE__ */ new Map()).current;
    const [, redraw2] = (0, import_hooks31.useState)({});
    for (const frame of frames.values()) frame.leaving = true;
    for (const panel of panels) frames.set(`${conversation} ${panel.id}`, { panel, leaving: false });
    function forget(key) {
      frames.delete(key);
      redraw2({});
    }
    return { frames: [...frames], forget };
  }

  // ui/src/window/Split.tsx
  var import_jsx_runtime47 = __toESM(require_libraries(), 1);
  var [least, most] = [0.25, 0.75];
  function Split({ page, state }) {
    const [dragged, setDragged] = (0, import_hooks32.useState)();
    const talking = isTalking(page);
    const tab = useActiveTab(state);
    const share = Math.min(most, Math.max(least, dragged ?? (state.app.panel_share || 0.5)));
    return /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)(
      "main",
      {
        class: "split",
        "data-mode": tab.mode ?? "none",
        "data-talking": talking,
        style: { "--share": `${share * 100}%` },
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Conversation, { page, state, open: talking }),
          talking && tab.mode === "normal" && /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Divider, { share, onMove: setDragged }),
          /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Pane, { state, theme: page.theme, tab })
        ]
      }
    );
  }
  function Divider({ share, onMove }) {
    const [dragging, setDragging] = (0, import_hooks32.useState)(false);
    const grabbed = (0, import_hooks32.useRef)({ share, x: 0 });
    function onKeyDown(event) {
      const moves = {
        ArrowLeft: share + 0.03,
        ArrowRight: share - 0.03,
        Home: most,
        End: least
      };
      if (event.key in moves) onMove(moves[event.key]);
      if (event.key === "Enter") onMove(void 0);
    }
    return /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(
      "hr",
      {
        class: "divider",
        tabIndex: 0,
        "aria-label": t("split.resize"),
        "aria-orientation": "vertical",
        "aria-valuemin": least * 100,
        "aria-valuemax": most * 100,
        "aria-valuenow": Math.round((1 - share) * 100),
        "data-dragging": dragging,
        onKeyDown,
        onDblClick: () => onMove(void 0),
        onPointerDown: (event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
          grabbed.current = { share, x: event.clientX };
          setDragging(true);
        },
        onPointerMove: ({ currentTarget, pointerId, clientX }) => currentTarget.hasPointerCapture(pointerId) && onMove(grabbed.current.share + (grabbed.current.x - clientX) / innerWidth),
        onPointerUp: () => setDragging(false),
        onPointerCancel: () => setDragging(false)
      }
    );
  }

  // ui/src/controls/Menu.tsx
  var import_hooks33 = __toESM(require_libraries(), 1);
  var import_jsx_runtime48 = __toESM(require_libraries(), 1);
  function Menu({ label: label2, items }) {
    const [open, setOpen] = (0, import_hooks33.useState)(false);
    const opener = (0, import_hooks33.useRef)(null);
    const list = (0, import_hooks33.useRef)(null);
    (0, import_hooks33.useLayoutEffect)(() => list.current?.querySelector("button")?.focus(), [open]);
    function close() {
      opener.current?.focus();
      setOpen(false);
    }
    function onKeyDown(event) {
      event.stopPropagation();
      if (event.key === "Escape" || event.key === "Tab") close();
      else if (list.current) rove(event, list.current);
    }
    return /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)("div", { class: "menu-anchor", children: [
      /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(
        "button",
        {
          ref: opener,
          type: "button",
          class: "icon-button",
          title: label2,
          "aria-label": label2,
          "aria-haspopup": "menu",
          "aria-expanded": open,
          onClick: () => setOpen(true),
          children: /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Icon, { name: "ellipsis" })
        }
      ),
      open && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)("div", { class: "menu-cover", onPointerDown: close }),
      open && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)("div", { ref: list, class: "menu", role: "menu", "aria-label": label2, onKeyDown, children: items.map((item) => /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(
        "button",
        {
          type: "button",
          role: "menuitem",
          onClick: () => {
            close();
            item.choose();
          },
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Icon, { name: item.icon }),
            item.label
          ]
        },
        item.label
      )) })
    ] });
  }

  // ui/src/window/TopBar.tsx
  var import_jsx_runtime49 = __toESM(require_libraries(), 1);
  function TopBar({ state, talking }) {
    function talk() {
      store.set({ talking: !talking });
      setTimeout(() => document.querySelector(".composer textarea")?.focus());
    }
    return /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("header", { class: "top-bar", children: [
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("h1", { children: /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("button", { type: "button", class: "app-name", title: t("apps.switch"), onClick: () => show("apps"), children: [
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("img", { src: "icon.svg", alt: "", width: 26, height: 26 }),
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { children: state.app.name }),
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Icon, { name: "chevron-down", size: 15 })
      ] }) }),
      (state.workspace || state.app.needs_workspace) && /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("button", { type: "button", class: "button quiet folder", title: state.workspace, onClick: chooseWorkspace, children: [
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Icon, { name: "folder-open", size: 16 }),
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { children: state.workspace?.split(/[\\/]/).findLast(Boolean) ?? state.workspace ?? t("workspace.none") })
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { class: "grow" }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(RoleChip, { state }),
      talking && /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)(import_jsx_runtime49.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(IconButton, { icon: "square-pen", label: t("history.new"), onClick: newConversation }),
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(IconButton, { icon: "history", label: t("history.title"), onClick: () => show("history") })
      ] }),
      state.chat === "ready" && hasScreens(state) && /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)(
        "button",
        {
          type: "button",
          class: "button quiet talk",
          "aria-label": t("split.chat"),
          "aria-expanded": talking,
          onClick: talk,
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Icon, { name: "message-circle", size: 17 }),
            /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { children: t("split.chat") })
          ]
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Menu, { label: t("menu"), items: menuItems(state, talking) })
    ] });
  }
  function newConversation() {
    return attempt("switchConversation", { id: 0 });
  }
  function menuItems(state, talking) {
    const items = [
      Boolean(state.undoable) && { icon: "undo-2", label: t("undo.last"), choose: () => undo(state.undoable) },
      !talking && { icon: "square-pen", label: t("history.new"), choose: newConversation },
      !talking && { icon: "history", label: t("history.title"), choose: () => show("history") },
      Boolean(state.app.has_records) && {
        icon: "table",
        label: t("records.title"),
        choose: () => show("records")
      },
      Boolean(state.app.has_schedules) && {
        icon: "alarm-clock",
        label: t("schedules.title"),
        choose: () => show("schedules")
      },
      Boolean(state.app.has_options) && {
        icon: "sliders-horizontal",
        label: t("options.title"),
        choose: () => show("options")
      },
      { icon: "brain", label: t("memory.title"), choose: () => show("memory") },
      { icon: "server", label: t("servers.title"), choose: () => show("servers") },
      Boolean(state.app.dev) && { icon: "bug", label: t("inspector.title"), choose: () => show("inspector") },
      { icon: "settings", label: t("settings.title"), choose: () => show("settings") }
    ];
    return items.filter((item) => item !== false);
  }
  function unlockLabel({ title, app }, several) {
    if (!several) return t("role.unlock");
    return app ? t("role.unlockIn", { role: title, app }) : t("role.unlockAs", { role: title });
  }
  function RoleChip({ state: { role, unlockable = [], person } }) {
    const name = role.guarded ? role.title : person || role.title;
    if (!name && unlockable.length === 0) return null;
    return /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("div", { class: "role", "data-guarded": role.guarded, children: [
      name && /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("span", { class: "role-name", title: role.expires && t("role.until", { time: moment(role.expires) }), children: [
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Icon, { name: role.guarded ? "shield-check" : "user-round", size: 16 }),
        /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { children: name })
      ] }),
      unlockable.filter((other) => other.name !== role.name).map((other) => /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Button, { icon: "key-round", onClick: () => attempt("unlock", { role: other.name }), children: unlockLabel(other, unlockable.length > 1) }, other.name)),
      role.guarded && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Button, { icon: "lock", onClick: () => attempt("lock", {}), children: t("role.lock") })
    ] });
  }

  // ui/src/window/Window.tsx
  var import_jsx_runtime50 = __toESM(require_libraries(), 1);
  function Window() {
    const [page, setPage] = (0, import_hooks34.useState)(store.get());
    (0, import_hooks34.useLayoutEffect)(() => store.listen(setPage), []);
    const { state } = page;
    (0, import_hooks34.useLayoutEffect)(() => {
      document.documentElement.lang = locale();
      if (state) document.title = state.app.name;
    }, [state?.app.language, state?.app.name]);
    (0, import_hooks34.useEffect)(() => {
      if (state?.app.has_icon) drawIcon().catch(console.error);
    }, [state?.app.has_icon]);
    if (!state) {
      return /* @__PURE__ */ (0, import_jsx_runtime50.jsx)("div", { class: "starting", children: /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Spinner, {}) });
    }
    const question = state.questions?.[0];
    return /* @__PURE__ */ (0, import_jsx_runtime50.jsxs)(import_jsx_runtime50.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(TopBar, { state, talking: isTalking(page) }),
      state.problem && /* @__PURE__ */ (0, import_jsx_runtime50.jsx)("div", { class: "problem", children: /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Callout, { tone: "warning", children: state.problem }) }),
      /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Split, { page, state }),
      page.screen && /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Screens, { screen: page.screen, state }, page.screen),
      question && /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(QuestionDialog, { question }, question.id),
      /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(Toast, {})
    ] });
  }

  // ui/src/main.tsx
  var import_jsx_runtime51 = __toESM(require_libraries(), 1);
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element ? target.closest("a[href]") : null;
    if (link) openLink(link.getAttribute("href") ?? "");
  });
  countDoubleClicksOnce();
  reportActivity();
  takeDrops();
  applyAppearance({ theme: "system", animations: true });
  void call("appearance", {}).then(applyAppearance);
  (0, import_preact6.render)(/* @__PURE__ */ (0, import_jsx_runtime51.jsx)(Window, {}), document.body);
  watch(async (updates) => {
    const state = updates.flatMap((update) => update.snapshot?.state ?? update.state ?? []).at(-1);
    if (state) await speak(state.app.language);
    store.set(updates.reduce(advance, store.get()));
  });
})();
