import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import type { Debrief } from "../../pages/src/generated/engine.ts";
import { deployment, openUserPage } from "../support/browser-fixture.ts";
import {
  expectEnding,
  getRegion,
  openAsCreator,
  performAction,
  STOLEN_SESSION,
} from "../support/coached-page.ts";
import {
  assertAccessible,
  closeDialog,
  downloadText,
  expectText,
  getButton,
  PHONE,
  readCopyableText,
} from "../support/page.ts";
import {
  approveCoachedAction,
  FIX_ACTION,
  Room,
  requestApproval,
  stolenSessionSolution,
} from "../support/room.ts";

const MARKUP = '<img src=x onerror="document.title=1"> **bold** [link](https://example.com)';

/** Reads the key evidence, but resets the password before revoking the sessions. */
async function playInWrongOrder(): Promise<Room> {
  const room = await Room.create(deployment, STOLEN_SESSION);
  await room.creator.person.callTool("set_scene", { scene: "console" });
  for (const artifactId of ["phishing_mail", "auth_timeline", "session_inventory"]) {
    await room.creator.agent.callTool("inspect_artifact", { artifactId });
  }
  for (const action of ["reset_credentials", "revoke_sessions", "close_case"])
    await approveCoachedAction(room, action);
  return room;
}

async function playBestSolution(room: Room): Promise<Room> {
  for (const artifactId of stolenSessionSolution.evidence)
    await room.creator.agent.callTool("inspect_artifact", { artifactId });
  for (const [action, target] of stolenSessionSolution.actions)
    await approveCoachedAction(room, action, target);
  return room;
}

const uploadRecord = (scope: Page | Locator, text: string) =>
  scope
    .locator("input[type=file]")
    .setInputFiles({ name: "record.json", mimeType: "application/json", buffer: Buffer.from(text) });

test("every score item links to its event, on a timeline of what happened and when it was known", async (t) => {
  const [page, room] = await Promise.all([openUserPage(t), playInWrongOrder()]);
  const { awards, lesson, cause } = await room.creator.person.get<Debrief>("/debrief");
  await openAsCreator(page, room);
  await expectEnding(page, "Still inside");
  await expectText(getRegion(page, "The lesson"), lesson);
  await expectText(getRegion(page, "The lesson"), cause);
  await expectText(getRegion(page, "The lesson"), "Endpoint report for LT-0412.");
  await expectText(getRegion(page, "The attack, replayed"), "Reset an account's password");

  const timeline = getRegion(page, "Timeline");
  const getRow = (text: string) => timeline.getByRole("listitem").filter({ hasText: text });
  await expectText(getRow("replayed fin-ledger4's session cookie"), /19 min later/);
  await expectText(getRow("buy-vendor5 followed the same link"), "Never detected");
  await page.setViewportSize({ width: 1280, height: 800 });
  const heading = await timeline.getByText("Occurred", { exact: true }).evaluate((cell) => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    return { lineCount: text.getClientRects().length, fits: cell.scrollWidth <= cell.clientWidth };
  });
  assert.deepEqual(heading, { lineCount: 1, fits: true });
  await getButton(timeline, /^Agents/).click();
  await getRow("Never detected").first().waitFor({ state: "detached" });
  const [rowCount, agentRowCount] = await Promise.all([
    timeline.locator("li").count(),
    timeline.locator("li .actor-label.agent").count(),
  ]);
  assert.ok(rowCount > 0 && rowCount === agentRowCount);

  const links = getRegion(page, "The score").getByRole("button");
  assert.equal(await links.count(), awards.length);
  for (const link of await links.all()) {
    const [points, event] = [
      await link.locator(".badge").innerText(),
      /event \d+/.exec(await link.innerText()),
    ];
    await link.click();
    const focusedRow = timeline.locator("li:focus");
    await getButton(focusedRow, `See the room at ${event}`).waitFor();
    await expectText(focusedRow, points);
  }
  await assertAccessible(page);
});

test("the scrubber shows the room as it was, and a retry starts from there", async (t) => {
  const [page, room] = await Promise.all([openUserPage(t), playInWrongOrder()]);
  await openAsCreator(page, room);
  const rewind = getRegion(page, "Rewind");
  await expectText(rewind, "0 of 9 read");
  await rewind.getByRole("slider").press("End");
  await expectText(getRegion(rewind, "Known facts"), "set by the intruder");
  assert.ok(await getButton(rewind, "Try again from here").isDisabled());

  await getButton(page, "Rewind to just before").click();
  await expectText(getRegion(rewind, "Known facts"), "unchanged");
  await expectText(getRegion(rewind, "Open evidence"), "Valid for 13 more days");
  await getButton(rewind, "Next event").click();
  await expectText(getRegion(rewind, "Proposals"), "Reset an account's password");
  assert.equal(await getButton(rewind, "Approve").count(), 0);
  await getButton(rewind, "Try again from here").click();
  await page.waitForURL(({ pathname }) => !pathname.includes(room.id));

  await expectText(page, /3 of \d+ read/);
  assert.equal(await getRegion(page, "Proposals").count(), 0, "no request is copied to the fork");
  await expectText(await performAction(page, "Revoke an account's sessions"), "active → cut off");
  await performAction(page, "Close the case");
  await expectEnding(page, "A door left open");
  await expectText(page, /Retry from event \d+/);
  await expectText(getRegion(page, "Timeline"), "This retry starts here");
  await getButton(getRegion(page, "Compare with another run"), /^Stolen session/).click();
  await page.getByRole("row", { name: "Ending A door left open Still inside" }).waitFor();
});

test("notes stay text on the page, in print, in each export and behind a read-only link", async (t) => {
  const [page, guest, room] = await Promise.all([
    openUserPage(t),
    openUserPage(t, PHONE),
    playInWrongOrder(),
  ]);
  await openAsCreator(page, room);
  await getButton(page, "Share a read-only link").click();
  await guest.goto(await readCopyableText(page, "Read-only link"));
  await closeDialog(page);
  await expectEnding(guest, "Still inside");
  assert.equal(new URL(guest.url()).hash, "");

  await page.getByLabel("What should be done next?").fill(MARKUP);
  await getButton(page, "Add follow-up").click();
  for (const reader of [page, guest]) {
    await expectText(getRegion(reader, "Follow-ups"), MARKUP);
    assert.equal(await reader.locator("main :is(img, a[href*=example])").count(), 0);
  }
  assert.equal(await getButton(guest, /Add note|Try again from here|Share a|Play it again/).count(), 0);

  const markdown = await downloadText(page, "Markdown");
  assert.match(markdown, /Still inside[\s\S]*bold/);
  assert.doesNotMatch(markdown, /(?<!\\)<img|\*\*bold|(?<!\\)\[link/);
  assert.ok(JSON.stringify(JSON.parse(await downloadText(page, "JSON"))).includes(JSON.stringify(MARKUP)));

  await page.evaluate("document.documentElement.dataset.theme = 'dark'");
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expectText(getRegion(page, "Follow-ups"), MARKUP);
  await expectText(getRegion(page, "The lesson"), "Unmanaged device, Firefox on Linux");
  assert.equal(
    await page.locator("body").evaluate((body) => getComputedStyle(body).color),
    "rgb(21, 26, 34)",
  );
  assert.equal(await page.locator(".room-header, input, .button").filter({ visible: true }).count(), 0);
});

test("a downloaded record verifies and opens as a debrief, and a changed one does not", async (t) => {
  const [page, room] = await Promise.all([
    openUserPage(t),
    Room.create(deployment, STOLEN_SESSION).then(playBestSolution),
  ]);
  await openAsCreator(page, room);
  const [score, record] = [await expectEnding(page, "Contained"), await downloadText(page, "Signed record")];
  const report = JSON.parse(await downloadText(page, "JSON"));
  await getButton(page, "Play it again").click();
  await getButton(page, "Play without an agent").waitFor();
  await page.goto(`${deployment.url}/verify`);

  const changed = JSON.parse(record);
  changed.events.splice(4, 1);
  await uploadRecord(page, JSON.stringify(changed));
  await expectText(page, "This record is not valid");
  await expectText(page, "First failure: event 4.");
  assert.equal(await getButton(page, "Open the debrief").count(), 0);
  await assertAccessible(page);

  await uploadRecord(page, record);
  for (const text of [
    "This record is valid",
    "exactly as in the library",
    `${score} of 100, recomputed`,
    "Chosen, so",
    "Session token",
  ]) {
    await expectText(page, text);
  }
  await assertAccessible(page);
  await getButton(page, "Open the debrief").click();
  assert.equal(await expectEnding(page, "Contained"), score);
  const saved = JSON.parse(await downloadText(page, "JSON"));
  assert.deepEqual([saved.debrief, saved.run.feed], [report.debrief, report.run.feed]);
  await getRegion(page, "Rewind").getByRole("slider").press("End");
  await expectText(getRegion(page, "Known facts"), "cut off");

  const compare = getRegion(page, "Compare with another run");
  await uploadRecord(compare, JSON.stringify(changed));
  await compare.getByRole("alert").waitFor();
  await uploadRecord(compare, (await (await playInWrongOrder()).creator.person.send("GET", "/record")).text);
  await page.getByRole("row", { name: `Score ${score} Ahead 0` }).waitFor();
  await assertAccessible(page);
});

test("a team's debrief shows each seat and the board as it was, and runs again for another team", async (t) => {
  const [page, otherTeam, room] = await Promise.all([
    openUserPage(t),
    openUserPage(t),
    Room.create(deployment, { name: "on-call", clock: "stepped" }),
  ]);
  const teammate = await room.addSeat("<b>web-dev</b>");
  await teammate.person.callTool("run_check", { checkId: "pool_in_use" });
  const approvalId = await requestApproval([room.creator.agent, teammate.agent]);
  await room.creator.person.decideApproval(approvalId);
  await room.creator.agent.callTool("apply_mitigation", { actionId: FIX_ACTION });
  await openAsCreator(page, room);
  await expectText(page, "Best ending");
  const getSeatRow = (name: string) =>
    getRegion(page, "Contributions").getByRole("listitem").filter({ hasText: name });
  await expectText(getSeatRow("on-call"), "1 hypothesis · 1 proposal · 1 vote · 1 approval");
  await expectText(getSeatRow("<b>web-dev</b>"), "1 observation · 1 vote");
  await expectText(getRegion(page, "Approvals"), "Session token");
  await expectText(getRegion(page, "Rewind"), "No hypothesis yet");
  await getButton(
    getRegion(page, "Timeline").getByRole("listitem").filter({ hasText: "proposed h1" }),
    /^See the room/,
  ).click();
  await expectText(getRegion(page, "Hypotheses"), "The pool is starved");
  await getButton(page, "Rewind").and(page.locator("[aria-current=true]")).waitFor();
  await assertAccessible(page);

  await getButton(page, "Run it for another team").click();
  await otherTeam.goto(await readCopyableText(page, "Invite for the other team"));
  await getButton(otherTeam, "Take a seat").waitFor();
  await page.getByRole("link", { name: "Go to the new room" }).click();
  await page.waitForURL(({ pathname }) => !pathname.includes(room.id));
  await getButton(page, "New hypothesis").waitFor();
});
