import { useEffect } from "react";

/** Single-key shortcuts, which rest while someone types or a dialog is open. */
export function useKeys(keys: Record<string, () => void>) {
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const act = keys[event.key];
      const typing = (event.target as Element).matches("textarea, select, input:not([type=checkbox])");
      if (!act || typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
        return;
      event.preventDefault();
      act();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  });
}
