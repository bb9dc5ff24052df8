// What the user can do next, besides moving a piece.
import { useState } from "preact/hooks";
import type { Parts } from "./Sheet";
import { type Arguments, isExercise } from "./types";
import { t, type Word } from "./words";

export function Actions({ session, board }: Parts) {
  const { ply, busy, revealed } = session.state;
  const [sure, setSure] = useState(false);
  const button = (word: Word, onClick: () => void, main = false, spent = false) => (
    <button
      type="button"
      class={main ? "main" : undefined}
      aria-disabled={busy || spent}
      onClick={onClick}
      onBlur={() => setSure(false)}
    >
      {t(word)}
    </button>
  );
  const tool = (word: Word, name: string, args: Arguments = {}, main = false) =>
    button(word, () => session.call(name, args), main);
  const nextHint = (["hint", "hintPiece", "hintMove"] as const)[revealed];
  const hint = button(nextHint ?? "hint", () => session.hint(), false, !nextHint);

  if (isExercise(board)) {
    return (
      <div class="actions">
        {!board.over && hint}
        {board.next && tool(board.over ? "goOn" : "skip", board.next.tool, board.next.arguments, board.over)}
        {tool("leave", "open_game")}
      </div>
    );
  }
  if (!board.over) {
    function resign() {
      setSure(!sure);
      if (sure) void session.call("resign");
    }
    return (
      <div class="actions">
        {hint}
        {tool("takeBack", "take_back")}
        {tool(board.can_claim_draw ? "claimDraw" : "offerDraw", "draw")}
        {button(sure ? "sure" : "resign", resign)}
      </div>
    );
  }
  const last = board.steps.length - 1;
  const mistakes = board.steps.flatMap((step, i) => (step.severity ? [i] : []));
  const mistake = mistakes.find((i) => i > ply) ?? mistakes[0];
  const rematch = board.elo ? { elo: board.elo, color: board.bottom } : { color: "both" };
  return (
    <div class="actions">
      {!board.reviewed && last > 0 && tool("review", "review", {}, true)}
      {mistake !== undefined && button("nextMistake", () => session.browse(mistake), true)}
      {board.can_practise && tool("practise", "puzzle", { source: "mistakes" })}
      {(ply < last || board.can_play_on) && tool("playOn", "new_game", { fen: board.steps[ply]?.fen })}
      {board.mode === "game" && !board.reviewed && tool("takeBack", "take_back")}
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
