// The score sheet: the moves, the way through them, and a review's graph.
import { ArrowUpDown, ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, type IconNode } from "lucide";
import { h } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Session } from "./session";
import { type Board, isExercise, whiteToMove } from "./types";
import { t, type Word } from "./words";

export interface Parts {
  session: Session;
  board: Board;
}

const marks = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export function Moves({ session, board }: Parts) {
  const { ply } = session.state;
  const list = useRef<HTMLElement>(null);
  // scrollIntoView would scroll the host's page as well.
  useEffect(() => {
    const current = list.current?.querySelector<HTMLElement>("[aria-current=true]");
    list.current?.scrollTo({ top: (current?.offsetTop ?? 0) - list.current.clientHeight / 2 });
  }, [ply, board.steps.length]);
  return (
    <section class="moves" ref={list} aria-label={t("moves")}>
      {board.steps.slice(1).map((step, i) => {
        const byWhite = !whiteToMove(step.fen);
        return [
          (byWhite || i === 0) && <span key={`${i}.`}>{step.number}.</span>,
          <button
            key={i}
            type="button"
            class={`${byWhite ? "white" : "black"} ${step.severity ?? ""}`}
            aria-current={ply === i + 1}
            tabIndex={ply === i + 1 ? 0 : -1}
            disabled={isExercise(board)}
            onClick={() => session.browse(i + 1)}
          >
            {step.san}
            {step.severity && marks[step.severity]}
          </button>,
        ];
      })}
    </section>
  );
}

export function Stepper({ session, board }: Parts) {
  const { ply, flipped } = session.state;
  const last = board.steps.length - 1;
  const to = (word: Word, icon: IconNode, target: number) =>
    !isExercise(board) && (
      <IconButton
        word={word}
        icon={icon}
        spent={target === ply || target < 0 || target > last}
        onClick={() => session.browse(target)}
      />
    );
  return (
    <div class="stepper">
      {to("first", ChevronFirst, 0)}
      {to("previous", ChevronLeft, ply - 1)}
      {to("next", ChevronRight, ply + 1)}
      {to("last", ChevronLast, last)}
      <IconButton word="flip" icon={ArrowUpDown} onClick={() => session.set({ flipped: !flipped })} />
    </div>
  );
}

/** A spent button is not disabled, because that would throw the keyboard's focus away. */
function IconButton(props: { word: Word; icon: IconNode; spent?: boolean; onClick(): void }) {
  const label = t(props.word);
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-disabled={props.spent}
      onClick={props.onClick}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        {props.icon.map(([tag, attributes]) => h(tag, attributes))}
      </svg>
    </button>
  );
}

export function Graph({ session, board }: Parts) {
  const last = board.steps.length - 1;
  const x = (ply: number) => (100 * ply) / last;
  const y = (ply: number) => 100 - (board.steps[ply]?.evaluation?.chance ?? 50);
  const outline = board.steps.map((_, ply) => `${x(ply)},${y(ply)}`).join(" ");
  function seek(event: PointerEvent) {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    if (event.buttons === 1) session.browse(Math.round(((event.clientX - left) / width) * last));
  }
  const now = `${x(session.state.ply)}%`;
  return (
    <svg class="graph" role="img" aria-label={t("graph")} onPointerDown={seek} onPointerMove={seek}>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`0,100 ${outline} 100,100`} />
      </svg>
      <line class="level" x2="100%" y1="50%" y2="50%" />
      <line class="now" x1={now} x2={now} y2="100%" />
      {board.steps.map(
        ({ severity }, ply) =>
          severity && <circle key={ply} class={severity} cx={`${x(ply)}%`} cy={`${y(ply)}%`} r="3.5" />,
      )}
    </svg>
  );
}
