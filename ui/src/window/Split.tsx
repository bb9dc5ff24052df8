// The conversation and the panel: side by side, or one above the other in a narrow window.
import { useRef, useState } from "preact/hooks";
import { Conversation } from "../conversation/Conversation";
import { Pane, useActiveTab } from "../panels/Pane";
import type { State } from "../protocol";
import type { Page } from "../store";
import { isTalking } from "../store";
import { t } from "../words";

const [least, most] = [0.25, 0.75];

export function Split({ page, state }: { page: Page; state: State }) {
  const [dragged, setDragged] = useState<number>();
  const talking = isTalking(page);
  const tab = useActiveTab(state);
  const share = Math.min(most, Math.max(least, dragged ?? (state.app.panel_share || 0.5)));
  return (
    <main
      class="split"
      data-mode={tab.mode ?? "none"}
      data-talking={talking}
      style={{ "--share": `${share * 100}%` }}
    >
      <Conversation page={page} state={state} open={talking} />
      {talking && tab.mode === "normal" && <Divider share={share} onMove={setDragged} />}
      <Pane state={state} theme={page.theme} tab={tab} />
    </main>
  );
}

function Divider({ share, onMove }: { share: number; onMove(share?: number): void }) {
  const [dragging, setDragging] = useState(false);
  const grabbed = useRef({ share, x: 0 });

  function onKeyDown(event: KeyboardEvent) {
    const moves: Record<string, number> = {
      ArrowLeft: share + 0.03,
      ArrowRight: share - 0.03,
      Home: most,
      End: least,
    };
    if (event.key in moves) onMove(moves[event.key]);
    if (event.key === "Enter") onMove(undefined);
  }

  return (
    <hr
      class="divider"
      tabIndex={0}
      aria-label={t("split.resize")}
      aria-orientation="vertical"
      aria-valuemin={least * 100}
      aria-valuemax={most * 100}
      aria-valuenow={Math.round((1 - share) * 100)}
      data-dragging={dragging}
      onKeyDown={onKeyDown}
      onDblClick={() => onMove(undefined)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        grabbed.current = { share, x: event.clientX };
        setDragging(true);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) =>
        currentTarget.hasPointerCapture(pointerId) &&
        onMove(grabbed.current.share + (grabbed.current.x - clientX) / innerWidth)
      }
      onPointerUp={() => setDragging(false)}
      onPointerCancel={() => setDragging(false)}
    />
  );
}
