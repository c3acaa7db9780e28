import { useSyncExternalStore } from "react";

export interface Preferences {
  language: "en" | "zh";
  theme: "system" | "light" | "dark";
}

function stored(): Preferences {
  const language = localStorage.getItem("reckon.language") ?? navigator.language;
  const theme = localStorage.getItem("reckon.theme");
  return {
    language: language.startsWith("zh") ? "zh" : "en",
    theme: theme === "light" || theme === "dark" ? theme : "system",
  };
}

export let preferences = stored();
const changes = new EventTarget();

function apply() {
  document.documentElement.lang = preferences.language === "zh" ? "zh-CN" : "en";
  document.documentElement.dataset.theme = preferences.theme;
}
apply();

export function prefer<Name extends keyof Preferences>(name: Name, value: Preferences[Name]) {
  localStorage.setItem(`reckon.${name}`, value);
  preferences = stored();
  apply();
  changes.dispatchEvent(new Event("change"));
}

function subscribe(listener: () => void) {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}

export const usePreferences = () => useSyncExternalStore(subscribe, () => preferences);
