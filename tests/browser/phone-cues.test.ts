// On a phone, whatever arrives off screen has a cue on screen.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { deployment, openCommanderPage, openUserPage, url } from "../support/browser-fixture.ts";
import { getRegion, openConsole, STOLEN_SESSION } from "../support/coached-page.ts";
import { getButton, getHypothesis, PHONE } from "../support/page.ts";
import { grantApproval, Room, sampleHypothesis } from "../support/room.ts";
import { waitUntil } from "../support/triage.ts";
import { startTriage, THEFT_ALERT, waitForFinished } from "../support/triage-page.ts";

const SHORT_PHONE = { ...PHONE, viewport: { width: 390, height: 600 } };

const isOnScreen = (element: Locator) =>
  element.evaluate((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
const scrollToBottom = (page: Page) => page.evaluate(() => scrollTo(0, document.body.scrollHeight));

async function assertCueLeadsTo(cue: Locator, target: Locator): Promise<void> {
  await target.waitFor();
  assert.equal(await isOnScreen(target), false, `${target} starts off screen`);
  assert.ok(await isOnScreen(cue), `${cue} is on screen`);
  await cue.tap();
  await waitUntil(() => isOnScreen(target), Boolean);
}

test("a team room has cues for an approved action, a stakeholder's question and a lost connection", async (t) => {
  const { page, room } = await openCommanderPage(
    t,
    {},
    { ...SHORT_PHONE, expectedErrors: /WebSocket|ERR_INTERNET/ },
  );
  const { agent, person } = room.creator;
  for (let count = 0; count < 4; count++) await agent.callTool("propose_hypothesis", sampleHypothesis);
  await getHypothesis(page, "h4").waitFor();
  await scrollToBottom(page);
  await person.callTool("send_message", { from: "Legal", text: "Is any data lost?" });
  await assertCueLeadsTo(getButton(page, "Question"), page.getByLabel("Your answer"));

  await scrollToBottom(page);
  await grantApproval(room);
  await assertCueLeadsTo(getButton(page, "Apply"), getButton(page, "Apply now"));

  await scrollToBottom(page);
  await page.context().setOffline(true);
  assert.ok(await isOnScreen(page.getByText("Connection lost")));
});

test("a coached case has cues for the coach's message and a stakeholder's question", async (t) => {
  const [page, room] = await Promise.all([
    openUserPage(t, SHORT_PHONE),
    Room.create(deployment, STOLEN_SESSION),
  ]);
  await openConsole(page, room);
  await scrollToBottom(page);
  await page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
  );
  await room.creator.agent.callTool("present_guidance", { message: "Read the mail first." });
  const cue = getButton(page, "New message from the coach");
  await assertCueLeadsTo(cue, getRegion(page, "Coach").getByText("Read the mail first."));
  await cue.waitFor({ state: "detached" });

  await scrollToBottom(page);
  await room.creator.person.callTool("send_message", { from: "Legal", text: "Is any data lost?" });
  await assertCueLeadsTo(getButton(page, "1 waiting"), page.getByLabel("Your answer"));
});

test("a triage run has a cue for requests that await approval", async (t) => {
  const page = await openUserPage(t, SHORT_PHONE);
  await startTriage(page, url, THEFT_ALERT);
  await waitForFinished(page);
  await scrollToBottom(page);
  await assertCueLeadsTo(
    getButton(page, "2 waiting"),
    page.getByRole("heading", { name: "2 requests are waiting" }),
  );
});
