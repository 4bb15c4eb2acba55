import { useSyncExternalStore } from "react";

export type Theme = "light" | "dark";

const storageKey = "podium-theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const listeners = new Set<() => void>();

const systemTheme = (): Theme => (systemDark.matches ? "dark" : "light");
const currentTheme = () => (localStorage.getItem(storageKey) as Theme | null) ?? systemTheme();

function apply() {
  document.documentElement.dataset.theme = currentTheme();
  for (const listener of listeners) listener();
}

export function followTheme() {
  systemDark.addEventListener("change", apply);
  apply();
}

/** Choosing the system's own theme goes back to following the system. */
export function setTheme(theme: Theme) {
  if (theme === systemTheme()) localStorage.removeItem(storageKey);
  else localStorage.setItem(storageKey, theme);
  apply();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useTheme = (): Theme => useSyncExternalStore(subscribe, currentTheme);
