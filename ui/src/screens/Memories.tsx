import { useState } from "preact/hooks";
import { Button, IconButton } from "../controls/Button";
import { Badge, Empty } from "../controls/Notes";
import { attempt, useCall } from "../host";
import type { Memory } from "../protocol";
import { t } from "../words";
import { Await, DeleteButton, Field, Search } from "./parts";

const blank: Memory = { id: 0, situation: "", action: "", expected: "", frequency: 1 };

export function Memories() {
  const [query, setQuery] = useState("");
  const [editing, setEditing] = useState<Memory>();
  const found = useCall("memories", { query });
  if (editing) {
    const done = () => {
      setEditing(undefined);
      found.reload();
    };
    return <Editor memory={editing} onDone={done} />;
  }

  const nothing = query ? (
    <Empty icon="search" title={t("search.nothing")} text={t("search.advice")} />
  ) : (
    <Empty icon="brain" title={t("memory.empty")} text={t("memory.advice")} />
  );
  const row = (memory: Memory) => (
    <li key={memory.id}>
      <div class="row-main">
        <b>{memory.situation}</b>
        <span>{memory.action}</span>
        <small>
          {memory.expected}{" "}
          {memory.frequency > 1 && <Badge>{t("memory.frequency", { n: memory.frequency })}</Badge>}
        </small>
      </div>
      <IconButton icon="pencil" label={t("memory.edit")} onClick={() => setEditing(memory)} />
      <DeleteButton
        label={t("memory.forget")}
        onDelete={() => attempt("forgetMemory", { id: memory.id }).then(found.reload)}
      />
    </li>
  );
  return (
    <>
      <div class="sheet-tools">
        <Search label={t("memory.search")} query={query} onSearch={setQuery} />
        <Button icon="plus" onClick={() => setEditing(blank)}>
          {t("memory.add")}
        </Button>
      </div>
      <div class="sheet-body">
        <Await loaded={found}>
          {(memories) => (memories?.length ? <ul class="rows">{memories.map(row)}</ul> : nothing)}
        </Await>
      </div>
    </>
  );
}

function Editor({ memory, onDone }: { memory: Memory; onDone(): void }) {
  const [draft, setDraft] = useState(memory);
  async function save(event: Event) {
    event.preventDefault();
    if ((await attempt("saveMemory", draft)) !== undefined) onDone();
  }
  return (
    <form class="sheet-body stack" onSubmit={save}>
      {(["situation", "action", "expected"] as const).map((part) => (
        <Field key={part} label={t(`memory.${part}`)}>
          <textarea
            rows={2}
            value={draft[part]}
            onInput={(event) => setDraft({ ...draft, [part]: event.currentTarget.value })}
          />
        </Field>
      ))}
      <div class="dialog-actions">
        <Button onClick={onDone}>{t("cancel")}</Button>
        <Button look="primary" disabled={!draft.situation.trim() || !draft.action.trim()}>
          {t("save")}
        </Button>
      </div>
    </form>
  );
}
