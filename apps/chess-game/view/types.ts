// What the server sends. board.go is the other half.

export interface Evaluation {
  text: string;
  /** White's, in percent. */
  chance: number;
}

export interface Step {
  fen: string;
  check?: string;
  number?: number;
  san?: string;
  uci?: string;
  evaluation?: Evaluation;
  severity?: "inaccuracy" | "mistake" | "blunder";
  better?: string;
  comment?: string;
}

export interface Board {
  key: string;
  game?: number;
  mode: "game" | "replay" | "puzzle" | "lesson";
  language: string;
  words?: Record<string, { other: string }>;
  title: string;
  status: string;
  task?: string;
  bottom: "white" | "black";
  steps: [Step, ...Step[]];
  ply: number;
  legal: string[];
  over: boolean;
  can_claim_draw?: boolean;
  elo?: number;
  next?: { tool: string; arguments: Arguments };
  hint?: { steps: string[]; revealed: number; uci: string };
  reviewed?: boolean;
  can_review?: boolean;
  can_practise?: boolean;
  can_play_on?: boolean;
  summary: string;
  opening?: { eco: string; name: string };
  evaluation?: Evaluation;
}

export interface Answer {
  message?: string;
  board?: Board;
  correct?: boolean;
  choices?: { san: string; uci: string }[];
}

export interface ToolResult {
  isError?: boolean;
  content?: { type: string; text?: string }[];
  structuredContent?: unknown;
}

export type Arguments = Record<string, unknown>;

export const lastStep = (board: Board): Step => board.steps.at(-1) ?? board.steps[0];
export const isExercise = (board: Board) => board.mode === "puzzle" || board.mode === "lesson";
export const whiteToMove = (fen: string) => fen.includes(" w ");
