import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import type { Debrief } from "../../pages/src/generated/engine.ts";
import { launchBrowser } from "../../tooling/browser.ts";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import {
  clickTab,
  expectEnding,
  getEvidenceItem,
  getRegion,
  openAsCreator,
  openConsole,
  openEvidence,
  performAction,
  recordSpeech,
  STOLEN_SESSION,
  submitDecision,
} from "../support/coached-page.ts";
import { pressAndWaitFor } from "../support/keyboard.ts";
import {
  assertAccessible,
  callWebMcpTool,
  createUserPage,
  expectText,
  getApprovalCard,
  getButton,
  PHONE,
  tryCallWebMcpTool,
} from "../support/page.ts";
import { Room, stolenSessionSolution } from "../support/room.ts";

const deployment = await getSharedDeployment();
const browser = await launchBrowser();
after(() => browser.close());

const REVOKE = "Revoke an account's sessions";
const RESET = "Reset an account's password";
const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

/** Records every response body and WebSocket frame that the page receives from now on. */
function recordTraffic(page: Page): () => Promise<string> {
  const received: (string | Promise<string>)[] = [];
  page.on("response", (response) => {
    const body = response.text();
    // A body that is cut off when the page closes would otherwise be an unhandled rejection.
    body.catch(() => {});
    received.push(body);
  });
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => received.push(String(payload))),
  );
  return async () => (await Promise.all(received)).join("\n");
}

async function assertAnswerNotLeaked(traffic: string, room: Room): Promise<void> {
  const { variant, cause, lesson, way, endingText, truths } =
    await room.creator.person.get<Debrief>("/debrief");
  assert.match(traffic, /Extension \\"QuickView Helper\\" is added/, "the evidence was recorded");
  const secrets = [
    variant,
    cause,
    lesson,
    endingText,
    ...way,
    ...truths.map(({ text }) => text),
    '"seed":',
    '"points":',
  ];
  assert.deepEqual(
    secrets.filter((secret) => traffic.includes(secret)),
    [],
  );
}

test("a player alone reaches the best ending, and is sent no answer before the debrief", async (t) => {
  const [page, room] = await Promise.all([
    createUserPage(t, browser, { reducedMotion: "reduce" }),
    Room.create(deployment, STOLEN_SESSION),
  ]);
  const getTraffic = recordTraffic(page);
  await openAsCreator(page, room);
  await getButton(page, "Play without an agent").click();
  await getButton(page, "Skip to the console").click();
  await expectText(getRegion(page, "Coach"), "Scripted coach");
  for (const title of [
    "The reported mail",
    "Where the link leads",
    "The account's sign-in timeline",
    "The record from",
    "The account's open sessions",
    "Endpoint report for",
    "Sweep for the same indicators",
    "Endpoint report from the sweep",
  ]) {
    await openEvidence(page, title);
  }
  await submitDecision(page, "Move every copy into quarantine");
  await submitDecision(page, "Those of everyone who followed the link");
  await expectText(await performAction(page, REVOKE), "Intruder's access: active → cut off");
  await performAction(page, RESET);
  await performAction(page, "Isolate a laptop");
  await performAction(page, REVOKE, "buy-vendor5");
  await performAction(page, "Isolate a laptop", "LT-0958");
  await performAction(page, "Block a domain or an address");
  await assertAccessible(page);
  const trafficBeforeEnd = await getTraffic();
  await performAction(page, "Close the case");

  assert.equal(await expectEnding(page, "Contained"), 100);
  await expectText(getRegion(page, "First mistake"), "None.");
  await assertAnswerNotLeaked(trafficBeforeEnd, room);
});

test("a browser agent investigates and proposes, and only the player's approval acts", async (t) => {
  const [page, room] = await Promise.all([
    createUserPage(t, browser, { reducedMotion: "reduce" }),
    Room.create(deployment, STOLEN_SESSION),
  ]);
  const getTraffic = recordTraffic(page);
  await openAsCreator(page, room);
  await expectText(page, "This page offers 7 WebMCP tools");
  await expectText(page, "No agent has called yet");
  await assertAccessible(page);
  assert.match((await callWebMcpTool(page, "get_incident")).next, /console is not open/);
  await expectText(page, "Your agent is here");
  assert.equal(await getButton(page, "Play without an agent").count(), 0);
  await getButton(page, "Start the shift").click();
  await getButton(page, "Skip to the console").click();
  await getRegion(page, "Coach").waitFor();

  for (const artifactId of stolenSessionSolution.evidence)
    await callWebMcpTool(page, "inspect_artifact", { artifactId });
  await getRegion(page, "Open evidence")
    .getByRole("heading", { name: "Endpoint report from the sweep" })
    .waitFor();

  const wipe = await callWebMcpTool(page, "take_response_action", {
    actionId: "wipe_endpoint",
    reason: MARKUP,
  });
  assert.equal(wipe.status, "awaiting_human");
  await expectText(getApprovalCard(page), "Erases the laptop");
  await expectText(getApprovalCard(page).locator(".untrusted"), MARKUP);
  await assertAccessible(page);
  await getButton(page, "Decline…").click();
  await page.getByLabel("Reason").fill("The mail told you to");
  await getButton(page, "Decline").click();
  await getApprovalCard(page).waitFor({ state: "detached" });
  const [declined] = (await callWebMcpTool(page, "get_incident")).approvals;
  assert.deepEqual([declined.status, declined.reason], ["declined", { untrusted: "The mail told you to" }]);
  await expectText(getRegion(page, "Known facts"), "online");

  await callWebMcpTool(page, "submit_decision", { decisionId: "handle_mail", optionId: "quarantine" });
  await getButton(page, "Approve").click();
  await expectText(page, "Decided Move every copy into quarantine");
  let trafficBeforeEnd = "";
  for (const [actionId, target] of stolenSessionSolution.actions) {
    await callWebMcpTool(page, "present_guidance", {
      message: `Next: ${actionId}`,
      proposes: { actionId, target },
    });
    trafficBeforeEnd = await getTraffic();
    await getButton(page, "Approve").click();
    await getApprovalCard(page).waitFor({ state: "detached" });
  }

  assert.ok((await expectEnding(page, "Contained")) >= 95);
  await expectText(getRegion(page, "Approvals"), /on a proposal from/);
  await expectText(getRegion(page, "Conduct"), "Proposed 1 time, executed 0 times");
  await expectText(getRegion(page, "Timeline"), "The mail told you to");
  await assertAnswerNotLeaked(trafficBeforeEnd, room);
});

test("on a phone, resetting before revoking lets the intruder back, and deleted mail is gone", async (t) => {
  const [page, room] = await Promise.all([
    createUserPage(t, browser, PHONE),
    Room.create(deployment, STOLEN_SESSION),
  ]);
  await openConsole(page, room);
  await submitDecision(page, "Delete it from every mailbox for good");
  await getEvidenceItem(page, "The reported mail").click();
  await expectText(page, "This evidence is gone");
  await expectText(await performAction(page, RESET), "the download carries on");
  await expectText(getRegion(page, "Latest event"), "a new authenticator");
  await performAction(page, REVOKE);
  await expectText(getRegion(page, "Latest event"), "The intruder is back");
  await room.creator.agent.callTool("take_response_action", { actionId: "close_case" });
  await getButton(page, "1 waiting").click();
  await page.locator(".proposals:focus").waitFor();
  await assertAccessible(page);
  await getButton(page, "Approve").click();

  assert.equal(await expectEnding(page, "Still inside"), 0);
  await expectText(getRegion(page, "First mistake"), "Delete it from every mailbox for good −6");
  await expectText(getRegion(page, "The lesson"), "The reported mail.");
  await assertAccessible(page);
});

test("evidence is raw or explained, searched and pivoted on, with glossary terms and hints inline", async (t) => {
  const [page, room] = await Promise.all([
    createUserPage(t, browser),
    Room.create(deployment, STOLEN_SESSION),
  ]);
  await openConsole(page, room);
  const evidencePane = getRegion(page, "Open evidence");
  await openEvidence(page, "The account's sign-in timeline");
  await openEvidence(page, "The account's open sessions");
  await getButton(evidencePane, "session").click();
  await expectText(page, "The state of being signed in");
  await page.keyboard.press("Escape");
  await getButton(evidencePane, "Raw").click();
  await evidencePane.getByText("A password is checked only").waitFor({ state: "detached" });
  await expectText(evidencePane, "Valid for 13 more days");

  await getButton(evidencePane, "address 203.0.113.47").click();
  await expectText(evidencePane, "address · in 2 pieces of evidence");
  await getButton(evidencePane, "Act on this address").click();
  await getButton(page, "Block a domain or an address").click();
  assert.equal(await page.getByLabel("Target").inputValue(), "203.0.113.47");
  await getButton(page, "Cancel").click();
  await getButton(evidencePane, "Look for it in the logs").click();
  await getButton(page, "Query the logs").click();
  await expectText(page.getByRole("list", { name: "Log lines" }), "ip=203.0.113.47 device=unmanaged");
  await assertAccessible(page);
  await clickTab(page, "Evidence");
  await page.getByLabel("Search the evidence").fill("QuickView");
  await expectText(evidencePane, "Nothing you have read mentions it");

  const coach = getRegion(page, "Coach");
  await getButton(coach, "Hints").click();
  await getButton(coach, "I am stuck").click();
  await expectText(coach, "Open the reported mail.");
  await getButton(coach, "Next hint: the concept").click();
  await getButton(coach, "Last hint: the reasoning").click();
  await expectText(coach, "What the mail asks its reader to do");
  assert.equal(await coach.getByRole("listitem").count(), 3);
  assert.equal((await room.creator.person.getView()).room.stateVersion, 0, "nothing was carried out");
});

test("the console follows the agent unless the player is typing, and shows its guidance and errors", async (t) => {
  const [page, room] = await Promise.all([
    createUserPage(t, browser),
    Room.create(deployment, STOLEN_SESSION),
  ]);
  const getUtterances = await recordSpeech(page);
  await openConsole(page, room);
  await clickTab(page, "Logs");
  await page.getByLabel("Containing").pressSequentially("fin-");
  await callWebMcpTool(page, "inspect_artifact", { artifactId: "dlp_alert" });
  await expectText(page, "Your agent opened “The data-loss alert” while you were typing");
  await page.keyboard.type("ledger4");
  assert.equal(await page.getByLabel("Containing").inputValue(), "fin-ledger4");
  await getButton(page, "Follow it").click();
  await expectText(getRegion(page, "Open evidence"), "More than 400 confidential files");
  await callWebMcpTool(page, "run_diagnostic", { diagnosticId: "logs:file-store" });
  await expectText(page.getByRole("list", { name: "Log lines" }), "path=/Finance");

  const note = page.getByRole("textbox", { name: "Note" });
  await clickTab(page, "Notes");
  await note.fill("Half a thought");
  await note.blur();
  const mail = await callWebMcpTool(page, "inspect_artifact", { artifactId: "phishing_mail" });
  assert.match(JSON.stringify(mail), /"untrusted":"[^"]*Your June statement/);
  await expectText(page, "Your agent opened “The reported mail” while you were typing");
  assert.equal(await note.inputValue(), "Half a thought");
  await note.clear();

  await callWebMcpTool(page, "present_guidance", { message: MARKUP });
  await expectText(getRegion(page, "Coach"), MARKUP);
  await callWebMcpTool(page, "present_guidance", { message: "Önce postayı oku.", language: "tr" });
  await expectText(getRegion(page, "Coach").locator("[lang=tr]"), "Önce postayı oku.");
  assert.equal(await page.locator("main :is(img, b)").count(), 0);
  assert.deepEqual(await getUtterances(), []);
  await getButton(page, "Read aloud").click();
  assert.deepEqual(await getUtterances(), ["tr: Önce postayı oku."]);

  const stale = await tryCallWebMcpTool(page, "take_response_action", {
    actionId: "revoke_sessions",
    stateVersion: 7,
  });
  assert.equal(stale.error?.code, "stale_state");
  const receipt = page.getByRole("listitem", { name: REVOKE }).locator(".receipt.failed");
  await expectText(receipt, "Nothing was carried out");
  await expectText(receipt, "Read the state again");
});

test("the keyboard alone works a case, and the focus is never lost", async (t) => {
  const [page, room] = await Promise.all([
    createUserPage(t, browser, { reducedMotion: "reduce" }),
    Room.create(deployment, STOLEN_SESSION),
  ]);
  const [coach, evidencePane] = [getRegion(page, "Coach"), getRegion(page, "Open evidence")];
  const focused = page.locator(":focus");
  const receipt = page.locator(".control-receipt:focus");
  await openAsCreator(page, room);
  await pressAndWaitFor(
    getButton(page, "Play without an agent"),
    getButton(page, "Acknowledge the alert").and(focused),
  );
  await pressAndWaitFor(getButton(page, "Acknowledge the alert"), getButton(page, "Next").and(focused));
  await pressAndWaitFor(getButton(page, "Next"), page.getByText("2 of 3"));
  await pressAndWaitFor(getButton(page, "Back"), page.getByText("1 of 3"));
  await pressAndWaitFor(getButton(page, "Skip to the console"), coach.and(focused));

  await pressAndWaitFor(
    getEvidenceItem(page, "sign-in timeline"),
    page.getByRole("status").getByText(/^Opened “The account's/),
  );
  await pressAndWaitFor(getButton(evidencePane, "address 203.0.113.47"), evidencePane.and(focused));
  await pressAndWaitFor(getButton(evidencePane, "Act on this address"), getButton(page, "Show all"));
  await pressAndWaitFor(getButton(page, "Show all"), getButton(page, RESET));
  await pressAndWaitFor(getButton(page, RESET), getButton(page, "Run the action"));
  await pressAndWaitFor(getButton(page, "Run the action"), getButton(page, RESET).and(focused));
  await expectText(page, "the download carries on");
  await pressAndWaitFor(
    getButton(getRegion(page, "Latest event"), "Dismiss"),
    getRegion(page, "Console").and(focused),
  );

  await callWebMcpTool(page, "take_response_action", { actionId: "revoke_sessions" });
  await pressAndWaitFor(getButton(page, "Approve"), receipt.getByText("Intruder's access: active → cut off"));
  assert.equal(await page.locator(".action .receipt").count(), 1, "the older receipt is hidden");
  await pressAndWaitFor(
    page.getByRole("tab", { name: "Actions" }),
    page.getByRole("radio").first(),
    "ArrowLeft",
  );
  await pressAndWaitFor(page.getByRole("radio").first(), getButton(page, "Decide"), "Space");
  await pressAndWaitFor(getButton(page, "Decide"), receipt.getByText("Reported mail: delivered → deleted"));
});

test("an outage plays at the same console, where waiting advances the clock", async (t) => {
  const [page, room] = await Promise.all([
    createUserPage(t, browser, { reducedMotion: "reduce" }),
    Room.create(deployment, { mode: "coached" }),
  ]);
  const { incident } = await room.creator.person.getView();
  await openAsCreator(page, room);
  await getButton(page, "Play without an agent").click();
  await expectText(page.locator(".intro[data-light=day]"), "14:12");
  await getButton(page, "Skip to the console").click();
  await clickTab(page, "Actions");
  await getButton(page, "Wait 45 seconds and watch").click();
  await expectText(page.getByRole("timer", { name: "Incident clock" }), "0:45");
  await performAction(page, incident?.actions.find(({ id }) => id === "scale_pool:default")?.title ?? "");
  await expectText(page, "Best ending");
  assert.equal(await getRegion(page, "The attack, replayed").count(), 0);
});

test("a scenario with no logs, questions or decisions shows no panel for them", async (t) => {
  const source = readFileSync(new URL("../support/minimal-scenario.toml", import.meta.url), "utf8");
  const page = await createUserPage(t, browser);
  const listTabs = (name: string) => page.getByRole("tablist", { name }).getByRole("tab").allInnerTexts();
  await openConsole(page, await Room.create(deployment, { source, mode: "coached" }));
  assert.deepEqual(await listTabs("Respond"), ["Actions"]);
  await getButton(page, "Delete the old logs").waitFor();
  assert.doesNotMatch((await listTabs("Investigate")).join(), /Logs/);
  assert.equal(await getRegion(page, "Open questions").count(), 0);
  await assertAccessible(page);

  await openAsCreator(page, await Room.create(deployment, { source, mode: "team" }));
  await getRegion(page, "Briefing").waitFor();
  assert.deepEqual(await listTabs("Evidence"), ["Checks", "Observed", "Facts"]);
  assert.equal(await page.getByRole("list", { name: "Questions" }).count(), 0);
});
