import { useMemo } from "preact/hooks";
import { t } from "../words";

interface Run {
  kind: "file" | "gap" | "added" | "removed" | "same";
  text: string;
}

/** Groups a unified diff's lines by kind, so that a huge new file is one element and not thousands. */
export function runsOf(diff: string): Run[] {
  const runs: Run[] = [];
  const lines = diff.replace(/\r?\n$/, "").split(/\r?\n/);
  for (let i = 0; i < lines.length; i++) {
    const [line = "", next = "", third = ""] = lines.slice(i, i + 3);
    // A removed "-- comment" also starts with three dashes; only a header leads into a hunk.
    if (line.startsWith("--- ") && next.startsWith("+++ ") && third.startsWith("@@")) {
      const names = [line, next].map((header) => header.slice(4).replace(/^[ab]\//, ""));
      runs.push({
        kind: "file",
        text: [...new Set(names)].filter((name) => name !== "/dev/null").join(" → "),
      });
      i += 2;
    } else if (line.startsWith("@@")) {
      runs.push({ kind: "gap", text: "⋯" });
    } else if (!line.startsWith("\\ No newline")) {
      const kind = line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same";
      const last = runs.at(-1);
      if (last?.kind === kind) last.text += `\n${line}`;
      else runs.push({ kind, text: line });
    }
  }
  return runs;
}

export function Diff({ text }: { text: string }) {
  const runs = useMemo(() => runsOf(text), [text]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="diff" tabIndex={0} aria-label={t("approval.changes")}>
      {runs.map((run, i) => (
        <pre key={i} class={run.kind}>
          {run.text}
        </pre>
      ))}
    </section>
  );
}
