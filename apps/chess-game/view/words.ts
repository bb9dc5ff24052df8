import english from "../../../assets/languages/en/chess-board.json";
import type { Board } from "./types";

export type Word = keyof typeof english extends `board.${infer W}` ? W : never;

let spoken: Board["words"];

/** Takes the language that the server drew a board in. */
export function speak(board?: Board) {
  document.documentElement.lang = board?.language ?? "en";
  spoken = board?.words;
}

export function t(word: Word): string {
  return spoken?.[`board.${word}`]?.other ?? english[`board.${word}`];
}
