import { useEffect, useState } from "preact/hooks";

/** Whether any part of the element that matches `selector` is in the viewport. True until it is measured. */
export function useIsOnScreen(selector: string): boolean {
  const [isOnScreen, setIsOnScreen] = useState(true);
  useEffect(() => {
    // The margin excludes the sticky bars at the top and bottom of a narrow screen.
    const observer = new IntersectionObserver(
      (entries) => setIsOnScreen(entries.at(-1)?.isIntersecting ?? true),
      { rootMargin: "-64px 0px" },
    );
    const element = document.querySelector(selector);
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [selector]);
  return isOnScreen;
}
