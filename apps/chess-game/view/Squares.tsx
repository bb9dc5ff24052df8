// The 64 squares. cm-chessboard draws them and follows the pointer; the keyboard is handled here.
import { Chessboard, type MoveInput } from "cm-chessboard/src/Chessboard.js";
import { Arrows } from "cm-chessboard/src/extensions/arrows/Arrows.js";
import { Markers } from "cm-chessboard/src/extensions/markers/Markers.js";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ends, placement, preview, towards } from "./geometry";
import { type Step, whiteToMove } from "./types";
import { t, type Word } from "./words";

interface Props {
  step: Step;
  bottom: "w" | "b";
  /** Empty when the user may not move. */
  legal: string[];
  /** A move to show as made, until the server answers. */
  sent?: string;
  hintSquare?: string;
  arrow?: string;
  onMove(uci: string): void;
  /** A move that is not legal. The server says why. */
  onIllegal(squares: string): void;
  onWrongSide(): void;
}

const animated = !matchMedia("(prefers-reduced-motion: reduce)").matches;

export function Squares(props: Props) {
  const { step, bottom, legal, sent, onMove, onIllegal, onWrongSide } = props;
  const [held, hold] = useState<string>();
  const [cursor, setCursor] = useState<string>();
  const [promoting, setPromoting] = useState<string>();
  const begins = (squares: string) => legal.some((move) => move.startsWith(squares));

  // A piece with no move can be picked up too, or nobody would learn why it has none.
  const isOwn = (square: string) => {
    const piece = placement(step.fen).get(square);
    return (
      legal.length > 0 && piece !== undefined && (piece === piece.toUpperCase()) === whiteToMove(step.fen)
    );
  };
  const pickUps = useRef(0);

  function pickUp(square: string): boolean {
    pickUps.current++;
    hold(isOwn(square) ? square : undefined);
    if (legal.length > 0 && !isOwn(square) && placement(step.fen).has(square)) onWrongSide();
    return isOwn(square);
  }

  function drop(squares: string) {
    hold(undefined);
    if (legal.includes(squares)) return onMove(squares);
    if (begins(squares)) return setPromoting(squares);
    // A click on another of one's own pieces comes here too, and then picks that piece up.
    const before = pickUps.current;
    queueMicrotask(() => pickUps.current === before && onIllegal(squares));
  }

  function onInput({ type, squareFrom, squareTo }: MoveInput): boolean {
    if (type === "moveInputStarted") {
      setCursor(undefined);
      return pickUp(squareFrom);
    }
    if (type === "moveInputCanceled") hold(undefined);
    if (type !== "validateMoveInput") return false;
    drop(squareFrom + squareTo);
    return legal.includes(squareFrom + squareTo);
  }

  const { element, board } = useChessboard(bottom, onInput);

  function onKeyDown(event: KeyboardEvent) {
    const at = cursor ?? (bottom === "w" ? "e2" : "e7");
    const next = towards(at, event.key, bottom);
    if (event.key === "Escape") hold(undefined);
    if (legal.length === 0 || !(next || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    board.current?.cancelMoveInput();
    setCursor(cursor ? (next ?? at) : at);
    if (next) return;
    if (at === held) hold(undefined);
    else if (held && !isOwn(at)) drop(held + at);
    else pickUp(at);
  }

  const fen = sent ? preview(step.fen, sent) : step.fen;
  useLayoutEffect(() => {
    if (held) board.current?.cancelMoveInput();
    hold(undefined);
    setPromoting(undefined);
    // This waits for the library's own handling of a drop, which would otherwise move the piece twice.
    queueMicrotask(() => board.current?.setPosition(fen, animated));
  }, [fen]);
  useLayoutEffect(() => {
    if (board.current) decorate(board.current, props, held, cursor);
  });

  return (
    <div class="squares" data-fen={step.fen} data-playable={legal.length > 0}>
      <div
        ref={element}
        role="application"
        aria-label={t("board")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the board is played from the keyboard
        tabIndex={0}
        onKeyDown={onKeyDown}
        onBlur={() => setCursor(undefined)}
      />
      <p class="spoken" aria-live="polite">
        {cursor && `${cursor} ${pieceName(placement(fen).get(cursor))}`}
      </p>
      {promoting && (
        <Promotion
          white={whiteToMove(step.fen)}
          onChoose={(piece) => {
            setPromoting(undefined);
            element.current?.focus();
            if (piece) onMove(promoting + piece);
          }}
        />
      )}
    </div>
  );
}

function useChessboard(bottom: "w" | "b", onInput: (input: MoveInput) => boolean) {
  const element = useRef<HTMLDivElement>(null);
  const board = useRef<Chessboard | undefined>(undefined);
  const handler = useRef(onInput);
  handler.current = onInput;
  useLayoutEffect(() => {
    if (!element.current) return;
    board.current = new Chessboard(element.current, {
      style: { cssClass: "own", animationDuration: animated ? 160 : 0 },
      extensions: [
        { class: Markers, props: { autoMarkers: null } },
        { class: Arrows, props: { offsetTo: 0.9 } },
      ],
    });
    board.current.enableMoveInput((input) => handler.current(input));
    element.current.querySelector("svg")?.setAttribute("aria-hidden", "true");
  }, []);
  // The library ignores a turn that is asked for during another.
  const turning = useRef(Promise.resolve());
  useLayoutEffect(() => {
    turning.current = turning.current.then(() => board.current?.setOrientation(bottom));
  }, [bottom]);
  return { element, board };
}

function decorate(board: Chessboard, props: Props, held?: string, cursor?: string) {
  const { step, sent, legal, hintSquare, arrow } = props;
  const mark = (name: string, slice: string, square?: string) =>
    square && board.addMarker({ class: name, slice }, square);
  board.removeMarkers();
  for (const square of ends(sent ?? step.uci ?? "")) mark("last", "fill", square);
  mark("check", "disc", sent ? undefined : step.check);
  mark("hinted", "frame", hintSquare);
  mark("held", "fill", held);
  const targets = legal.map(ends).flatMap(([from, to]) => (from === held ? [to] : []));
  for (const to of new Set(targets)) mark("target", board.getPiece(to) ? "ring" : "dot", to);
  mark("cursor", "frame", cursor);
  board.removeArrows();
  if (arrow) board.addArrow({ class: "advice" }, ...ends(arrow));
}

function pieceName(letter?: string): string {
  if (!letter) return "";
  return `${t(letter === letter.toUpperCase() ? "white" : "black")} ${t(letter.toLowerCase() as Word)}`;
}

function Promotion({ white, onChoose }: { white: boolean; onChoose(piece?: string): void }) {
  const dialog = useRef<HTMLDivElement>(null);
  // The press that chose the square is still under way, and would take the focus back.
  useLayoutEffect(() => void setTimeout(() => dialog.current?.querySelector("button")?.focus()), []);
  return (
    <div
      ref={dialog}
      class="promotion"
      role="dialog"
      aria-label={t("promote")}
      onKeyDown={(event) => event.key === "Escape" && onChoose()}
    >
      <div>
        {(["q", "r", "b", "n"] as const).map((piece) => (
          <button key={piece} type="button" aria-label={t(piece)} onClick={() => onChoose(piece)}>
            <svg viewBox="0 0 40 40" aria-hidden="true">
              <use href={`#${white ? "w" : "b"}${piece}`} />
            </svg>
          </button>
        ))}
      </div>
      <button type="button" onClick={() => onChoose()}>
        {t("cancel")}
      </button>
    </div>
  );
}
