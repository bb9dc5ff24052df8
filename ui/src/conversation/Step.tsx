import { useState } from "preact/hooks";
import { Icon, Spinner } from "../controls/Icon";
import { Badge, Callout, Meter } from "../controls/Notes";
import { safeImage } from "../images";
import type { Progress, ToolResult } from "../protocol";
import { t } from "../words";
import { plainArguments, plainOutcome, type Step, subjectOf } from "./entries";

const outcomeIcons = { ok: "check", failed: "circle-alert", refused: "ban", interrupted: "circle-stop" };

interface StepProps {
  step: Step;
  /** Whether a step with no result may still get one. */
  live: boolean;
  progress?: Progress;
  dev: boolean;
}

export function StepLine({ step, live, progress, dev }: StepProps) {
  const [open, setOpen] = useState(false);
  const outcome = step.result?.outcome ?? (live ? "running" : "interrupted");
  const title = step.call.title || t("step.untitled");
  const subject = subjectOf(step.call);
  return (
    <div class="step" data-outcome={outcome}>
      <button type="button" class="step-line" aria-expanded={open} onClick={() => setOpen(!open)}>
        {outcome === "running" ? <Spinner /> : <Icon name={outcomeIcons[outcome]} size={16} />}
        <span class="step-title">{title}</span>
        {subject && <span class="step-subject">{subject}</span>}
        {outcome !== "ok" && outcome !== "running" && <Badge>{t(`step.${outcome}`)}</Badge>}
        {step.result?.change === "permanent" && <Badge>{t("undo.impossible")}</Badge>}
        <Icon name={open ? "chevron-down" : "chevron-right"} size={14} />
      </button>
      {progress && outcome === "running" && (
        <div class="step-progress">
          <Meter label={title} share={progress.total ? progress.done / progress.total : undefined} />
          {progress.message}
        </div>
      )}
      {open && (
        <div class="step-detail">
          {dev ? <ExactDetail step={step} /> : <PlainDetail step={step} fallback={t(`step.${outcome}`)} />}
        </div>
      )}
      <Images result={step.result} label={title} />
    </div>
  );
}

/** What came of a button. A press that only changed the screen leaves nothing here. */
export function Answer(props: StepProps) {
  const { result, call } = props.step;
  if (!result) return <StepLine {...props} />;
  const failed = result.outcome === "failed";
  return (
    <>
      {props.dev && <StepLine {...props} />}
      {failed && <Callout tone="attention">{result.message || t("step.failed")}</Callout>}
      {!failed && result.message && <p class="answer">{result.message}</p>}
      {result.outcome === "refused" && !result.message && <p class="answer">{t("step.cancelled")}</p>}
      {!props.dev && <Images result={result} label={call.title ?? t("image.label")} />}
    </>
  );
}

function PlainDetail({ step, fallback }: { step: Step; fallback: string }) {
  const outcome = plainOutcome(step);
  return (
    <>
      {plainArguments(step.call).map(([label, value]) => (
        <p key={label}>
          <span class="step-label">{label}</span> {value}
        </p>
      ))}
      {step.result?.change === "added" && <p>{t("undo.impossible")}</p>}
      <p class="step-outcome">{outcome.length > 800 ? `${outcome.slice(0, 800)}…` : outcome || fallback}</p>
    </>
  );
}

function ExactDetail({ step: { call, output } }: { step: Step }) {
  return (
    <pre>
      {call.tool || call.name} {JSON.stringify(call.args ?? {}, null, 2)}
      {output && `\n\n${output}`}
    </pre>
  );
}

function Images({ result, label }: { result?: ToolResult; label: string }) {
  const sources = result?.images?.flatMap(
    ({ mime, data }) => safeImage(`data:${mime};base64,${data}`, []) ?? [],
  );
  if (!sources?.length) return null;
  return (
    <div class="step-images">
      {sources.map((source) => (
        <img key={source} class="drawing" src={source} alt={label} />
      ))}
    </div>
  );
}
