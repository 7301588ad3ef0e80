import { signal } from "@preact/signals";
import { focusSection } from "../ui/focus.ts";

export const PANE_ICONS = { Board: "pulse", Evidence: "search", Activity: "chat" } as const;
export type Pane = keyof typeof PANE_ICONS;

/** A narrow screen shows one pane at a time, below the pending items. */
export const activePane = signal<Pane>("Board");

/** Shows `pane`, then focuses the element with this `id`. */
export function focusInPane(id: string, pane = activePane.value): void {
  activePane.value = pane;
  requestAnimationFrame(() => focusSection(id));
}
