import { useEffect, useRef, useState } from "preact/hooks";
import { Button, IconButton } from "../controls/Button";
import { Spinner } from "../controls/Icon";
import { Empty } from "../controls/Notes";
import { plainText } from "../conversation/entries";
import { attempt, call, messageOf } from "../host";
import type { Panel, PanelMode } from "../protocol";
import type { Page } from "../store";
import { locale, t } from "../words";
import { type Connection, connect } from "./bridge";

interface PanelViewProps {
  panel: Panel;
  theme: Page["theme"];
  hidden: boolean;
  titled: boolean;
  /** Present once the panel has closed. It is called when the view has had its teardown. */
  onLeft?(): void;
}

const modeIcons = {
  compact: "panel-right-close",
  mini: "picture-in-picture-2",
  fullscreen: "maximize-2",
} as const;

export function PanelView({ panel, theme, hidden, titled, onLeft }: PanelViewProps) {
  const [round, setRound] = useState(0);
  const { frame, status, leave } = useView(panel, theme, round);
  useEffect(() => {
    if (onLeft) void leave().then(onLeft);
  }, [onLeft === undefined]);

  const setMode = (mode: PanelMode) => attempt("setPanelMode", { panel: panel.id, mode });
  const reload = () => leave().then(() => setRound(round + 1));
  const close = () => leave().then(() => attempt("closePanel", { panel: panel.id }));
  return (
    <section class="page panel" data-mode={panel.mode} hidden={hidden} aria-label={panel.title}>
      <div class="panel-bar" data-titled={titled}>
        {titled && <h2>{panel.title}</h2>}
        {(["compact", "mini", "fullscreen"] as const).map((mode) => (
          <IconButton
            key={mode}
            icon={modeIcons[mode]}
            label={t(`panel.${mode}`)}
            pressed={panel.mode === mode}
            onClick={() => setMode(panel.mode === mode ? "normal" : mode)}
          />
        ))}
        <IconButton icon="rotate-cw" label={t("panel.reload")} onClick={reload} />
        <IconButton icon="x" label={t("panel.close")} onClick={close} />
      </div>
      <div class="panel-body">
        {status.error === undefined ? (
          <iframe
            key={`${round} ${panel.url} ${panel.resource}`}
            ref={frame}
            title={panel.title}
            sandbox=""
          />
        ) : (
          <Empty icon="triangle-alert" title={t("panel.failed")} text={status.error}>
            {plainText(panel.text) && <p class="stand-in">{panel.text}</p>}
            <Button icon="rotate-cw" onClick={reload}>
              {t("panel.reload")}
            </Button>
          </Empty>
        )}
        {status.loading && (
          <div class="starting">
            <Spinner />
          </div>
        )}
      </div>
    </section>
  );
}

/** Loads a panel into its frame, once for each round, and keeps an MCP App up to date. */
function useView(panel: Panel, theme: Page["theme"], round: number) {
  const frame = useRef<HTMLIFrameElement>(null);
  const connection = useRef<Connection>(undefined);
  const load = `${round} ${panel.url} ${panel.resource}`;
  const [outcome, setOutcome] = useState<{ load?: string; error?: string }>({});
  const status = outcome.load === load ? { loading: false, error: outcome.error } : { loading: true };

  useEffect(() => {
    const done = new AbortController();
    async function open(element: HTMLIFrameElement) {
      const { url, sandbox, allow } = await call("view", { panel: panel.id });
      if (done.signal.aborted) return;
      // The bridge must be listening before the view loads, or it misses the greeting.
      connection.current = panel.resource ? await connect(element, panel, done.signal) : undefined;
      element.setAttribute("sandbox", sandbox);
      element.setAttribute("allow", allow);
      element.src = url;
      await connection.current?.ready;
    }
    const finish = (error?: string) => done.signal.aborted || setOutcome({ load, error });
    if (frame.current) {
      open(frame.current).then(
        () => finish(),
        (error) => finish(messageOf(error)),
      );
    }
    return () => done.abort();
  }, [load]);

  useEffect(() => {
    if (!status.loading && status.error === undefined) connection.current?.update(panel);
  }, [status.loading, panel, theme, locale()]);

  return { frame, status, leave: async () => connection.current?.teardown() };
}
