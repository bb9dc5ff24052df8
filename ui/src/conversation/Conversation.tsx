import { useMemo } from "preact/hooks";
import { CardView } from "../cards/CardView";
import { Button } from "../controls/Button";
import { Icon, Spinner } from "../controls/Icon";
import { Markdown } from "../controls/Markdown";
import { Empty } from "../controls/Notes";
import { attempt } from "../host";
import type { Plan, State } from "../protocol";
import type { Page } from "../store";
import { t } from "../words";
import { chooseWorkspace } from "./actions";
import { Composer } from "./Composer";
import { EntryList } from "./EntryList";
import { entriesOf } from "./entries";
import { useOlder } from "./older";
import { Scroller } from "./Scroller";

/** While it is closed it shows only a card that waits to be answered, and keeps half-typed words. */
export function Conversation({ page, state, open }: { page: Page; state: State; open: boolean }) {
  return (
    <section class="conversation" aria-label={t("chat.title")}>
      {open && <Transcript key={state.conversation} page={page} state={state} />}
      <div class="dock">
        {open && state.plan && <Checklist plan={state.plan} busy={state.busy} />}
        {state.assist?.body && (
          <div class="assist">
            <CardView card={state.assist} label={t("card.assist")} />
          </div>
        )}
        {/* Half-typed words belong to whoever typed them. */}
        <Composer key={`${state.role.name} ${state.person}`} state={state} />
      </div>
    </section>
  );
}

function Transcript({ page, state }: { page: Page; state: State }) {
  const { events, more } = useOlder(state.conversation, page.events);
  const entries = useMemo(() => entriesOf(events, state.app.dev ?? false), [events, state.app.dev]);
  // The same element lets Preact skip the whole history while a reply streams.
  const history = useMemo(() => <EntryList entries={entries} state={state} />, [entries, state]);
  const last = entries.at(-1);
  const stepping = last !== undefined && "step" in last && !last.step.result;
  const said = page.events.findLast((event) => event.kind === "user" && event.source !== "view");

  return (
    <Scroller first={events[0]?.seq} latest={said?.seq} onNearTop={more}>
      {entries.length === 0 && !state.busy && <Welcome state={state} />}
      {history}
      {page.draft && (
        <div aria-busy="true">
          <Markdown text={page.draft} />
        </div>
      )}
      {state.busy && !page.draft && !stepping && (
        <div class="thinking" role="img" aria-label={t("chat.thinking")}>
          <i />
          <i />
          <i />
        </div>
      )}
    </Scroller>
  );
}

function Welcome({ state: { app, chat, workspace, global, person, role } }: { state: State }) {
  // An app that opens with a card has something to do without a folder.
  if (app.needs_workspace && !workspace && !global) {
    return (
      <Empty icon="folder-open" title={t("workspace.title")} text={t("workspace.text")}>
        <Button look="primary" onClick={chooseWorkspace}>
          {t("workspace.choose")}
        </Button>
      </Empty>
    );
  }
  const title = person && !role.guarded ? t("chat.helloName", { name: person }) : t("chat.hello");
  return (
    <Empty icon="sparkles" title={title} text={app.description}>
      {chat === "ready" && (
        <div class="suggestions">
          {app.suggestions?.map((text) => (
            <Button key={text} onClick={() => attempt("send", { text })}>
              {text}
            </Button>
          ))}
        </div>
      )}
    </Empty>
  );
}

function Checklist({ plan, busy }: { plan: Plan; busy: boolean }) {
  const [done, pending] = [plan.done ?? [], plan.pending ?? []];
  const total = done.length + pending.length;
  if (total === 0) return null;
  return (
    <details class="checklist" open={pending.length > 0}>
      <summary>
        <Icon name="list-checks" size={16} />
        <span class="grow">{plan.goal}</span>
        <span class="subtle">{t("plan.progress", { done: done.length, total })}</span>
      </summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ol tabIndex={0}>
        {done.map((item) => (
          <li key={item} class="done">
            <Icon name="circle-check" size={16} />
            <s>{item}</s>
          </li>
        ))}
        {pending.map((item, i) => (
          <li key={item}>
            {busy && i === 0 ? <Spinner /> : <Icon name="circle" size={16} />}
            {item}
          </li>
        ))}
      </ol>
    </details>
  );
}
