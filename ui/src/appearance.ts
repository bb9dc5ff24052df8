import type { Appearance } from "./protocol";
import { store } from "./store";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Applies the chosen theme and motion. The style sheet itself honours the OS's reduced motion. */
export function applyAppearance(chosen: Appearance) {
  const system = systemIsDark.matches ? "dark" : "light";
  const theme = chosen.theme === "light" || chosen.theme === "dark" ? chosen.theme : system;
  Object.assign(document.documentElement.dataset, { theme, motion: chosen.animations ? "on" : "off" });
  systemIsDark.onchange = () => applyAppearance(chosen);
  store.set({ theme });
}
