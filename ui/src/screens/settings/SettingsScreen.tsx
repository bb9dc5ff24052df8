import { useState } from "preact/hooks";
import { applyAppearance } from "../../appearance";
import { Tabs } from "../../controls/Tabs";
import { attempt, useCall } from "../../host";
import type { AppEntry, Settings, SettingsPage } from "../../protocol";
import { t } from "../../words";
import { Await } from "../parts";
import { Allowances } from "./Allowances";
import { ModelSettings } from "./ModelSettings";
import { General, Lock, Spending } from "./sections";

export interface SectionProps extends SettingsPage {
  apps: AppEntry[];
  /** Saves at once, and says whether the host took the change. */
  save(change: Partial<Settings>): Promise<boolean>;
  reload(): void;
}

const sections = {
  model: ModelSettings,
  general: General,
  spending: Spending,
  allowed: Allowances,
  lock: Lock,
};
const names = Object.keys(sections) as (keyof typeof sections)[];

export function SettingsScreen() {
  const loaded = useCall("settings", {});
  return <Await loaded={loaded}>{(page) => <Sections page={page} reload={loaded.reload} />}</Await>;
}

function Sections({ page, reload }: { page: SettingsPage; reload(): void }) {
  const [active, setActive] = useState<keyof typeof sections>("model");
  // Kept here, so that a second change builds on the first even before that is saved.
  const [settings, setSettings] = useState(page.settings);
  const apps = useCall("apps", {}, settings.language).value ?? [];

  async function save(change: Partial<Settings>) {
    const next = { ...settings, ...change };
    setSettings(next);
    const saved = (await attempt("saveSettings", next)) !== undefined;
    if (saved) applyAppearance(next);
    else setSettings(settings);
    return saved;
  }

  const Section = sections[active];
  return (
    <>
      <div class="sheet-tools">
        <Tabs
          label={t("settings.title")}
          tabs={names.map((id) => ({ id, title: t(`settings.${id}`) }))}
          active={active}
          onChoose={(id) => setActive(id)}
        />
      </div>
      <div class="sheet-body stack" role="tabpanel" aria-label={t(`settings.${active}`)}>
        <Section {...page} settings={settings} apps={apps} save={save} reload={reload} />
      </div>
    </>
  );
}
