import { useState } from "preact/hooks";
import { Button } from "../controls/Button";
import { Callout } from "../controls/Notes";
import type { Field } from "../protocol";
import { t } from "../words";
import { StopTask } from "./Actions";
import type { Asking } from "./QuestionDialog";

const again = (field: Field) => `${field.name} again`;

/** The secrets stay in the inputs, never in the store, and are wiped as they are sent. */
export function SecretForm({ question, answer }: Asking) {
  const fields = question.fields ?? [];
  const [slip, setSlip] = useState<string>();

  function submit(form: HTMLFormElement) {
    const data = new FormData(form);
    const typed = (name: string) => String(data.get(name) ?? "");
    const focus = (name: string) => (form.elements.namedItem(name) as HTMLInputElement).select();

    const missing = fields.find((field) => !field.skip && !typed(field.name));
    const different = fields.find((field) => field.repeat && typed(field.name) !== typed(again(field)));
    if (missing) {
      setSlip(t("secret.missing", { name: missing.title }));
      focus(missing.name);
    } else if (different) {
      setSlip(t("secret.different"));
      focus(again(different));
    } else {
      setSlip(undefined);
      void answer({ yes: true, values: Object.fromEntries(fields.map(({ name }) => [name, typed(name)])) });
      form.reset();
      form.querySelector("input")?.focus();
    }
  }

  const error = slip ?? question.error;
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      {fields.map((field) => (
        <div key={field.name} class="stack">
          <SecretInput
            name={field.name}
            title={field.skip ? t("secret.optional", { name: field.title }) : field.title}
            hint={field.hint}
          />
          {field.repeat && <SecretInput name={again(field)} title={t("secret.again")} />}
        </div>
      ))}
      {error && <Callout tone="attention">{error}</Callout>}
      <div class="dialog-actions">
        <StopTask />
        <Button onClick={() => answer({ yes: false })}>{t("cancel")}</Button>
        <Button look="primary">{t("secret.submit")}</Button>
      </div>
    </form>
  );
}

function SecretInput({ name, title, hint }: { name: string; title: string; hint?: string }) {
  return (
    <label class="field">
      <span>{title}</span>
      <input class="secret" type="password" name={name} autocomplete="off" />
      {hint && <small>{hint}</small>}
    </label>
  );
}
