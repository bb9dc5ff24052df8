import { useEffect } from "preact/hooks";
import { Button } from "../controls/Button";
import { Badge, Callout, Empty } from "../controls/Notes";
import { attempt, useCall } from "../host";
import type { Server } from "../protocol";
import { t } from "../words";
import { Await } from "./parts";

const tones = {
  ready: "good",
  starting: "accent",
  failed: "attention",
  stopped: undefined,
  disabled: undefined,
};

export function Servers() {
  const servers = useCall("servers", {});
  // A server's log grows without any update to the conversation.
  useEffect(() => {
    const timer = setTimeout(servers.reload, 1500);
    return () => clearTimeout(timer);
  }, [servers.value]);
  return (
    <div class="sheet-body stack">
      <Await loaded={servers}>
        {(list) =>
          list?.length ? (
            list.map((server) => <ServerTile key={server.name} server={server} onChange={servers.reload} />)
          ) : (
            <Empty icon="server" title={t("servers.empty")} text={t("servers.advice")} />
          )
        }
      </Await>
    </div>
  );
}

function ServerTile({
  server: { name, description, state, error, tools, log },
  onChange,
}: {
  server: Server;
  onChange(): void;
}) {
  return (
    <section class="tile stack" aria-label={name}>
      <div class="line">
        <div class="grow">
          <b>{name}</b> <Badge tone={tones[state]}>{t(`servers.${state}`)}</Badge>
          <small>
            {[description, tools && t("servers.tools", { n: tools })].filter(Boolean).join(" · ")}
          </small>
        </div>
        {state !== "disabled" && (
          <Button
            icon={state === "stopped" ? "play" : "rotate-cw"}
            onClick={() => attempt("restartServer", { name }).then(onChange)}
          >
            {t(state === "stopped" ? "servers.start" : "servers.restart")}
          </Button>
        )}
      </div>
      {error && <Callout tone="attention">{error}</Callout>}
      <details>
        <summary>{t("servers.log")}</summary>
        <pre>{log?.join("\n") || t("servers.noLog")}</pre>
      </details>
    </section>
  );
}
