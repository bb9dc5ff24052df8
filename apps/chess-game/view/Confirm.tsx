// The question that comes before a game's result is given or taken away.
import { useEffect, useRef, useState } from "preact/hooks";
import { t, type Word } from "./words";

export interface Question {
  text: Word;
  yes: Word;
  tool: string;
}

/** Longer than a double click, so that the press which asks can never also answer. */
const deafMs = 600;

export function Confirm({ question, onAnswer }: { question: Question; onAnswer(yes: boolean): void }) {
  const [deaf, setDeaf] = useState(true);
  const cancel = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    cancel.current?.focus();
    const timer = setTimeout(() => setDeaf(false), deafMs);
    return () => clearTimeout(timer);
  }, []);
  const answer = (yes: boolean) => (event: MouseEvent) => deaf || event.detail > 1 || onAnswer(yes);
  return (
    <div
      class="actions confirm"
      role="alertdialog"
      aria-label={t(question.text)}
      onKeyDown={(event) => event.key === "Escape" && onAnswer(false)}
    >
      <p>{t(question.text)}</p>
      <button type="button" class="main" aria-disabled={deaf} onClick={answer(true)}>
        {t(question.yes)}
      </button>
      <button type="button" ref={cancel} aria-disabled={deaf} onClick={answer(false)}>
        {t("cancel")}
      </button>
    </div>
  );
}
