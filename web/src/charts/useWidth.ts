import { useEffect, useRef, useState } from "react";

/** Follows the width of the element that is given the ref. */
export function useWidth() {
  const host = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(400);
  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const resizer = new ResizeObserver(() => setWidth(element.clientWidth));
    resizer.observe(element);
    return () => resizer.disconnect();
  }, []);
  return [host, width] as const;
}
