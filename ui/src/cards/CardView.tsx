import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { isComposing } from "../controls/keys";
import { attempt } from "../host";
import type { Card, KeptEdits } from "../protocol";
import { isTalking, store } from "../store";
import { locale, t } from "../words";
import { type DrawnCard, draw, type OnPress } from "./draw";
import { type Edits, keepEdits, newEdits } from "./edits";
import { keepPlace } from "./place";
import { screenOf } from "./prepare";
import { Unsaved } from "./Unsaved";

interface CardViewProps {
  card: Card;
  label: string;
  /** For a form in a dialog, which sends the inputs itself and leaves no edits behind. */
  drawnRef?: RefObject<DrawnCard | undefined>;
  /** What Enter does in a one-line input. By default it presses the card's only positive button. */
  onEnter?(): void;
}

interface Showing {
  id: string;
  screen?: string;
  answer?: number;
  drawn?: DrawnCard;
  edits: Edits;
  /** The inputs that the last press sent, with their edits then. The card that answers it has the say on those. */
  sent: Map<string, string | undefined>;
  /** The presses that have not been answered yet. Their buttons may have been drawn again since. */
  pressing: Set<string>;
  /** What this user left unsent, until its screen is shown. */
  kept?: KeptEdits;
}

/** Each user has a view of their own, so that nothing one of them typed is drawn for the next. */
export function CardView(props: CardViewProps) {
  const { state } = store.get();
  const user = state?.role.guarded ? `role ${state.role.name}` : `person ${state?.person}`;
  return <OwnCard key={user} {...props} />;
}

function OwnCard({ card, label, drawnRef, onEnter }: CardViewProps) {
  const ref = useRef<HTMLElement>(null);
  const showing = useRef<Showing>({
    id: card.id,
    edits: newEdits(),
    sent: new Map(),
    pressing: new Set(),
  }).current;
  const [restored, setRestored] = useState(false);
  // The press of a tab, while the user is asked whether to lose what they have typed.
  const [leaving, setLeaving] = useState<Parameters<OnPress>>();
  const { body = {} } = card;
  const [json, screen] = useMemo(() => [JSON.stringify(body), screenOf(body)], [body]);
  const held = useHold(ref) && screen === showing.screen;
  // A card that answers a press is in the log. A refresh is not.
  const answer = store.get().events.findLast((event) => event.card?.slot === card.slot)?.seq;
  showing.id = card.id;

  const onPress: OnPress = (press, button) =>
    wouldLose(showing, press, button) ? setLeaving([press, button]) : send(press, button);
  const send: OnPress = async (press, button) => {
    const which = JSON.stringify([press.verb, press.title, press.data]);
    if (showing.pressing.has(which)) return;
    showing.pressing.add(which);
    showing.sent = new Map(Object.keys(press.inputs ?? {}).map((id) => [id, showing.edits.values.get(id)]));
    const done = button && markBusy(button);
    // A card above the input has the conversation's own answer right beside it.
    const beside = card.slot === "assist" && isTalking(store.get());
    store.set({
      pressedAt: press.verb && !beside ? (button ?? ref.current)?.getBoundingClientRect() : undefined,
    });
    await attempt("press", { ...press, card: showing.id });
    done?.();
    showing.pressing.delete(which);
  };
  const keep = () => drawnRef || keepEdits(showing.id, showing.screen ?? "", showing.edits);

  useEffect(() => {
    if (drawnRef) return;
    void attempt("edits", { slot: card.slot }).then((kept) => {
      showing.kept = kept ?? undefined;
      setRestored(Boolean(kept));
    });
  }, []);

  const wanted = useRef("");
  if (!held) wanted.current = `${locale()} ${answer} ${restored} ${json}`;
  useLayoutEffect(() => {
    if (!ref.current) return;
    const before = showing.edits.values.size;
    redraw(ref.current, showing, { screen, answer }, (edits) => draw(body, edits, onPress, keep));
    if (showing.edits.values.size < before) keep();
    if (drawnRef) drawnRef.current = showing.drawn;
  }, [wanted.current]);
  useEffect(() => () => showing.drawn?.release(), []);

  useEffect(() => setLeaving(undefined), [screen]);

  function leave(...pressed: Parameters<OnPress>) {
    setLeaving(undefined);
    showing.edits.values.clear();
    keep();
    send(...pressed);
  }

  function onKeyDown(event: KeyboardEvent) {
    const field = event.target instanceof HTMLInputElement ? event.target : undefined;
    if (event.key !== "Enter" || !field || event.repeat || isComposing(event)) return;
    const own = field.parentElement?.querySelector<HTMLElement>(".ac-inlineActionButton");
    if (own) {
      if (!event.ctrlKey) own.click(); // with Ctrl, the library presses it
      return;
    }
    const buttons = ref.current?.querySelectorAll<HTMLElement>(
      ".ac-pushButton.style-positive:not([role=tab])",
    );
    if (onEnter) onEnter();
    else if (buttons?.length === 1) buttons[0]?.click();
  }

  return (
    <>
      <section
        ref={ref}
        class="card"
        data-slot={card.slot}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        aria-label={label}
        onKeyDown={onKeyDown}
      />
      {leaving && <Unsaved onStay={() => setLeaving(undefined)} onLeave={() => leave(...leaving)} />}
    </>
  );
}

/** A tab looks like a way to glance at something else, but it leaves the form. Cancel says so by itself. */
function wouldLose({ edits, sent }: Showing, ...[{ inputs = {} }, button]: Parameters<OnPress>): boolean {
  const unsent = ([id, value]: [string, string]) => value && value !== sent.get(id) && !(id in inputs);
  return button?.getAttribute("role") === "tab" && [...edits.values].some(unsent);
}

/** Only a slow answer changes the button's look, since that repaint would hold up a quick one. */
function markBusy(button: HTMLElement): () => void {
  const slow = setTimeout(() => button.classList.add("slow"), 300);
  button.ariaBusy = "true";
  return () => {
    clearTimeout(slow);
    button.classList.remove("slow");
    button.ariaBusy = "false";
  };
}

function redraw(
  box: HTMLElement,
  showing: Showing,
  next: Pick<Showing, "screen" | "answer">,
  drawWith: (edits: Edits) => DrawnCard,
) {
  const [same, refreshed] = [next.screen === showing.screen, next.answer === showing.answer];
  const hadFocus = box.contains(document.activeElement);
  const restore = same ? keepPlace(box, refreshed) : undefined;
  let edits = same ? showing.edits : newEdits();
  if (!refreshed) {
    for (const id of showing.sent.keys()) edits.values.delete(id);
    showing.sent.clear();
    edits.visible.clear();
  }
  if (showing.kept?.screen === next.screen) {
    if (edits.values.size === 0) edits = newEdits(showing.kept);
    showing.kept = undefined;
  }

  showing.drawn?.release();
  Object.assign(showing, next, { edits, drawn: undefined });
  try {
    showing.drawn = drawWith(edits);
    box.replaceChildren(showing.drawn.element);
  } catch (error) {
    console.error(error);
    box.replaceChildren(t("card.broken"));
  }

  if (restore) return restore();
  box.scrollTop = 0;
  if (!hadFocus) return;
  // A card that asks one thing is ready for the answer.
  const fields = box.querySelectorAll<HTMLElement>("input, select, textarea");
  (fields.length === 1 && fields[0]?.matches("[type=text]") ? fields[0] : box).focus({ preventScroll: true });
}

/** True while a redraw would swallow what the user is doing: a click, an open list or a composition. */
function useHold(ref: RefObject<HTMLElement | null>): boolean {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    const done = new AbortController();
    const on = (target: EventTarget | null, types: string[], listener: (event: Event) => void) => {
      for (const type of types)
        target?.addEventListener(type, listener, { signal: done.signal, capture: true });
    };
    // The click comes after pointerup, and must still find its button.
    const release = () => setTimeout(() => setHeld(false));
    const opensList = ({ target }: Event) =>
      target instanceof Element && target.matches("select, [type=date]");
    on(ref.current, ["pointerdown", "compositionstart"], () => setHeld(true));
    on(ref.current, ["change", "compositionend"], release);
    on(
      ref.current,
      ["focusout"],
      (event) => opensList(event) && !ref.current?.matches(":active") && release(),
    );
    on(window, ["pointerup", "pointercancel"], (event) => opensList(event) || release());
    return () => done.abort();
  }, []);
  return held;
}
