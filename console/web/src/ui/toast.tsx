import { useEffect, useState } from "react";

let show: ((text: string) => void) | undefined;

/** Confirms what worked. Errors stay on the page instead. */
export const toast = (text: string) => show?.(text);

export function Toasts() {
  const [current, setCurrent] = useState<{ text: string }>();
  useEffect(() => {
    show = (text) => setCurrent({ text });
    const timer = setTimeout(() => setCurrent(undefined), 5000);
    return () => clearTimeout(timer);
  }, [current]);
  return <div role="status">{current && <div className="toast">{current.text}</div>}</div>;
}
