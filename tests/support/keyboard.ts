import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { tabTo } from "./page.ts";

/** A keyboard-only user. Each step fails if the previous one left no visible focus indicator. */
export function createKeyboardUser(page: Page) {
  let hasStarted = false;
  const focusControl = async (control: Locator) => {
    await control.waitFor();
    if (hasStarted) await assertFocusVisible(page);
    hasStarted = true;
    await tabTo(page, control);
  };
  return {
    async press(control: Locator, key = "Enter") {
      await focusControl(control);
      await waitUntilEnabled(control);
      await page.keyboard.press(key);
    },
    async type(label: string, text: string) {
      await focusControl(
        page.getByLabel(new RegExp(`^${label}`)).and(page.locator("input, select, textarea")),
      );
      await page.keyboard.type(text);
    },
  };
}

/** A guarded button briefly ignores a repeated key press. */
const waitUntilEnabled = (control: Locator) =>
  control.and(control.page().locator(":not([aria-disabled])")).waitFor();

export async function assertFocusVisible(page: Page): Promise<void> {
  const isVisible = await page.evaluate(() => {
    const focused = document.querySelector(":focus-visible");
    return focused?.checkVisibility() && getComputedStyle(focused).outlineStyle !== "none";
  });
  assert.ok(
    isVisible,
    `No visible focus indicator. The active element is ${await page.evaluate("document.activeElement.tagName")}`,
  );
}

/** Focuses `control` with Tab, then presses `key`. */
export async function tabToAndPress(control: Locator, key = "Enter"): Promise<void> {
  await tabTo(control.page(), control);
  await waitUntilEnabled(control);
  await control.page().keyboard.press(key);
}

export async function typeInto(field: Locator, text: string): Promise<void> {
  await tabToAndPress(field, "ControlOrMeta+a");
  await field.page().keyboard.insertText(text);
}

/** Activates `control` by keyboard, then waits for `expected` and for a focus ring inside the viewport. */
export async function pressAndWaitFor(control: Locator, expected: Locator, key?: string): Promise<void> {
  await tabToAndPress(control, key);
  await expected.waitFor();
  await control.page().waitForFunction(() => {
    const focused = document.querySelector(":focus-visible");
    if (!focused || getComputedStyle(focused).outlineStyle === "none") return false;
    const { top, bottom } = focused.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
}
