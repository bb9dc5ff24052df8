import words from "./words.json";

export type Word = keyof typeof words.en;

/** A label in the document's language, which follows the server's. */
export function t(word: Word): string {
  const language: Record<Word, string> = document.documentElement.lang === "zh" ? words.zh : words.en;
  return language[word];
}
