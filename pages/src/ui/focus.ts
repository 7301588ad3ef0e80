/** Never matches a button, so that a repeated key press cannot activate another control. */
const CONTAINER_SELECTOR = "section, article, dialog, [role=tabpanel]";

/**
 * When the focused control is removed, the browser moves focus to `body`. This moves it to the control's
 * nearest remaining container instead, or else to the page's heading.
 */
export function installFocusRecovery(): void {
  let focusPath: HTMLElement[] = [];
  const isFocusLost = () => document.activeElement === document.body;
  addEventListener("focusin", (event) => {
    focusPath = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  addEventListener("focusout", () =>
    queueMicrotask(() => {
      if (isFocusLost() && focusPath[0]?.isConnected) focusPath = [];
    }),
  );
  new MutationObserver(() => {
    if (focusPath[0]?.isConnected !== false || !isFocusLost()) return;
    const container =
      focusPath.find((node) => node.isConnected && node.matches(CONTAINER_SELECTOR)) ??
      document.querySelector("h1");
    if (container && !container.hasAttribute("tabindex")) container.tabIndex = -1;
    container?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

/** Scrolls to and focuses a section. It does not use the URL fragment, which is reserved for secrets. */
export function focusSection(id: string): void {
  const section = document.getElementById(id);
  section?.scrollIntoView();
  section?.focus({ preventScroll: true });
}
