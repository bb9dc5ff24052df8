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

  // global:vendor
  var require_vendor = __commonJS({
    "global:vendor"(exports, module) {
      module.exports = vendor;
    }
  });

  // apps/chess-game/view/main.tsx
  var import_preact2 = __toESM(require_vendor(), 1);

  // apps/chess-game/view/Controls.tsx
  var import_hooks2 = __toESM(require_vendor(), 1);

  // apps/chess-game/view/Confirm.tsx
  var import_hooks = __toESM(require_vendor(), 1);

  // assets/languages/en/chess-board.json
  var chess_board_default = {
    "board.board": "Chess board. The arrow keys choose a square; Enter picks a piece up and puts it down.",
    "board.type": "Type a move, like Nf3",
    "board.moves": "Moves",
    "board.first": "First position",
    "board.previous": "Previous move",
    "board.next": "Next move",
    "board.last": "Last position",
    "board.flip": "Flip the board",
    "board.evaluation": "Evaluation for White",
    "board.graph": "White's chances, move by move",
    "board.thinking": "Thinking…",
    "board.hint": "Hint",
    "board.hintPiece": "Which piece?",
    "board.hintMove": "Which move?",
    "board.takeBack": "Take back",
    "board.offerDraw": "Offer draw",
    "board.claimDraw": "Claim draw",
    "board.resign": "Resign",
    "board.sure": "Really resign?",
    "board.askResign": "The side to move loses the game.",
    "board.askDraw": "If the offer is accepted, the game ends.",
    "board.yesOffer": "Yes, offer it",
    "board.askClaim": "The game ends in a draw.",
    "board.yesClaim": "Yes, claim it",
    "board.reopen": "Reopen",
    "board.askReopen": "The result is erased, and the game goes on.",
    "board.yesReopen": "Erase the result",
    "board.wrongSide": "That piece belongs to the other side.",
    "board.review": "Review",
    "board.nextMistake": "Next mistake",
    "board.practise": "Practise",
    "board.newGame": "New game",
    "board.playOn": "Play from here",
    "board.goOn": "Next",
    "board.skip": "Skip",
    "board.leave": "Back to game",
    "board.promote": "Promote to",
    "board.cancel": "Cancel",
    "board.unreachable": "The chess server did not answer. Try again.",
    "board.white": "white",
    "board.black": "black",
    "board.k": "king",
    "board.q": "queen",
    "board.r": "rook",
    "board.b": "bishop",
    "board.n": "knight",
    "board.p": "pawn"
  };

  // apps/chess-game/view/words.ts
  var spoken;
  function speak(board) {
    document.documentElement.lang = board?.language ?? "en";
    spoken = board?.words;
  }
  function t(word) {
    return spoken?.[`board.${word}`]?.other ?? chess_board_default[`board.${word}`];
  }

  // apps/chess-game/view/Confirm.tsx
  var import_jsx_runtime = __toESM(require_vendor(), 1);
  var deafMs = 600;
  function Confirm({ question, onAnswer }) {
    const [deaf, setDeaf] = (0, import_hooks.useState)(true);
    const cancel = (0, import_hooks.useRef)(null);
    (0, import_hooks.useEffect)(() => {
      cancel.current?.focus();
      const timer = setTimeout(() => setDeaf(false), deafMs);
      return () => clearTimeout(timer);
    }, []);
    const answer = (yes) => (event) => deaf || event.detail > 1 || onAnswer(yes);
    return /* @__PURE__ */ (0, import_jsx_runtime.jsxs)(
      "div",
      {
        class: "actions confirm",
        role: "alertdialog",
        "aria-label": t(question.text),
        onKeyDown: (event) => event.key === "Escape" && onAnswer(false),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime.jsx)("p", { children: t(question.text) }),
          /* @__PURE__ */ (0, import_jsx_runtime.jsx)("button", { type: "button", class: "main", "aria-disabled": deaf, onClick: answer(true), children: t(question.yes) }),
          /* @__PURE__ */ (0, import_jsx_runtime.jsx)("button", { type: "button", ref: cancel, "aria-disabled": deaf, onClick: answer(false), children: t("cancel") })
        ]
      }
    );
  }

  // apps/chess-game/view/types.ts
  var lastStep = (board) => board.steps.at(-1) ?? board.steps[0];
  var isExercise = (board) => board.mode === "puzzle" || board.mode === "lesson";
  var whiteToMove = (fen) => fen.includes(" w ");

  // apps/chess-game/view/Controls.tsx
  var import_jsx_runtime2 = __toESM(require_vendor(), 1);
  var questions = {
    resign: { text: "askResign", yes: "sure", tool: "resign" },
    offerDraw: { text: "askDraw", yes: "yesOffer", tool: "draw" },
    claimDraw: { text: "askClaim", yes: "yesClaim", tool: "draw" },
    reopen: { text: "askReopen", yes: "yesReopen", tool: "reopen_game" }
  };
  function Actions({ session: session2, board }) {
    const { ply, busy, revealed } = session2.state;
    const [asked, ask] = (0, import_hooks2.useState)();
    const about = `${board.key} ${board.steps.length} ${board.over} ${ply}`;
    (0, import_hooks2.useLayoutEffect)(() => ask(void 0), [about]);
    const game = { game: board.game };
    if (asked?.about === about) {
      const answer = (yes) => {
        ask(void 0);
        if (yes) void session2.call(asked.question.tool, game);
      };
      return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Confirm, { question: asked.question, onAnswer: answer });
    }
    const button = (word, act, main = false, spent = false) => /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(
      "button",
      {
        type: "button",
        class: main ? "main" : void 0,
        "aria-disabled": busy || spent,
        onClick: (event) => busy || event.detail > 1 || act(),
        children: t(word)
      }
    );
    const confirmed = (word) => button(word, () => ask({ question: questions[word], about }));
    const tool = (word, name, args = {}, main = false) => button(word, () => session2.call(name, args), main);
    const nextHint = ["hint", "hintPiece", "hintMove"][revealed];
    const hint = button(nextHint ?? "hint", () => session2.hint(), false, !nextHint);
    if (isExercise(board)) {
      return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)("div", { class: "actions", children: [
        !board.over && hint,
        board.next && tool(board.over ? "goOn" : "skip", board.next.tool, board.next.arguments, board.over),
        tool("leave", "open_game", {}, board.over && !board.next)
      ] });
    }
    if (!board.over) {
      return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)("div", { class: "actions", children: [
        hint,
        board.game && tool("takeBack", "take_back", game),
        board.game && confirmed(board.can_claim_draw ? "claimDraw" : "offerDraw"),
        board.game && confirmed("resign")
      ] });
    }
    const last = board.steps.length - 1;
    const mistakes = board.steps.flatMap((step, i) => step.severity ? [i] : []);
    const mistake = mistakes.find((i) => i > ply) ?? mistakes[0];
    const rematch = board.elo ? { elo: board.elo, color: board.bottom } : { color: "both" };
    return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)("div", { class: "actions", children: [
      board.can_review && tool("review", "review", game, !board.reviewed),
      mistake !== void 0 && button("nextMistake", () => session2.browse(mistake), true),
      board.can_practise && tool("practise", "puzzle", { source: "mistakes" }),
      (ply < last || board.can_play_on) && tool("playOn", "new_game", { fen: board.steps[ply]?.fen }),
      board.mode === "game" && ply === last && confirmed("reopen"),
      board.mode === "game" && tool("newGame", "new_game", rematch)
    ] });
  }
  function MoveBox({ session: session2 }) {
    async function onKeyDown(event) {
      const input = event.currentTarget;
      if (event.key !== "Enter" || event.isComposing || event.keyCode === 229 || !input.value.trim()) return;
      const text = input.value;
      if (await session2.move(text) && input.value === text) input.value = "";
    }
    return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(
      "input",
      {
        "aria-label": t("type"),
        placeholder: t("type"),
        autocomplete: "off",
        spellcheck: false,
        onKeyDown
      }
    );
  }

  // apps/chess-game/view/link.ts
  var import_ext_apps = __toESM(require_vendor(), 1);
  var statusUri = "chess://status";
  function hostLink() {
    const app = new import_ext_apps.App(
      { name: "chess", version: "1.0.0" },
      { availableDisplayModes: ["inline", "fullscreen", "pip"] },
      { autoResize: false }
    );
    function adapt() {
      const { theme, styles, containerDimensions: room = {} } = app.getHostContext() ?? {};
      if (theme) (0, import_ext_apps.applyDocumentTheme)(theme);
      if (styles?.variables) (0, import_ext_apps.applyHostStyleVariables)(styles.variables);
      if ("height" in room) return;
      const height = Math.min(640, "maxHeight" in room && Number(room.maxHeight) || Infinity);
      void app.sendSizeChanged({ height });
    }
    async function follow(changed) {
      for (let seen = ""; ; await new Promise((wake) => setTimeout(wake, 1e3))) {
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
      }
    };
  }
  function httpLink() {
    return {
      async open(listener) {
        const dark = matchMedia("(prefers-color-scheme: dark)");
        const adapt = () => (0, import_ext_apps.applyDocumentTheme)(dark.matches ? "dark" : "light");
        dark.addEventListener("change", adapt);
        adapt();
        setInterval(() => document.hidden || listener(), 2e3);
      },
      async call(name, args) {
        const response = await fetch("call", {
          method: "POST",
          body: JSON.stringify({ name, arguments: args })
        });
        if (!response.ok) throw new Error(await response.text());
        return response.json();
      },
      tell() {
      }
    };
  }

  // apps/chess-game/view/Sheet.tsx
  var import_lucide = __toESM(require_vendor(), 1);
  var import_preact = __toESM(require_vendor(), 1);
  var import_hooks3 = __toESM(require_vendor(), 1);
  var import_jsx_runtime3 = __toESM(require_vendor(), 1);
  var marks = { inaccuracy: "?!", mistake: "?", blunder: "??" };
  function Moves({ session: session2, board }) {
    const { ply } = session2.state;
    const list = (0, import_hooks3.useRef)(null);
    (0, import_hooks3.useEffect)(() => {
      const current = list.current?.querySelector("[aria-current=true]");
      list.current?.scrollTo({ top: (current?.offsetTop ?? 0) - list.current.clientHeight / 2 });
    }, [ply, board.steps.length]);
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("section", { class: "moves", ref: list, "aria-label": t("moves"), children: board.steps.slice(1).map((step, i) => {
      const byWhite = !whiteToMove(step.fen);
      return [
        (byWhite || i === 0) && /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("span", { children: [
          step.number,
          "."
        ] }, `${i}.`),
        /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)(
          "button",
          {
            type: "button",
            class: `${byWhite ? "white" : "black"} ${step.severity ?? ""}`,
            "aria-current": ply === i + 1,
            tabIndex: ply === i + 1 ? 0 : -1,
            disabled: isExercise(board),
            onClick: () => session2.browse(i + 1),
            children: [
              step.san,
              step.severity && marks[step.severity]
            ]
          },
          i
        )
      ];
    }) });
  }
  function Stepper({ session: session2, board }) {
    const { ply, flipped } = session2.state;
    const last = board.steps.length - 1;
    const to = (word, icon, target) => !isExercise(board) && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(
      IconButton,
      {
        word,
        icon,
        spent: target === ply || target < 0 || target > last,
        onClick: () => session2.browse(target)
      }
    );
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { class: "stepper", children: [
      to("first", import_lucide.ChevronFirst, 0),
      to("previous", import_lucide.ChevronLeft, ply - 1),
      to("next", import_lucide.ChevronRight, ply + 1),
      to("last", import_lucide.ChevronLast, last),
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(IconButton, { word: "flip", icon: import_lucide.ArrowUpDown, onClick: () => session2.set({ flipped: !flipped }) })
    ] });
  }
  function IconButton(props) {
    const label = t(props.word);
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(
      "button",
      {
        type: "button",
        "aria-label": label,
        title: label,
        "aria-disabled": props.spent,
        onClick: props.onClick,
        children: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("svg", { viewBox: "0 0 24 24", "aria-hidden": "true", children: props.icon.map(([tag, attributes]) => (0, import_preact.h)(tag, attributes)) })
      }
    );
  }
  function Graph({ session: session2, board }) {
    const last = board.steps.length - 1;
    const x = (ply) => 100 * ply / last;
    const y = (ply) => 100 - (board.steps[ply]?.evaluation?.chance ?? 50);
    const outline = board.steps.map((_, ply) => `${x(ply)},${y(ply)}`).join(" ");
    function seek(event) {
      const { left, width } = event.currentTarget.getBoundingClientRect();
      if (event.buttons === 1) session2.browse(Math.round((event.clientX - left) / width * last));
    }
    const now = `${x(session2.state.ply)}%`;
    return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("svg", { class: "graph", role: "img", "aria-label": t("graph"), onPointerDown: seek, onPointerMove: seek, children: [
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true", children: /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("polygon", { points: `0,100 ${outline} 100,100` }) }),
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("line", { class: "level", x2: "100%", y1: "50%", y2: "50%" }),
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("line", { class: "now", x1: now, x2: now, y2: "100%" }),
      board.steps.map(
        ({ severity }, ply) => severity && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("circle", { class: severity, cx: `${x(ply)}%`, cy: `${y(ply)}%`, r: "3.5" }, ply)
      )
    ] });
  }

  // apps/chess-game/view/Squares.tsx
  var import_Chessboard = __toESM(require_vendor(), 1);
  var import_Arrows = __toESM(require_vendor(), 1);
  var import_Markers = __toESM(require_vendor(), 1);
  var import_hooks4 = __toESM(require_vendor(), 1);

  // apps/chess-game/view/geometry.ts
  function placement(fen) {
    const cells = (fen.split(" ")[0] ?? "").replaceAll("/", "").replace(/\d/g, (n) => ".".repeat(Number(n)));
    return new Map([...cells].flatMap((piece, i) => piece === "." ? [] : [[squareAt(i), piece]]));
  }
  var squareAt = (i) => `${"abcdefgh"[i % 8]}${8 - Math.floor(i / 8)}`;
  var ends = (uci) => [uci.slice(0, 2), uci.slice(2, 4)];
  function preview(fen, uci) {
    const pieces = placement(fen);
    const [from, to] = ends(uci);
    const piece = pieces.get(from) ?? "";
    const shift = (a, b, becomes = pieces.get(a) ?? "") => pieces.set(b, becomes).delete(a);
    const rank = from[1];
    if (/p/i.test(piece) && from[0] !== to[0] && !pieces.has(to)) pieces.delete(`${to[0]}${rank}`);
    if (/k/i.test(piece) && from[0] === "e" && to[0] === "g") shift(`h${rank}`, `f${rank}`);
    if (/k/i.test(piece) && from[0] === "e" && to[0] === "c") shift(`a${rank}`, `d${rank}`);
    shift(from, to, piece === "P" ? uci[4]?.toUpperCase() : uci[4]);
    return Array.from(
      { length: 64 },
      (_, i) => (i > 0 && i % 8 === 0 ? "/" : "") + (pieces.get(squareAt(i)) ?? ".")
    ).join("").replace(/\.+/g, (run) => String(run.length));
  }
  var directions = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, 1],
    ArrowDown: [0, -1]
  };
  function towards(square, key, bottom) {
    const direction = directions[key];
    if (!direction) return void 0;
    const sign = bottom === "w" ? 1 : -1;
    const along = (names, now, by) => names[names.indexOf(now) + sign * by] ?? now;
    return along("abcdefgh", square.charAt(0), direction[0]) + along("12345678", square.charAt(1), direction[1]);
  }

  // apps/chess-game/view/Squares.tsx
  var import_jsx_runtime4 = __toESM(require_vendor(), 1);
  var animated = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  function Squares(props) {
    const { step, bottom, legal, sent, onMove, onIllegal, onWrongSide } = props;
    const [held, hold] = (0, import_hooks4.useState)();
    const [cursor, setCursor] = (0, import_hooks4.useState)();
    const [promoting, setPromoting] = (0, import_hooks4.useState)();
    const begins = (squares) => legal.some((move) => move.startsWith(squares));
    const isOwn = (square) => {
      const piece = placement(step.fen).get(square);
      return legal.length > 0 && piece !== void 0 && piece === piece.toUpperCase() === whiteToMove(step.fen);
    };
    const pickUps = (0, import_hooks4.useRef)(0);
    function pickUp(square) {
      pickUps.current++;
      hold(isOwn(square) ? square : void 0);
      if (legal.length > 0 && !isOwn(square) && placement(step.fen).has(square)) onWrongSide();
      return isOwn(square);
    }
    function drop(squares) {
      hold(void 0);
      if (legal.includes(squares)) return onMove(squares);
      if (begins(squares)) return setPromoting(squares);
      const before = pickUps.current;
      queueMicrotask(() => pickUps.current === before && onIllegal(squares));
    }
    function onInput({ type, squareFrom, squareTo }) {
      if (type === "moveInputStarted") {
        setCursor(void 0);
        return pickUp(squareFrom);
      }
      if (type === "moveInputCanceled") hold(void 0);
      if (type !== "validateMoveInput") return false;
      drop(squareFrom + squareTo);
      return legal.includes(squareFrom + squareTo);
    }
    const { element, board } = useChessboard(bottom, onInput);
    function onKeyDown(event) {
      const at = cursor ?? (bottom === "w" ? "e2" : "e7");
      const next = towards(at, event.key, bottom);
      if (event.key === "Escape") hold(void 0);
      if (legal.length === 0 || !(next || event.key === "Enter" || event.key === " ")) return;
      event.preventDefault();
      board.current?.cancelMoveInput();
      setCursor(cursor ? next ?? at : at);
      if (next) return;
      if (at === held) hold(void 0);
      else if (held && !isOwn(at)) drop(held + at);
      else pickUp(at);
    }
    const fen = sent ? preview(step.fen, sent) : step.fen;
    (0, import_hooks4.useLayoutEffect)(() => {
      if (held) board.current?.cancelMoveInput();
      hold(void 0);
      setPromoting(void 0);
      queueMicrotask(() => board.current?.setPosition(fen, animated));
    }, [fen]);
    (0, import_hooks4.useLayoutEffect)(() => {
      if (board.current) decorate(board.current, props, held, cursor);
    });
    return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("div", { class: "squares", "data-fen": step.fen, "data-playable": legal.length > 0, children: [
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
        "div",
        {
          ref: element,
          role: "application",
          "aria-label": t("board"),
          tabIndex: 0,
          onKeyDown,
          onBlur: () => setCursor(void 0)
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("p", { class: "spoken", "aria-live": "polite", children: cursor && `${cursor} ${pieceName(placement(fen).get(cursor))}` }),
      promoting && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
        Promotion,
        {
          white: whiteToMove(step.fen),
          onChoose: (piece) => {
            setPromoting(void 0);
            element.current?.focus();
            if (piece) onMove(promoting + piece);
          }
        }
      )
    ] });
  }
  function useChessboard(bottom, onInput) {
    const element = (0, import_hooks4.useRef)(null);
    const board = (0, import_hooks4.useRef)(void 0);
    const handler = (0, import_hooks4.useRef)(onInput);
    handler.current = onInput;
    (0, import_hooks4.useLayoutEffect)(() => {
      if (!element.current) return;
      board.current = new import_Chessboard.Chessboard(element.current, {
        style: { cssClass: "own", animationDuration: animated ? 160 : 0 },
        extensions: [
          { class: import_Markers.Markers, props: { autoMarkers: null } },
          { class: import_Arrows.Arrows, props: { offsetTo: 0.9 } }
        ]
      });
      board.current.enableMoveInput((input) => handler.current(input));
      element.current.querySelector("svg")?.setAttribute("aria-hidden", "true");
    }, []);
    const turning = (0, import_hooks4.useRef)(Promise.resolve());
    (0, import_hooks4.useLayoutEffect)(() => {
      turning.current = turning.current.then(() => board.current?.setOrientation(bottom));
    }, [bottom]);
    return { element, board };
  }
  function decorate(board, props, held, cursor) {
    const { step, sent, legal, hintSquare, arrow } = props;
    const mark = (name, slice, square) => square && board.addMarker({ class: name, slice }, square);
    board.removeMarkers();
    for (const square of ends(sent ?? step.uci ?? "")) mark("last", "fill", square);
    mark("check", "disc", sent ? void 0 : step.check);
    mark("hinted", "frame", hintSquare);
    mark("held", "fill", held);
    const targets = legal.map(ends).flatMap(([from, to]) => from === held ? [to] : []);
    for (const to of new Set(targets)) mark("target", board.getPiece(to) ? "ring" : "dot", to);
    mark("cursor", "frame", cursor);
    board.removeArrows();
    if (arrow) board.addArrow({ class: "advice" }, ...ends(arrow));
  }
  function pieceName(letter) {
    if (!letter) return "";
    return `${t(letter === letter.toUpperCase() ? "white" : "black")} ${t(letter.toLowerCase())}`;
  }
  function Promotion({ white, onChoose }) {
    const dialog = (0, import_hooks4.useRef)(null);
    (0, import_hooks4.useLayoutEffect)(() => void setTimeout(() => dialog.current?.querySelector("button")?.focus()), []);
    return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)(
      "div",
      {
        ref: dialog,
        class: "promotion",
        role: "dialog",
        "aria-label": t("promote"),
        onKeyDown: (event) => event.key === "Escape" && onChoose(),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("div", { children: ["q", "r", "b", "n"].map((piece) => /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("button", { type: "button", "aria-label": t(piece), onClick: () => onChoose(piece), children: /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("svg", { viewBox: "0 0 40 40", "aria-hidden": "true", children: /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("use", { href: `#${white ? "w" : "b"}${piece}` }) }) }, piece)) }),
          /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("button", { type: "button", onClick: () => onChoose(), children: t("cancel") })
        ]
      }
    );
  }

  // apps/chess-game/view/session.ts
  var Session = class {
    constructor(link, draw) {
      this.link = link;
      this.draw = draw;
    }
    link;
    draw;
    state = { ply: 0, busy: false, revealed: 0, flipped: false };
    /** Counts requests and news, so that an answer which has been overtaken is dropped. */
    turn = 0;
    /** Whether news came that could not be looked into yet. */
    behind = false;
    browsing;
    async open() {
      await this.link.open((result) => {
        if (result) this.receive(result);
        void this.refresh();
      });
      await this.refresh();
    }
    set(change) {
      this.state = { ...this.state, ...change };
      this.draw();
    }
    /** Calls a tool for the user, one at a time. It resolves to whether the tool succeeded. */
    async call(tool, args = {}, sent) {
      if (this.state.busy) return false;
      this.stopBrowsing();
      this.turn++;
      this.set({ busy: true, sent, choices: void 0 });
      const result = await this.ask(tool, args);
      this.state = { ...this.state, busy: false, sent: void 0 };
      this.receive(result);
      if (result.isError || this.behind) void this.refresh();
      return !result.isError;
    }
    move(move, onBoard = false) {
      const seen = this.state.board && lastStep(this.state.board).fen;
      return this.call("move", { move, seen }, onBoard ? move : void 0);
    }
    hint() {
      const { board, revealed } = this.state;
      if (!board?.hint || revealed === 0) return void this.call("hint");
      const next = Math.min(revealed + 1, board.hint.steps.length);
      this.set({ revealed: next, notice: { text: board.hint.steps[next - 1] ?? "", tone: "plain" } });
    }
    /** Shows a step at once, and tells the server when the user has stopped there. */
    browse(to) {
      const { board, busy } = this.state;
      if (!board || busy || board.steps.length === 1) return;
      const ply = Math.max(0, Math.min(to, board.steps.length - 1));
      const turn = ++this.turn;
      this.set({ ply, revealed: 0, notice: void 0, choices: void 0 });
      this.stopBrowsing();
      this.browsing = setTimeout(async () => {
        const result = await this.ask("open_game", { game: board.game, ply });
        if (turn !== this.turn) return;
        this.stopBrowsing();
        this.receive(result);
        if (this.behind) void this.refresh();
      }, 150);
    }
    stopBrowsing() {
      clearTimeout(this.browsing);
      this.browsing = void 0;
    }
    ask(tool, args) {
      return this.link.call(tool, args).catch(() => ({ isError: true, content: [{ type: "text", text: t("unreachable") }] }));
    }
    /** Catches up with changes made elsewhere, and leaves the screen alone if there are none. */
    async refresh() {
      this.behind = this.state.busy || this.browsing !== void 0;
      if (this.behind) return;
      const turn = this.turn;
      const result = await this.ask("show_board", {});
      const board = result.structuredContent?.board;
      if (turn !== this.turn) return void this.refresh();
      if (!this.state.board || board && look(board) !== look(this.state.board)) this.receive(result);
    }
    receive(result) {
      const { board, message, correct, choices } = result.structuredContent ?? {};
      if (!board) {
        const text = result.content?.[0]?.text ?? "";
        return this.set({ notice: result.isError ? { text, tone: "bad" } : void 0 });
      }
      this.turn++;
      this.stopBrowsing();
      const tone = correct === void 0 ? "plain" : correct ? "good" : "bad";
      this.set({
        board,
        choices,
        ply: board.ply,
        revealed: board.hint?.revealed ?? 0,
        flipped: this.state.flipped && board.key === this.state.board?.key,
        notice: message && message !== board.task ? { text: message, tone } : void 0
      });
      this.link.tell(`${message ?? ""}
${board.summary}`.trim());
    }
  };
  var look = (board) => JSON.stringify({ ...board, hint: void 0 });

  // apps/chess-game/view/main.tsx
  var import_jsx_runtime5 = __toESM(require_vendor(), 1);
  function Table({ session: session2, board }) {
    const { ply, busy, sent, revealed, flipped } = session2.state;
    const step = board.steps[ply] ?? board.steps[0];
    const bottom = board.bottom === "white" !== flipped ? "w" : "b";
    const evaluation = step.evaluation ?? board.evaluation;
    return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("main", { "data-mode": board.mode, "aria-busy": busy, children: [
      /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("div", { class: "stage", children: [
        evaluation && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Bar, { ...evaluation, bottom }),
        /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(
          Squares,
          {
            step,
            bottom,
            legal: !busy && ply === board.steps.length - 1 ? board.legal : [],
            sent,
            hintSquare: revealed >= 2 && !sent ? board.hint?.uci.slice(0, 2) : void 0,
            arrow: revealed === 3 && !sent ? board.hint?.uci : step.better,
            onMove: (uci) => session2.move(uci, true),
            onIllegal: (squares) => session2.move(squares),
            onWrongSide: () => session2.set({ notice: { text: t("wrongSide"), tone: "bad" } })
          }
        )
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("aside", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("header", { children: [
          /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("h1", { children: board.title }),
          board.opening && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("p", { class: "opening", children: board.opening.name })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Words, { session: session2, board }),
        board.reviewed && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Graph, { session: session2, board }),
        /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Moves, { session: session2, board }),
        /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Stepper, { session: session2, board }),
        !board.over && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(MoveBox, { session: session2 }),
        /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Actions, { session: session2, board })
      ] })
    ] });
  }
  function Bar({ text, chance, bottom }) {
    return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("div", { class: "bar", "data-bottom": bottom, role: "img", "aria-label": `${t("evaluation")}: ${text}`, children: [
      /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("div", { style: { height: `${chance}%` } }),
      /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("span", { children: text })
    ] });
  }
  function Words({ session: session2, board }) {
    const { ply, busy, notice, choices } = session2.state;
    const comment = board.steps[ply]?.comment;
    const news = notice?.text.replace(board.status, "").trim() || comment;
    return /* @__PURE__ */ (0, import_jsx_runtime5.jsxs)("div", { class: "words", role: "status", children: [
      board.task && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("p", { class: "task", children: board.task }),
      /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("p", { class: "status", children: busy ? t("thinking") : board.status }),
      news && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("p", { class: `notice ${notice?.tone ?? "plain"}`, children: news }),
      choices && /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("div", { class: "actions", children: choices.map(({ san, uci }) => /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("button", { type: "button", onClick: () => session2.move(uci, true), children: san }, uci)) })
    ] });
  }
  var root = document.getElementById("root");
  var session = new Session(
    document.documentElement.dataset.link === "http" ? httpLink() : hostLink(),
    () => {
      const { board, notice } = session.state;
      speak(board);
      (0, import_preact2.render)(board ? /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Table, { session, board }) : /* @__PURE__ */ (0, import_jsx_runtime5.jsx)("p", { class: "notice", children: notice?.text }), root);
    }
  );
  addEventListener("keydown", (event) => {
    const { board, ply } = session.state;
    const target = { ArrowLeft: ply - 1, ArrowRight: ply + 1, Home: 0, End: Infinity }[event.key];
    if (event.defaultPrevented || event.target instanceof HTMLInputElement) return;
    if (board && !isExercise(board) && target !== void 0) session.browse(target);
  });
  void session.open();
})();
