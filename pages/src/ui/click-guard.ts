// Stops a click or key press that was meant for something else from activating a consequential button.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Longer than a double click, and shorter than the time it takes to read a button and aim at it. */
const SETTLE_MS = 600;

interface Guard {
  position: string;
  /** Set while the button is unsettled. */
  timer?: ReturnType<typeof setTimeout>;
  setUnsettled(unsettled: boolean): void;
}

const guards = new Map<HTMLElement, Guard>();
const observer = new MutationObserver(checkPositions);
let lastKey: string | undefined;
let keyState: "new" | "repeated" | "held" = "new";

addEventListener("resize", checkPositions);
addEventListener("keydown", trackKey, true);
addEventListener("input", trackKey, true);

function trackKey(event: Event): void {
  const { key, repeat } = event as Partial<KeyboardEvent>;
  keyState = repeat ? "held" : key && key === lastKey ? "repeated" : "new";
  lastKey = key;
}

/** The layout position, which does not change when the user scrolls. */
function getPosition(element: HTMLElement): string {
  let [x, y] = [0, 0];
  for (let node: Element | null = element; node instanceof HTMLElement; node = node.offsetParent)
    [x, y] = [x + node.offsetLeft, y + node.offsetTop];
  return `${x} ${y}`;
}

function unsettle(guard: Guard): void {
  clearTimeout(guard.timer);
  guard.setUnsettled(true);
  guard.timer = setTimeout(() => {
    guard.timer = undefined;
    guard.setUnsettled(false);
  }, SETTLE_MS);
}

function checkPositions(): void {
  for (const [element, guard] of guards) {
    const position = getPosition(element);
    if (position !== guard.position) unsettle(Object.assign(guard, { position }));
  }
}

/**
 * A guarded button is unsettled for `SETTLE_MS` after it appears or moves, and after any guarded button is
 * activated or removed, since that can scroll the page. Meanwhile it ignores clicks and repeated key presses.
 */
export function useClickGuard(enabled: boolean) {
  const ref = useRef<HTMLButtonElement>(null);
  const [unsettled, setUnsettled] = useState(enabled);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!enabled || !element) return;
    const guard: Guard = { position: getPosition(element), setUnsettled };
    guards.set(element, guard);
    unsettle(guard);
    observer.observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
    return () => {
      clearTimeout(guard.timer);
      guards.delete(element);
      guards.forEach(unsettle);
      if (!guards.size) observer.disconnect();
    };
  }, [enabled]);

  /** `event.detail` is the click count, or 0 for the keyboard. */
  const acceptClick = ({ detail }: MouseEvent): boolean => {
    const guard = ref.current && guards.get(ref.current);
    if (!guard) return true;
    const isSettled = guard.timer === undefined;
    const isDeliberate = detail ? isSettled : keyState === "new" || (keyState === "repeated" && isSettled);
    if (isDeliberate) guards.forEach(unsettle);
    return isDeliberate;
  };
  return { ref, unsettled: enabled && unsettled, acceptClick };
}
