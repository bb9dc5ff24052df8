// What the user can do next, besides moving a piece.
import { useLayoutEffect, useState } from "preact/hooks";
import { Confirm, type Question } from "./Confirm";
import type { Parts } from "./Sheet";
import { type Arguments, isExercise } from "./types";
import { t, type Word } from "./words";

const questions = {
  resign: { text: "askResign", yes: "sure", tool: "resign" },
  offerDraw: { text: "askDraw", yes: "yesOffer", tool: "draw" },
  claimDraw: { text: "askClaim", yes: "yesClaim", tool: "draw" },
  reopen: { text: "askReopen", yes: "yesReopen", tool: "reopen_game" },
} satisfies Partial<Record<Word, Question>>;

export function Actions({ session, board }: Parts) {
  const { ply, busy, revealed } = session.state;
  // A question lapses with the position that it was asked about.
  const [asked, ask] = useState<{ question: Question; about: string }>();
  const about = `${board.key} ${board.steps.length} ${board.over} ${ply}`;
  useLayoutEffect(() => ask(undefined), [about]);
  const game = { game: board.game };
  if (asked?.about === about) {
    const answer = (yes: boolean) => {
      ask(undefined);
      if (yes) void session.call(asked.question.tool, game);
    };
    return <Confirm question={asked.question} onAnswer={answer} />;
  }
  // The second click of a double click would take back another move, or press whatever has appeared there.
  const button = (word: Word, act: () => void, main = false, spent = false) => (
    <button
      type="button"
      class={main ? "main" : undefined}
      aria-disabled={busy || spent}
      onClick={(event) => busy || event.detail > 1 || act()}
    >
      {t(word)}
    </button>
  );
  const confirmed = (word: keyof typeof questions) =>
    button(word, () => ask({ question: questions[word], about }));
  const tool = (word: Word, name: string, args: Arguments = {}, main = false) =>
    button(word, () => session.call(name, args), main);
  const nextHint = (["hint", "hintPiece", "hintMove"] as const)[revealed];
  const hint = button(nextHint ?? "hint", () => session.hint(), false, !nextHint);

  if (isExercise(board)) {
    return (
      <div class="actions">
        {!board.over && hint}
        {board.next && tool(board.over ? "goOn" : "skip", board.next.tool, board.next.arguments, board.over)}
        {tool("leave", "open_game", {}, board.over && !board.next)}
      </div>
    );
  }
  if (!board.over) {
    return (
      <div class="actions">
        {hint}
        {board.game && tool("takeBack", "take_back", game)}
        {board.game && confirmed(board.can_claim_draw ? "claimDraw" : "offerDraw")}
        {board.game && confirmed("resign")}
      </div>
    );
  }
  const last = board.steps.length - 1;
  const mistakes = board.steps.flatMap((step, i) => (step.severity ? [i] : []));
  const mistake = mistakes.find((i) => i > ply) ?? mistakes[0];
  const rematch = board.elo ? { elo: board.elo, color: board.bottom } : { color: "both" };
  return (
    <div class="actions">
      {board.can_review && tool("review", "review", game, !board.reviewed)}
      {mistake !== undefined && button("nextMistake", () => session.browse(mistake), true)}
      {board.can_practise && tool("practise", "puzzle", { source: "mistakes" })}
      {(ply < last || board.can_play_on) && tool("playOn", "new_game", { fen: board.steps[ply]?.fen })}
      {board.mode === "game" && ply === last && confirmed("reopen")}
      {board.mode === "game" && tool("newGame", "new_game", rematch)}
    </div>
  );
}

export function MoveBox({ session }: Pick<Parts, "session">) {
  async function onKeyDown(event: KeyboardEvent) {
    const input = event.currentTarget as HTMLInputElement;
    // WebKit reports the Enter that confirms an IME candidate only as key code 229.
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229 || !input.value.trim()) return;
    const text = input.value;
    if ((await session.move(text)) && input.value === text) input.value = "";
  }
  return (
    <input
      aria-label={t("type")}
      placeholder={t("type")}
      autocomplete="off"
      spellcheck={false}
      onKeyDown={onKeyDown}
    />
  );
}
