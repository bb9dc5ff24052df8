import { CopyButton } from "../controls/Button";
import { useCall } from "../host";
import type { Json, State, Usage } from "../protocol";
import { count, spending, t } from "../words";
import { Await } from "./parts";

export function Inspector({ state }: { state: State }) {
  return (
    <div class="sheet-body stack">
      <Await loaded={useCall("inspect", {}, state.busy)}>
        {({ request, turn, today }) => (
          <>
            <div class="pair">
              <UsageTile title={t("usage.turn")} usage={turn} />
              <UsageTile title={t("usage.today")} usage={today} />
            </div>
            <Listing title={t("inspector.variables")} value={state.variables ?? {}} />
            <Listing title={t("inspector.request")} value={request} />
          </>
        )}
      </Await>
    </div>
  );
}

export function UsageTile({ title, usage }: { title: string; usage: Usage }) {
  const { input, cached = 0, output } = usage;
  return (
    <div class="tile">
      <small>{title}</small>
      <p class="figure">{spending(usage)} </p>
      <small>{t("usage.parts", { input: count(input), cached: count(cached), output: count(output) })}</small>
    </div>
  );
}

function Listing({ title, value }: { title: string; value?: Json }) {
  const text = value ? JSON.stringify(value, null, 2) : t("inspector.nothing");
  return (
    <section class="tile" aria-label={title}>
      <div class="line">
        <b class="grow">{title}</b>
        <CopyButton text={text} />
      </div>
      <pre>{text}</pre>
    </section>
  );
}
