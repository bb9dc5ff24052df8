// Draws one card with the official renderer, and adds the product's own elements to it.
import * as AC from "adaptivecards";
import { render } from "preact";
import { Icon } from "../controls/Icon";
import { openLink } from "../host";
import { markdown } from "../markdown";
import type { JsonObject, Press } from "../protocol";
import { store } from "../store";
import { t } from "../words";
import type { Edits } from "./edits";
import { Extra, elements } from "./elements";
import { Field, whenRead } from "./fields";
import { hostConfig } from "./host-config";
import { newPalette } from "./palette";
import { prepare } from "./prepare";

AC.GlobalSettings.setTabIndexAtCardRoot = false;
// A choice is often someone's own text, such as the name of a record.
AC.GlobalSettings.useMarkdownInRadioButtonAndCheckbox = false;
AC.GlobalSettings.allowMoreThanMaxActionsInOverflowMenu = true;
AC.Strings.defaults.overflowButtonText = () => "···"; // the one character for it is not in our font, and finding another is slow
AC.Strings.defaults.overflowButtonTooltip = () => t("card.more");
AC.AdaptiveCard.onProcessMarkdown = (text, result) => {
  result.outputHtml = markdown(text);
  result.didProcess = true;
};

export type OnPress = (press: Omit<Press, "card">, button?: HTMLElement) => void;

export interface DrawnCard {
  element: HTMLElement;
  /** Passes on every input's value, or else marks those that are wrong. */
  submit(send: (values: Record<string, string>) => void): void;
  release(): void;
}

/** Draws the card as the edits left it, and records further edits in them. */
export function draw(body: JsonObject, edits: Edits, onPress: OnPress, onEdit: () => void): DrawnCard {
  const card = new AC.AdaptiveCard();
  const sources = new Map<AC.Action, JsonObject>();
  const extras: Extra[] = [];
  const fields: Field[] = [];
  const palette = newPalette();

  const context = new AC.SerializationContext(AC.Versions.v1_6);
  context.setElementRegistry(elements);
  context.onParseAction = (action, source) => {
    sources.set(action, source);
    adapt(action);
  };
  const wrapping = new Map<AC.CardElement, number>();
  context.onParseElement = (element, source) => {
    if (element instanceof AC.ColumnSet && source.minColumnWidth > 0)
      wrapping.set(element, source.minColumnWidth);
    if (element instanceof Extra) extras.push(Object.assign(element, { palette }));
    if (element instanceof Field) fields.push(element);
    if (element instanceof AC.TextInput && element.style === AC.InputTextStyle.Password)
      edits.secret.add(element.id ?? "");
    if (element instanceof AC.Input)
      element.errorMessage ??= t(element.isRequired ? "card.required" : "card.invalid");
  };

  card.hostConfig = hostConfig;
  card.parse(prepare(body, store.get().state?.app.image_hosts ?? [], edits), context);
  card.onExecuteAction = (action) => {
    if (action instanceof AC.OpenUrlAction) openLink(action.url ?? "");
    if (action instanceof AC.SubmitActionBase)
      onPress(pressOf(action, sources.get(action)), action.renderedElement);
  };
  const element = card.render() ?? document.createElement("div");
  card.onInputValueChanged = (input) => {
    edits.values.set(input.id ?? "", input instanceof Field ? input.edit : textOf(input));
    onEdit();
  };
  card.onElementVisibilityChanged = ({ id, isVisible }) => id && edits.visible.set(id, isVisible);
  nameInputs(element);
  markTabs(element);
  dropEchoes(element);
  for (const [{ renderedElement }, width] of wrapping) {
    renderedElement?.classList.add("wrapping");
    renderedElement?.style.setProperty("--least", `${width}px`);
  }
  card.onInlineCardExpanded = () => {
    nameInputs(element);
    dropEchoes(element);
  };

  return {
    element,
    submit(send) {
      const inputs = card.getAllInputs();
      whenRead(inputs, () => {
        const [wrong] = inputs.filter((input) => !input.validateValue());
        if (wrong) wrong.focus();
        else send(valuesOf(inputs));
      });
    },
    release() {
      for (const part of [...extras, ...fields]) part.unmount();
      card.releaseDOMResources();
    },
  };
}

function adapt(action: AC.Action) {
  if (action instanceof AC.SubmitActionBase) {
    // The host merges data and inputs. The renderer's own merge throws when data is a string.
    action.data = undefined;
    // Enter can follow the last key sooner than the host's reading of it.
    const execute = action.execute.bind(action);
    action.execute = () => whenRead(Object.values(action.getReferencedInputs() ?? {}), execute);
  }

  const icon = /^icon:(.*)/.exec(action.iconUrl ?? "")?.[1];
  if (icon === undefined) return;
  // The renderer draws icons as images, which cannot take the colour of the button's text.
  action.iconUrl = undefined;
  const renderButton = action.render.bind(action);
  action.render = () => {
    renderButton();
    const holder = document.createElement("span");
    render(<Icon name={icon} size={17} />, holder);
    action.renderedElement?.prepend(...holder.children);
    if (!action.title) action.renderedElement?.setAttribute("aria-label", action.tooltip ?? icon);
  };
}

function pressOf(action: AC.SubmitActionBase, source?: JsonObject): Omit<Press, "card"> {
  return {
    verb: action instanceof AC.ExecuteAction ? action.verb : undefined,
    title: action.title || action.tooltip || "",
    data: source?.data,
    inputs: valuesOf(Object.values(action.getReferencedInputs() ?? {})),
  };
}

function textOf(input: AC.Input): string {
  return String(input.value ?? "");
}

function valuesOf(inputs: AC.Input[]): Record<string, string> {
  return Object.fromEntries(inputs.flatMap((input) => (input.id ? [[input.id, textOf(input)]] : [])));
}

// Of a set of actions with the role Tab, the positive one is the tab that is open.
function markTabs(card: HTMLElement) {
  for (const tab of card.querySelectorAll(".ac-pushButton[role=tab]")) {
    tab.parentElement?.setAttribute("role", "tablist");
    tab.ariaSelected = String(tab.classList.contains("style-positive"));
  }
}

// The renderer gives each button its own words as a tooltip, which only covers the next.
function dropEchoes(card: HTMLElement) {
  for (const button of card.querySelectorAll<HTMLElement>("button[title]")) {
    if (button.title === button.textContent?.trim()) button.removeAttribute("title");
  }
}

// Cards from before version 1.3 have no labels, and a screen reader needs something to say.
function nameInputs(card: HTMLElement) {
  for (const input of card.querySelectorAll(
    ":is(input, select, textarea):not([aria-label], [aria-labelledby])",
  )) {
    input.setAttribute("aria-label", input.getAttribute("placeholder") || t("card.input"));
  }
}
