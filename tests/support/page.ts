import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import type { CreatedRoom, NewRoom } from "../../pages/src/generated/engine.ts";

const TIMEOUT_MS = 30_000;

export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

export interface UserPageOptions extends BrowserContextOptions {
  /** Console errors that the test causes deliberately, such as a rejected request. */
  expectedErrors?: RegExp;
}

/** Opens a page in a new browser context. The test fails if its console logs an error. */
export async function createUserPage(
  t: Pick<TestContext, "after">,
  browser: Browser,
  { expectedErrors, ...options }: UserPageOptions = {},
): Promise<Page> {
  const context = await browser.newContext({ ...DESKTOP, ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  const errors: string[] = [];
  context.on("weberror", (error) => errors.push(String(error.error().stack)));
  context.on("console", (line) => {
    if (line.type() === "error" && !expectedErrors?.test(line.text()))
      errors.push(`${line.text()} ${line.location().url}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context.newPage();
}

export const getButton = (scope: Page | Locator, name: string | RegExp) =>
  scope.getByRole("button", { name, exact: true });
export const getHypothesis = (page: Page, id: string) =>
  page.getByRole("article", { name: `Hypothesis ${id}` });
export const getMitigation = (page: Page, id: string) =>
  page.getByRole("region", { name: `Mitigation ${id}` });
export const getApprovalCard = (page: Page) => page.getByRole("article", { name: /^Approval:/ });
export const getMetric = (page: Page, label: string) =>
  page.getByRole("figure", { name: label }).locator("strong");
export const expectText = (scope: Page | Locator, text: string | RegExp) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor();

export async function waitForRoom(page: Page): Promise<void> {
  await getButton(page, "Room menu").waitFor();
}

export async function startIncident(page: Page, url: string, name: string): Promise<void> {
  await page.goto(url);
  await page.getByLabel("Join as").fill(name);
  await getButton(page, "Start an unscripted drill").click();
  await waitForRoom(page);
}

/** Clicks `item` in the room menu, and returns its dialog. */
export async function openFromMenu(page: Page, item: string): Promise<Locator> {
  await getButton(page, "Room menu").click();
  await getButton(page.locator("#room-menu"), item).click();
  return page.getByRole("dialog");
}

export async function closeDialog(page: Page): Promise<void> {
  await getButton(page.getByRole("dialog"), "Close").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

export function readCopyableText(scope: Page | Locator, label: string): Promise<string> {
  return scope.getByRole("figure", { name: label }).locator("code").innerText();
}

/** Clicks a download button, and returns the file's text. */
export async function downloadText(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent("download"), getButton(page, name).click()]);
  return readFile(await file.path(), "utf8");
}

export async function readInviteLink(page: Page): Promise<string> {
  const link = await readCopyableText(await openFromMenu(page, "Invite and share"), "Invite link");
  await closeDialog(page);
  return link;
}

export async function takeSeat(page: Page, invite: string, name: string): Promise<void> {
  await page.goto(invite);
  await page.getByLabel("Your name").fill(name);
  await getButton(page, "Take a seat").click();
  await waitForRoom(page);
}

export interface ToolResult {
  ok: boolean;
  stateVersion: number;
  // biome-ignore lint/suspicious/noExplicitAny: each tool has a shape of its own, which the test then checks
  data: any;
  error?: { code: string; message: string };
}

/** Calls a tool as a browser agent does. Playwright reaches only Chromium's own WebMCP, never a polyfill. */
export async function tryCallWebMcpTool(page: Page, name: string, input: object = {}): Promise<ToolResult> {
  const deadline = Date.now() + TIMEOUT_MS;
  // The page registers its tools a moment after it shows the room.
  while (Date.now() < deadline && !(await page.webmcp.tools()).some((tool) => tool.name === name))
    await setTimeout(50);
  return (await page.webmcp.callTool(name, input, { timeout: 50_000 })) as ToolResult;
}

/** Asserts that the call succeeded, and returns its data. */
export async function callWebMcpTool(page: Page, name: string, input?: object): Promise<ToolResult["data"]> {
  const result = await tryCallWebMcpTool(page, name, input);
  assert.ok(result.ok, `${name}: ${JSON.stringify(result)}`);
  return result.data;
}

/** Proposes `actionId`, votes for it from every page and requests approval. Returns the approval id. */
export async function requestApprovalInPages(
  actionId: string,
  proposer: Page,
  ...voters: Page[]
): Promise<string> {
  const { hypothesisId } = await callWebMcpTool(proposer, "propose_hypothesis", {
    title: "A cause",
    evidence: "A sign",
    confidence: 0.5,
  });
  const { mitigationId } = await callWebMcpTool(proposer, "propose_mitigation", {
    hypothesisId,
    actionId,
    blastRadius: "Little",
  });
  for (const page of [proposer, ...voters])
    await callWebMcpTool(page, "vote", { targetId: mitigationId, choice: "yes" });
  return (await callWebMcpTool(proposer, "request_human_confirm", { mitigationId })).approvalId;
}

/** Focuses `control` using only the Tab key. */
export async function tabTo(page: Page, control: Locator): Promise<void> {
  const element = await control.elementHandle();
  for (let presses = 0; presses < 150; presses++) {
    const position = await element?.evaluate((target) =>
      document.activeElement?.compareDocumentPosition(target),
    );
    if (position === 0) return;
    const precedes = (position ?? 0) & 2;
    await page.keyboard.press(precedes ? "Shift+Tab" : "Tab");
  }
  assert.fail(`The Tab key does not reach ${control}`);
}

/** Fails on serious or critical axe violations, in either theme, and on horizontal overflow. */
export async function assertAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes.map((node) => node.html).join(" ")}`),
      [],
    );
  }
  await assertNoHorizontalOverflow(page);
}

export async function assertNoHorizontalOverflow(page: Page): Promise<void> {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= (page.viewportSize()?.width ?? 0), `The page is ${width} pixels wide`);
}

/** Creates a room through the API, and opens it with its creator's tokens. */
export async function createAndOpenRoom(page: Page, url: string, room: NewRoom): Promise<CreatedRoom> {
  const response = await fetch(`${url}/api/rooms`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(room),
  });
  assert.equal(response.status, 201);
  const created = (await response.json()) as CreatedRoom;
  const { roomId: id, seat } = created;
  const stored = { id, token: seat.personToken, agentToken: seat.agentToken, usedAt: Date.now() };
  await page.goto(url);
  await page.evaluate(
    (room) => localStorage.setItem(`countersign.room.${room.id}`, JSON.stringify(room)),
    stored,
  );
  await page.goto(`${url}/r/${id}`);
  await page.locator("main:not(.narrow)").waitFor();
  return created;
}

/** The scenario and seed that the hard-coded check and action ids belong to. */
export const STOREFRONT = { scenario: "storefront-outage", mode: "team", seed: 0 } as const;

/** Chromium's virtual authenticator, with a person who is present and verified. */
export async function addAuthenticator(page: Page) {
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("WebAuthn.enable");
  const { authenticatorId } = await cdp.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
      automaticPresenceSimulation: true,
    },
  });
  return { cdp, authenticatorId };
}
