// The board's state, and every change to it. The server is the only judge of a position.
import type { Link } from "./link";
import { type Answer, type Arguments, type Board, lastStep, type ToolResult } from "./types";
import { t } from "./words";

export interface State {
  board?: Board;
  /** The step on show. It runs ahead of board.ply while the server catches up. */
  ply: number;
  busy: boolean;
  /** A move that has been sent and not yet answered. */
  sent?: string;
  notice?: { text: string; tone: "plain" | "good" | "bad" };
  choices?: Answer["choices"];
  /** How many of the hint's steps are showing. */
  revealed: number;
  flipped: boolean;
}

export class Session {
  state: State = { ply: 0, busy: false, revealed: 0, flipped: false };
  /** Counts requests and news, so that an answer which has been overtaken is dropped. */
  private turn = 0;
  /** Whether news came that could not be looked into yet. */
  private behind = false;
  private browsing?: ReturnType<typeof setTimeout>;

  constructor(
    private link: Link,
    private draw: () => void,
  ) {}

  async open() {
    await this.link.open((result) => {
      if (result) this.receive(result);
      // A result can be an old one, replayed when the window opens again.
      void this.refresh();
    });
    await this.refresh();
  }

  set(change: Partial<State>) {
    this.state = { ...this.state, ...change };
    this.draw();
  }

  /** Calls a tool for the user, one at a time. It resolves to whether the tool succeeded. */
  async call(tool: string, args: Arguments = {}, sent?: string): Promise<boolean> {
    if (this.state.busy) return false;
    this.stopBrowsing();
    this.turn++;
    this.set({ busy: true, sent, choices: undefined });
    const result = await this.ask(tool, args);
    this.state = { ...this.state, busy: false, sent: undefined };
    this.receive(result);
    if (result.isError || this.behind) void this.refresh();
    return !result.isError;
  }

  move(move: string, onBoard = false) {
    const seen = this.state.board && lastStep(this.state.board).fen;
    return this.call("move", { move, seen }, onBoard ? move : undefined);
  }

  hint() {
    const { board, revealed } = this.state;
    if (!board?.hint || revealed === 0) return void this.call("hint");
    const next = Math.min(revealed + 1, board.hint.steps.length);
    this.set({ revealed: next, notice: { text: board.hint.steps[next - 1] ?? "", tone: "plain" } });
  }

  /** Shows a step at once, and tells the server when the user has stopped there. */
  browse(to: number) {
    const { board, busy } = this.state;
    if (!board || busy || board.steps.length === 1) return;
    const ply = Math.max(0, Math.min(to, board.steps.length - 1));
    const turn = ++this.turn;
    this.set({ ply, revealed: 0, notice: undefined, choices: undefined });
    this.stopBrowsing();
    this.browsing = setTimeout(async () => {
      const result = await this.ask("open_game", { game: board.game, ply });
      if (turn !== this.turn) return;
      this.stopBrowsing();
      this.receive(result);
      if (this.behind) void this.refresh();
    }, 150);
  }

  private stopBrowsing() {
    clearTimeout(this.browsing);
    this.browsing = undefined;
  }

  private ask(tool: string, args: Arguments): Promise<ToolResult> {
    return this.link
      .call(tool, args)
      .catch(() => ({ isError: true, content: [{ type: "text", text: t("unreachable") }] }));
  }

  /** Catches up with changes made elsewhere, and leaves the screen alone if there are none. */
  private async refresh() {
    this.behind = this.state.busy || this.browsing !== undefined;
    if (this.behind) return;
    const turn = this.turn;
    const result = await this.ask("show_board", {});
    const board = (result.structuredContent as Answer | undefined)?.board;
    if (turn !== this.turn) return void this.refresh();
    if (!this.state.board || (board && look(board) !== look(this.state.board))) this.receive(result);
  }

  private receive(result: ToolResult) {
    const { board, message, correct, choices } = (result.structuredContent ?? {}) as Answer;
    if (!board) {
      const text = result.content?.[0]?.text ?? "";
      return this.set({ notice: result.isError ? { text, tone: "bad" } : undefined });
    }
    this.turn++;
    this.stopBrowsing();
    const tone = correct === undefined ? "plain" : correct ? "good" : "bad";
    this.set({
      board,
      choices,
      ply: board.ply,
      revealed: board.hint?.revealed ?? 0,
      flipped: this.state.flipped && board.key === this.state.board?.key,
      notice: message && message !== board.task ? { text: message, tone } : undefined,
    });
    this.link.tell(`${message ?? ""}\n${board.summary}`.trim());
  }
}

const look = (board: Board) => JSON.stringify({ ...board, hint: undefined });
