import { useState } from "preact/hooks";
import { Meter } from "../../controls/Notes";
import type { AppEntry } from "../../protocol";
import { t } from "../../words";
import { UsageTile } from "../Inspector";
import { Check, Field, Select } from "../parts";
import type { SectionProps } from "./SettingsScreen";

export function General({ settings, languages, apps, save }: SectionProps) {
  return (
    <>
      <div class="pair">
        <Select
          label={t("general.theme")}
          value={settings.theme || "system"}
          options={[
            ["system", t("general.system")],
            ["light", t("general.light")],
            ["dark", t("general.dark")],
          ]}
          onChoose={(theme) => save({ theme })}
        />
        <Select
          label={t("general.language")}
          value={settings.language}
          options={[
            ["", t("general.system")],
            ...languages.map(({ tag, name }): [string, string] => [tag, name]),
          ]}
          onChoose={(language) => save({ language })}
        />
      </div>
      <Select
        label={t("general.defaultApp")}
        value={settings.default_app}
        options={apps.map(({ id, name }) => [id, name])}
        onChoose={(id) => save({ default_app: id })}
      />
      <Check
        label={t("general.animations")}
        checked={settings.animations}
        onChange={(animations) => save({ animations })}
      />
    </>
  );
}

export function Spending({ settings, today, save }: SectionProps) {
  return (
    <>
      <UsageTile title={t("usage.today")} usage={today} />
      <div class="pair">
        <Cap
          label={t("spending.tokens")}
          cap={settings.daily_tokens}
          used={today.input + today.output}
          whole
          onSet={(n) => save({ daily_tokens: n })}
        />
        <Cap
          label={t("spending.cost")}
          cap={settings.daily_cost}
          used={today.cost ?? 0}
          onSet={(n) => save({ daily_cost: n })}
        />
      </div>
      <small>{t("spending.hint")}</small>
    </>
  );
}

interface CapProps {
  label: string;
  cap: number;
  used: number;
  whole?: boolean;
  onSet(cap: number): void;
}

/** Reads a cap as people type it. Only an empty field is 0, which means no cap. */
function readCap(typed: string, whole?: boolean): number | undefined {
  const text = typed.normalize("NFKC").trim();
  if (!text) return 0;
  const [, digits, unit = ""] = whole
    ? (/^(\d+|\d{1,3}(?:[, ]\d{3})+)\s*([km万]?)$/i.exec(text) ?? [])
    : (/^\$?\s*(\d*\.?\d+|\d+,\d\d?)$/.exec(text) ?? []);
  const scale = { k: 1e3, 万: 1e4, m: 1e6 }[unit.toLowerCase()] ?? 1;
  const cap = Number(digits?.replace(/[, ]/g, whole ? "" : ".")) * scale;
  return cap > 0 && cap <= 1e12 ? cap : undefined;
}

// Not a number input, which drops the keys that it dislikes and so makes 15 of "1,5".
function Cap({ label, cap, used, whole, onSet }: CapProps) {
  const [wrong, setWrong] = useState(false);
  function change(input: HTMLInputElement) {
    const read = readCap(input.value, whole);
    setWrong(read === undefined);
    if (read === undefined) return;
    input.value = read ? String(read) : "";
    onSet(read);
  }
  return (
    <div class="stack">
      <Field
        label={label}
        hint={wrong ? t(whole ? "spending.wrongTokens" : "spending.wrongCost") : undefined}
      >
        <input
          type="text"
          inputMode="decimal"
          defaultValue={cap ? String(cap) : ""}
          placeholder={t("spending.none")}
          aria-invalid={wrong}
          onChange={(event) => change(event.currentTarget)}
        />
      </Field>
      {cap > 0 && <Meter label={label} share={used / cap} tone={used >= cap ? "attention" : "accent"} />}
    </div>
  );
}

export function Lock({ settings: { lock }, apps, save }: SectionProps) {
  const guards = apps.flatMap((app) =>
    (app.guarded_roles ?? []).map((role): [string, string] => [
      `${app.id}/${role.name}`,
      `${app.name}: ${role.title}`,
    ]),
  );
  function choose(guard: string) {
    const [app = "", role = ""] = guard.split("/");
    void save({ lock: { ...lock, app, role } });
  }
  return (
    <>
      <Select
        label={t("lock.guard")}
        hint={t("lock.hint")}
        value={lock.app && `${lock.app}/${lock.role}`}
        options={[["", t("lock.none")], ...guards]}
        onChoose={choose}
      />
      {lock.app && (
        <div class="pair">
          {(["open", "chat"] as const).map((use) => (
            <FreeApps
              key={use}
              title={t(`lock.${use}`)}
              apps={apps.filter(({ id }) => id !== lock.app)}
              free={lock[use] ?? []}
              onChange={(free) => save({ lock: { ...lock, [use]: free } })}
            />
          ))}
        </div>
      )}
    </>
  );
}

interface FreeAppsProps {
  title: string;
  apps: AppEntry[];
  free: string[];
  onChange(free: string[]): void;
}

function FreeApps({ title, apps, free, onChange }: FreeAppsProps) {
  const ids = free.includes("*") ? apps.map(({ id }) => id) : free;
  return (
    <fieldset class="tile stack">
      <legend>{title}</legend>
      {apps.map(({ id, name }) => (
        <Check
          key={id}
          label={name}
          checked={ids.includes(id)}
          onChange={(on) => onChange(on ? [...ids, id] : ids.filter((other) => other !== id))}
        />
      ))}
    </fieldset>
  );
}
