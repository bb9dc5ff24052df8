import { render } from "preact";
import { Actions, MoveBox } from "./Controls";
import { hostLink, httpLink } from "./link";
import { Graph, Moves, type Parts, Stepper } from "./Sheet";
import { Squares } from "./Squares";
import { Session } from "./session";
import { type Evaluation, isExercise } from "./types";
import { speak, t } from "./words";

function Table({ session, board }: Parts) {
  const { ply, busy, sent, revealed, flipped } = session.state;
  const step = board.steps[ply] ?? board.steps[0];
  const bottom = (board.bottom === "white") !== flipped ? "w" : "b";
  const evaluation = step.evaluation ?? board.evaluation;
  return (
    <main data-mode={board.mode} aria-busy={busy}>
      <div class="stage">
        {evaluation && <Bar {...evaluation} bottom={bottom} />}
        <Squares
          step={step}
          bottom={bottom}
          legal={!busy && ply === board.steps.length - 1 ? board.legal : []}
          sent={sent}
          hintSquare={revealed >= 2 && !sent ? board.hint?.uci.slice(0, 2) : undefined}
          arrow={revealed === 3 && !sent ? board.hint?.uci : step.better}
          onMove={(uci) => session.move(uci, true)}
          onIllegal={(squares) => session.move(squares)}
          onWrongSide={() => session.set({ notice: { text: t("wrongSide"), tone: "bad" } })}
        />
      </div>
      <aside>
        <header>
          <h1>{board.title}</h1>
          {board.opening && <p class="opening">{board.opening.name}</p>}
        </header>
        <Words session={session} board={board} />
        {board.reviewed && <Graph session={session} board={board} />}
        <Moves session={session} board={board} />
        <Stepper session={session} board={board} />
        {!board.over && <MoveBox session={session} />}
        <Actions session={session} board={board} />
      </aside>
    </main>
  );
}

function Bar({ text, chance, bottom }: Evaluation & { bottom: "w" | "b" }) {
  return (
    <div class="bar" data-bottom={bottom} role="img" aria-label={`${t("evaluation")}: ${text}`}>
      <div style={{ height: `${chance}%` }} />
      <span>{text}</span>
    </div>
  );
}

function Words({ session, board }: Parts) {
  const { ply, busy, notice, choices } = session.state;
  const comment = board.steps[ply]?.comment;
  const news = notice?.text.replace(board.status, "").trim() || comment;
  return (
    <div class="words" role="status">
      {board.task && <p class="task">{board.task}</p>}
      <p class="status">{busy ? t("thinking") : board.status}</p>
      {news && <p class={`notice ${notice?.tone ?? "plain"}`}>{news}</p>}
      {choices && (
        <div class="actions">
          {choices.map(({ san, uci }) => (
            <button key={uci} type="button" onClick={() => session.move(uci, true)}>
              {san}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

const root = document.getElementById("root") as HTMLElement;
const session = new Session(
  document.documentElement.dataset.link === "http" ? httpLink() : hostLink(),
  () => {
    const { board, notice } = session.state;
    speak(board);
    render(board ? <Table session={session} board={board} /> : <p class="notice">{notice?.text}</p>, root);
  },
);

// The arrow keys step through the game, unless the board or the text box has a use for them.
addEventListener("keydown", (event) => {
  const { board, ply } = session.state;
  const target = { ArrowLeft: ply - 1, ArrowRight: ply + 1, Home: 0, End: Infinity }[event.key];
  if (event.defaultPrevented || event.target instanceof HTMLInputElement) return;
  if (board && !isExercise(board) && target !== undefined) session.browse(target);
});

void session.open();
