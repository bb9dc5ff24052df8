// How cards look. Every colour is a token of the style sheet, so a change of theme redraws nothing.
import { HostConfig } from "adaptivecards";

const ink = (token: string) => ({
  default: `var(--${token})`,
  subtle: `var(--${token === "text" ? "text-subtle" : token})`,
  highlightColors: { default: "var(--warning-soft)", subtle: "var(--warning-soft)" },
});

const tile = (background: string) => ({
  backgroundColor: `var(--${background})`,
  borderColor: "var(--line)",
  foregroundColors: {
    default: ink("text"),
    // Cards that ask for dark or light text expect a background that the theme may not give them.
    dark: ink("text"),
    light: ink("text"),
    accent: ink("accent-text"),
    good: ink("good"),
    warning: ink("warning"),
    attention: ink("attention"),
  },
});

const font = (family: string) => ({
  fontFamily: `var(--${family})`,
  fontSizes: { small: 13, default: 15, medium: 17, large: 21, extraLarge: 28 },
  fontWeights: { lighter: 400, default: 400, bolder: 620 },
});

const label = { weight: "bolder", size: "small", suffixColor: "attention" };

export const hostConfig = new HostConfig({
  supportsInteractivity: true,
  spacing: { small: 6, default: 12, medium: 18, large: 26, extraLarge: 36, padding: 18 },
  separator: { lineThickness: 1, lineColor: "var(--line)" },
  fontTypes: { default: font("font"), monospace: font("mono") },
  lineHeights: { small: 19, default: 22, medium: 24, large: 28, extraLarge: 36 },
  imageSizes: { small: 40, medium: 72, large: 144 },
  containerStyles: {
    default: tile("surface"),
    emphasis: tile("tile"),
    accent: tile("accent-soft"),
    good: tile("good-soft"),
    warning: tile("warning-soft"),
    attention: tile("attention-soft"),
  },
  textStyles: {
    heading: { size: "large", weight: "bolder" },
    columnHeader: { size: "small", weight: "bolder", isSubtle: true },
  },
  textBlock: { headingLevel: 2 },
  inputs: {
    label: { inputSpacing: "small", requiredInputs: label, optionalInputs: label },
    errorMessage: { color: "attention", size: "small", spacing: "small" },
  },
  actions: {
    maxActions: 24,
    spacing: "medium",
    buttonSpacing: 0, // the style sheet's gap also works when buttons wrap
    actionsOrientation: "horizontal",
    actionAlignment: "left",
    iconPlacement: "leftOfTitle",
    iconSize: 18,
    allowTitleToWrap: true,
    showCard: { actionMode: "inline", inlineTopMargin: 12, style: "emphasis" },
  },
  adaptiveCard: { allowCustomStyle: false },
  factSet: {
    title: { isSubtle: true, weight: "default", wrap: true, maxWidth: 220 },
    value: { wrap: true },
    spacing: 18,
  },
  table: { cellSpacing: 10 },
});
