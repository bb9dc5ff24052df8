import { useState } from "preact/hooks";
import { Button, IconButton } from "../controls/Button";
import { Badge, Empty } from "../controls/Notes";
import { EntryList } from "../conversation/EntryList";
import { entriesOf } from "../conversation/entries";
import { eventsPerPage, useOlder } from "../conversation/older";
import { Scroller } from "../conversation/Scroller";
import { attempt, useCall } from "../host";
import type { Conversation, LogEvent, State } from "../protocol";
import { store, toast } from "../store";
import { moment, t } from "../words";
import { Await, DeleteButton, Search } from "./parts";

export function History({ state }: { state: State }) {
  const [query, setQuery] = useState("");
  const [reading, setReading] = useState<Conversation>();
  const found = useCall("conversations", { query }, state.conversation);
  if (reading) return <Reader conversation={reading} onBack={() => setReading(undefined)} />;

  async function open(conversation: Conversation) {
    const { id, read_only } = conversation;
    if (read_only) setReading(conversation);
    else if (id === state.conversation || (await attempt("switchConversation", { id })) !== undefined)
      store.set({ screen: undefined, talking: true });
  }

  const nothing = query ? (
    <Empty icon="search" title={t("search.nothing")} text={t("search.advice")} />
  ) : (
    <Empty icon="messages-square" title={t("history.empty")} text={t("history.advice")} />
  );
  return (
    <>
      <div class="sheet-tools">
        <Search label={t("history.search")} query={query} onSearch={setQuery} />
      </div>
      <div class="sheet-body">
        <Await loaded={found}>
          {(conversations) =>
            conversations?.length ? (
              <ul class="rows">
                {conversations.map((conversation) => (
                  <Row
                    key={conversation.id}
                    conversation={conversation}
                    current={conversation.id === state.conversation}
                    onOpen={() => open(conversation)}
                    onDelete={() => attempt("deleteConversation", { id: conversation.id }).then(found.reload)}
                  />
                ))}
              </ul>
            ) : (
              nothing
            )
          }
        </Await>
      </div>
    </>
  );
}

interface RowProps {
  conversation: Conversation;
  current: boolean;
  onOpen(): void;
  onDelete(): void;
}

function Row({
  conversation: { id, title, updated, owner, read_only, snippet },
  current,
  onOpen,
  onDelete,
}: RowProps) {
  async function save() {
    const path = await attempt("exportConversation", { id });
    if (path) toast(t("history.exported", { path }));
  }
  return (
    <li>
      <button type="button" class="row-main" onClick={onOpen}>
        <b>{title || t("history.untitled")}</b>
        {snippet && <small>{snippet}</small>}
        <small>
          {moment(updated)} {current && <Badge tone="accent">{t("current")}</Badge>}{" "}
          {read_only && owner && <Badge>{owner}</Badge>}
        </small>
      </button>
      <IconButton icon="download" label={t("history.export")} onClick={save} />
      {!read_only && (
        <DeleteButton label={t("history.delete")} confirm={t("history.confirm")} onDelete={onDelete} />
      )}
    </li>
  );
}

function Reader({ conversation: { id, title }, onBack }: { conversation: Conversation; onBack(): void }) {
  return (
    <>
      <div class="sheet-tools">
        <Button icon="arrow-left" onClick={onBack}>
          {t("back")}
        </Button>
        <b class="grow">{title}</b>
        <Badge>{t("history.readOnly")}</Badge>
      </div>
      <Await loaded={useCall("events", { id, before: 0, limit: eventsPerPage })}>
        {(latest) => <PastEvents id={id} latest={latest ?? []} />}
      </Await>
    </>
  );
}

function PastEvents({ id, latest }: { id: number; latest: LogEvent[] }) {
  const { events, more } = useOlder(id, latest);
  return (
    <Scroller first={events[0]?.seq} onNearTop={more}>
      <EntryList entries={entriesOf(events, false)} />
    </Scroller>
  );
}
