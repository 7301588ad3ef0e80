const THROTTLE_MS = 5000;

const liveRegion = Object.assign(document.createElement("div"), {
  className: "visually-hidden",
  role: "status",
});
document.body.append(liveRegion);

let queued: string[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;

/**
 * Announces `text` to screen readers. Unless `urgent`, a burst is reduced to its last message and a count.
 */
export function announce(text: string, { urgent = false } = {}): void {
  if (urgent || timer === undefined) writeLiveRegion(text);
  else queued.push(text);
}

function writeLiveRegion(text: string): void {
  // An open dialog makes the rest of the page inert, including its live region.
  (document.querySelector("dialog[open] > [aria-live]") ?? liveRegion).textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    const [latest, skippedCount] = [queued.at(-1), queued.length - 1];
    [queued, timer] = [[], undefined];
    if (latest)
      writeLiveRegion(skippedCount ? `${latest}. And ${skippedCount} more in the activity feed.` : latest);
  }, THROTTLE_MS);
}
