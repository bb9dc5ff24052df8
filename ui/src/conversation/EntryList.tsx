import { useMemo } from "preact/hooks";
import { Button, CopyButton } from "../controls/Button";
import { Markdown } from "../controls/Markdown";
import { Callout } from "../controls/Notes";
import { attempt } from "../host";
import type { Progress, State } from "../protocol";
import { locale, spending, t } from "../words";
import { undo } from "./actions";
import type { Entry } from "./entries";
import { Said } from "./Said";
import { Answer, StepLine } from "./Step";

/** Without a state, the entries are only for reading. */
export function EntryList({ entries, state }: { entries: Entry[]; state?: State }) {
  const lastEnd = entries.findLast((entry) => entry.kind === "end")?.seq ?? 0;
  const latest = entries.findLast((entry) => entry.kind !== "notice")?.seq;
  const undoAt = entries.findLast(
    (entry) => entry.kind === "end" && entry.task && entry.task === state?.undoable,
  );
  const idle = state !== undefined && !state.busy;

  return entries.map((entry) => (
    <Row
      key={entry.seq}
      entry={entry}
      editable={entry.kind === "said" && idle && state.chat === "ready"}
      resumable={entry.kind === "end" && idle && entry.seq === latest}
      undoable={idle && entry === undoAt}
      live={state !== undefined && entry.seq > lastEnd}
      progress={state?.progress?.find(({ call_id }) => "step" in entry && call_id === entry.step.call.id)}
      dev={state?.app.dev ?? false}
    />
  ));
}

interface RowProps {
  entry: Entry;
  editable: boolean;
  resumable: boolean;
  undoable: boolean;
  live: boolean;
  progress?: Progress;
  dev: boolean;
}

/** Gives Preact the same element for an entry that has not changed, so that a long conversation stays quick. */
function Row(props: RowProps) {
  const { entry, ...situation } = props;
  // Entries are made anew for each event, but from the same parts.
  const parts =
    "step" in entry ? [entry.step.call, entry.step.result] : [entry.text, "reply" in entry && entry.reply];
  return useMemo(() => draw(props), [entry.kind, ...parts, locale(), ...Object.values(situation)]);
}

function draw({ entry, editable, resumable, undoable, live, progress, dev }: RowProps) {
  switch (entry.kind) {
    case "said":
      return <Said message={entry} open={editable} />;
    case "reply":
      return <Markdown text={entry.text} />;
    case "relayed":
      return <p class="answer">{entry.text}</p>;
    case "notice":
      return <p class="notice">{entry.text}</p>;
    case "end":
      return <Ending entry={entry} resumable={resumable} undoable={undoable} />;
    default: {
      const Kind = entry.kind === "step" ? StepLine : Answer;
      return <Kind step={entry.step} live={live} progress={progress} dev={dev} />;
    }
  }
}

interface EndingProps {
  entry: Extract<Entry, { kind: "end" }>;
  resumable: boolean;
  undoable: boolean;
}

function Ending({ entry: { end, text, reply, task }, resumable, undoable }: EndingProps) {
  const failed = end.reason === "error";
  const spent = end.usage.input + end.usage.output > 0;
  return (
    <>
      {end.reason !== "done" && (
        <Callout tone={failed ? "attention" : "plain"}>
          <p>{text || t(failed ? "turn.failed" : "turn.stopped")}</p>
          {resumable && (
            <Button icon={failed ? "rotate-cw" : "play"} onClick={() => attempt("resume", {})}>
              {t(failed ? "turn.retry" : "turn.continue")}
            </Button>
          )}
        </Callout>
      )}
      {(reply || spent || undoable) && (
        <div class="turn-foot">
          {reply && <CopyButton text={reply} />}
          {undoable && (
            <Button icon="undo-2" onClick={() => undo(task)}>
              {t("undo.these")}
            </Button>
          )}
          {spent && <span class="spent">{spending(end.usage)}</span>}
        </div>
      )}
    </>
  );
}
