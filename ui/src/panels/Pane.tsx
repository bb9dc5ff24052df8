// The right-hand side: the global card and the servers' own views, as tabs.
import { useRef, useState } from "preact/hooks";
import { CardView } from "../cards/CardView";
import { screenOf } from "../cards/prepare";
import { Tabs } from "../controls/Tabs";
import type { Panel, PanelMode, State } from "../protocol";
import type { Page } from "../store";
import { t } from "../words";
import { PanelView } from "./PanelView";

const cardTab = "card";

export interface ActiveTab {
  tabs: { id: string; title: string }[];
  id?: string;
  /** Absent when there is nothing to show beside the conversation. */
  mode?: PanelMode;
  choose(id: string): void;
}

/** Shows the tab that the user chose, until another has something new. */
export function useActiveTab({ global, panels = [] }: State): ActiveTab {
  const [, redraw] = useState({});
  const memory = useRef({ chosen: cardTab, news: new Map<string, string>() }).current;
  const docked = panels.filter((panel) => panel.mode !== "mini");
  const tabs = [
    ...(global?.body ? [{ id: cardTab, title: t("panel.card"), news: screenOf(global.body) }] : []),
    ...docked.map(({ id, title, call, url, mode }) => ({ id, title, news: `${call?.id} ${url} ${mode}` })),
  ];
  memory.chosen = tabs.findLast(({ id, news }) => memory.news.get(id) !== news)?.id ?? memory.chosen;
  memory.news = new Map(tabs.map(({ id, news }) => [id, news]));

  const id = (tabs.find((tab) => tab.id === memory.chosen) ?? tabs.at(-1))?.id;
  const mode = id && (docked.find((panel) => panel.id === id)?.mode || "normal");
  function choose(chosen: string) {
    memory.chosen = chosen;
    redraw({});
  }
  return { tabs, id, mode: mode || undefined, choose };
}

export function Pane({ state, theme, tab }: { state: State; theme: Page["theme"]; tab: ActiveTab }) {
  const { frames, forget } = useFrames(state);
  return (
    <div class="pane">
      {tab.tabs.length > 1 && (
        <Tabs label={t("panel.tabs")} tabs={tab.tabs} active={tab.id} onChoose={tab.choose} />
      )}
      {state.global?.body && (
        <div class="page" hidden={tab.id !== cardTab}>
          <CardView card={state.global} label={t("panel.card")} />
        </div>
      )}
      {frames.map(([key, { panel, leaving }]) => (
        <PanelView
          key={key}
          panel={panel}
          theme={theme}
          hidden={leaving || (panel.mode !== "mini" && panel.id !== tab.id)}
          titled={panel.mode === "mini" || tab.tabs.length < 2}
          onLeft={leaving ? () => forget(key) : undefined}
        />
      ))}
    </div>
  );
}

/**
 * The open panels, and the closed ones whose views have yet to be torn down. They stay in the
 * order they came, because a frame that is moved loads again.
 */
function useFrames({ conversation, panels = [] }: State) {
  const frames = useRef(new Map<string, { panel: Panel; leaving: boolean }>()).current;
  const [, redraw] = useState({});
  for (const frame of frames.values()) frame.leaving = true;
  for (const panel of panels) frames.set(`${conversation} ${panel.id}`, { panel, leaving: false });
  function forget(key: string) {
    frames.delete(key);
    redraw({});
  }
  return { frames: [...frames], forget };
}
