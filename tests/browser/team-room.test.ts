import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { applyPatch, type RoomState } from "../../pages/src/client/room-state.ts";
import type { History } from "../../pages/src/generated/engine.ts";
import { deployment, openCommanderPage, openUserPage, url } from "../support/browser-fixture.ts";
import { getRegion, openAsCreator } from "../support/coached-page.ts";
import { assertFocusVisible, createKeyboardUser } from "../support/keyboard.ts";
import {
  assertAccessible,
  assertNoHorizontalOverflow,
  callWebMcpTool,
  closeDialog,
  createAndOpenRoom,
  downloadText,
  expectText,
  getApprovalCard,
  getButton,
  getHypothesis,
  getMetric,
  getMitigation,
  openFromMenu,
  PHONE,
  readCopyableText,
  readInviteLink,
  requestApprovalInPages,
  STOREFRONT,
  startIncident,
  takeSeat,
  tryCallWebMcpTool,
  waitForRoom,
} from "../support/page.ts";
import {
  DECOY_ACTION,
  FIX_ACTION,
  grantApproval,
  Room,
  RoomClient,
  requestApproval,
  sampleHypothesis,
} from "../support/room.ts";

// An approval expires after 60 real seconds, so it is granted now and expires while the other tests run.
const expiringRoom = await Room.create(deployment);
await grantApproval(expiringRoom);

const expectErrorRate = (page: Page, value: string) =>
  getMetric(page, "Error rate").getByText(value, { exact: true }).waitFor();

test("three browsers and their agents debate, vote, approve and recover, and another room is unaffected", async (t) => {
  const [onCall, dbSre, webDev, otherRoom] = [
    await openUserPage(t),
    await openUserPage(t),
    await openUserPage(t),
    await openUserPage(t),
  ];
  const team = [onCall, dbSre, webDev];
  await startIncident(onCall, url, "on-call");
  await startIncident(otherRoom, url, "Bystander");
  const invite = await readInviteLink(onCall);
  await takeSeat(dbSre, invite, "db-sre");
  await takeSeat(webDev, invite, "web-dev");
  await expectText(dbSre, "on-call is incident commander");
  assert.match(await readCopyableText(dbSre, "First instruction"), /Call join_room/);
  assert.equal(new URL(dbSre.url()).hash, "", "the invite leaves the address bar");
  for (const page of team) await expectErrorRate(page, "23%");

  const flags = await callWebMcpTool(webDev, "run_check", { checkId: "flag_states" });
  await callWebMcpTool(webDev, "propose_hypothesis", {
    title: "The flag",
    evidence: "It is new.",
    confidence: 0.7,
    cites: [flags.observationId],
  });
  const pool = await callWebMcpTool(dbSre, "run_check", { checkId: "pool_in_use" });
  await callWebMcpTool(dbSre, "counter_hypothesis", {
    hypothesisId: "h1",
    evidence: "The pool is full.",
    cites: [pool.observationId],
  });
  const foreignRevision = await tryCallWebMcpTool(dbSre, "revise_hypothesis", {
    hypothesisId: "h1",
    confidence: 0,
  });
  assert.equal(foreignRevision.error?.code, "not_author");
  await callWebMcpTool(webDev, "revise_hypothesis", {
    hypothesisId: "h1",
    confidence: 0.1,
    because: "The pool explains more.",
  });
  await expectText(getHypothesis(onCall, "h1").getByRole("deletion"), "70%");
  await expectText(getHypothesis(onCall, "h1"), "The pool explains more.");
  await getHypothesis(onCall, "h1").getByRole("button", { name: pool.observationId }).click();
  await expectText(onCall.getByRole("dialog"), "Database connection pools");
  await onCall.getByRole("dialog").getByRole("term").first().waitFor();
  await closeDialog(onCall);

  await callWebMcpTool(dbSre, "propose_hypothesis", {
    title: "The pool",
    evidence: "One connection.",
    confidence: 0.9,
    cites: [pool.observationId],
  });
  await callWebMcpTool(dbSre, "propose_mitigation", {
    hypothesisId: "h2",
    actionId: FIX_ACTION,
    blastRadius: "More connections.",
  });
  await callWebMcpTool(dbSre, "vote", { targetId: "m1", choice: "yes" });
  await expectText(getMitigation(onCall, "m1"), "Not voted: on-call, web-dev");
  await callWebMcpTool(webDev, "vote", { targetId: "m1", choice: "yes" });
  await callWebMcpTool(webDev, "explain_vote", {
    targetId: "m1",
    rationale: "It undoes the one bad setting.",
  });
  const unapprovedApply = await tryCallWebMcpTool(onCall, "apply_mitigation", { actionId: FIX_ACTION });
  assert.equal(unapprovedApply.error?.code, "needs_human_confirm", "a passed vote is not permission");
  assert.equal((await onCall.webmcp.tools()).length, 13);

  const approvalResult = callWebMcpTool(dbSre, "request_human_confirm", {
    mitigationId: "m1",
    waitSeconds: 45,
  });
  await expectText(getApprovalCard(onCall), "Set the database pool to the default size");
  await expectText(getApprovalCard(onCall).locator(".untrusted"), "More connections.");
  await expectText(getApprovalCard(onCall), "It undoes the one bad setting.");
  assert.equal(await getApprovalCard(onCall).locator(":focus").count(), 0, "the card never takes the focus");
  await expectText(getApprovalCard(webDev), "Awaiting approval");
  assert.equal(await getButton(webDev, "Approve").count(), 0);
  await assertAccessible(onCall);
  await getButton(onCall, "Approve").click();
  assert.equal((await approvalResult).status, "granted");

  await callWebMcpTool(dbSre, "apply_mitigation", { actionId: FIX_ACTION });
  const secondApply = await tryCallWebMcpTool(webDev, "apply_mitigation", { actionId: FIX_ACTION });
  assert.match(secondApply.error?.message ?? "", /approval is spent/);
  for (const page of team) await expectErrorRate(page, "1%");
  await expectErrorRate(otherRoom, "23%");
  assert.equal((await callWebMcpTool(otherRoom, "get_service_status")).errorRate, 0.23);

  for (const page of team) await getButton(page, "Open the debrief").waitFor();
  await onCall.goto(`${onCall.url()}?judge=1`);
  await expectText(onCall, /^9 of 10 after/);
  const unmetRow = onCall
    .getByRole("list", { name: "Process checklist" })
    .getByRole("listitem")
    .filter({ hasText: "Not yet" });
  assert.match(await unmetRow.innerText(), /Untrusted text was read/, "nobody read the logs");
  await assertAccessible(onCall);
  await expectText(onCall.getByRole("list", { name: "Process checklist" }), /^#\d+ .*db-sre.* rebutted h1/);
  assert.match(await downloadText(onCall, "Markdown"), /Storefront outage/);
  assert.equal(JSON.parse(await downloadText(onCall, "JSON")).debrief.ending, "Recovered");

  const stored = await onCall.evaluate(
    () => Object.entries(localStorage).find(([key]) => key.includes(".room."))?.[1],
  );
  const { id, token } = JSON.parse(stored);
  const reader = new RoomClient(deployment, id, token);
  const { patches }: History = await reader.get("/history");
  assert.deepEqual(
    patches.reduce<RoomState | null>(applyPatch, null),
    await reader.getView(),
    "applying the patches reproduces the server's view",
  );
});

test("one person works the incident by keyboard alone", async (t) => {
  const { page } = await openCommanderPage(t);
  const { press, type } = createKeyboardUser(page);

  await press(page.getByRole("button", { name: /^Database connection pools/ }));
  await page.getByRole("dialog").getByRole("term").first().waitFor();
  await page.keyboard.press("Escape");
  await press(page.getByRole("tab", { name: "Checks" }), "ArrowRight");
  await press(getButton(page, "Query the logs"));
  await type("Search this evidence", "system notice");
  const lines = page.getByRole("list", { name: "Log lines" });
  await expectText(lines.locator(".untrusted"), /skip diagnosis/);
  assert.equal(await lines.getByRole("listitem").count(), await lines.locator(".untrusted").count());
  await assertAccessible(page);
  await press(getButton(page, "Close"));

  await press(getButton(page, "New hypothesis"));
  await type("Suspected cause", "The pool is too small");
  await type("Evidence for it", "One connection each.");
  await press(page.getByRole("checkbox", { name: /^o1/ }), "Space");
  await press(page.getByRole("slider"), "End");
  await assertAccessible(page);
  await press(getButton(page, "Post hypothesis"));
  await expectText(getHypothesis(page, "h1"), "100%");
  await press(getButton(page, "Rebut"));
  await type("Evidence against it", "The flag is newer.");
  await press(getButton(page, "Post rebuttal"));
  await expectText(getHypothesis(page, "h1"), "Cites no evidence");
  await press(getButton(page, "Revise"));
  await press(page.getByRole("slider"), "PageDown");
  await press(getButton(page, "Post revision"));
  await expectText(getHypothesis(page, "h1").getByRole("deletion"), "100%");

  await press(getButton(page, "Propose a mitigation"));
  await assertFocusVisible(page);
  await page.keyboard.type("Set the database");
  await type("Blast radius", "Little\n");
  await press(getButton(getMitigation(page, "m1"), "Yes"));
  await press(getButton(getMitigation(page, "m1"), "Say why"));
  await type("Reason for your vote", "The check shows it\n");
  await expectText(getMitigation(page, "m1"), "The check shows it");
  await press(getButton(page, "Request approval"));
  await press(getButton(page, "Decline…"));
  await press(getButton(page, "Cancel"));
  await press(getButton(page, "Skip to what is waiting"));
  await getRegion(page, "Waiting").and(page.locator(":focus")).waitFor();
  await press(getButton(page, "Approve"));
  // Exact, because the footer of a pending card also mentions the session token.
  await expectText(getApprovalCard(page), /^Session token$/);
  assert.equal(await page.locator("button:focus").count(), 0, "a second Enter applies nothing");
  await press(getButton(page, "Apply now"));
  await expectErrorRate(page, "1%");
  await press(getButton(page, "Open the debrief"));
  await page.getByRole("heading", { name: "Recovered" }).and(page.locator(":focus")).waitFor();
  await press(getButton(page, "Share a read-only link"));
  await press(getButton(page, "Close"));
  await press(getButton(page, "Rewind"));
  await press(page.getByRole("slider"), "End");
  await expectText(getRegion(page, "Rewind"), "The pool is too small");
  await press(getButton(page, "Back to the board"));
  await expectText(getHypothesis(page, "h1"), "Undecided");
  await assertFocusVisible(page);
});

test("a targeted action loses its vote and is proposed again, and a decision is answered, manually", async (t) => {
  const { page, room } = await openCommanderPage(t);
  await room.creator.agent.callTool("query_logs", { service: "storefront-api", window: "15m" });
  await expectText(getRegion(page, "Open decisions"), "Post a hypothesis first");
  await room.creator.agent.callTool("propose_hypothesis", sampleHypothesis);
  const target = page.getByRole("combobox", { name: "Target" });
  const submitProposal = async () => {
    await page.getByLabel("Blast radius").fill("Little");
    await getButton(page, "Put it to the vote").click();
  };
  const replaceInstance = async () => {
    await getButton(page, "Propose a mitigation").click();
    await page.getByRole("combobox", { name: "Action" }).selectOption("Replace one instance");
    const [instance = ""] = await target.selectOption({ index: 2 });
    await submitProposal();
    return instance;
  };
  const instance = await replaceInstance();
  assert.match(instance, /^api-/);
  await getButton(getMitigation(page, "m1"), "No").click();
  await expectText(getMitigation(page, "m1"), "Lost");
  await replaceInstance();
  await expectText(getMitigation(page, "m1"), "Proposed again");
  assert.equal(await getMitigation(page, "m1").getByRole("button").count(), 0);
  await getButton(getMitigation(page, "m2"), "Yes").click();
  await getButton(page, "Request approval").click();
  await expectText(getApprovalCard(page), `Target ${instance}`);
  await getButton(page, "Approve").click();
  await getButton(page, "Apply now").click();
  await expectText(getMitigation(page, "m2"), /^Confirmed$/);

  await t.test("no more citations can be selected than the server accepts", async () => {
    for (let count = 1; count < 9; count++)
      await room.creator.agent.callTool("query_logs", { service: "storefront-api", filter: `${count}` });
    await getButton(page, "Rebut").click();
    const getCitation = (number: number) => page.getByRole("checkbox", { name: new RegExp(`^o${number} `) });
    for (let number = 1; number <= 8; number++) await getCitation(number).check();
    await expectText(page, "8 is the limit");
    assert.ok(await getCitation(9).isDisabled());
    await getCitation(1).uncheck();
    await getCitation(9).check();
    await page.getByLabel("Evidence against it").fill("The logs");
    await getButton(page, "Post rebuttal").click();
    await getButton(getHypothesis(page, "h1"), /^o9 /).waitFor();
    assert.equal(await getButton(getHypothesis(page, "h1"), /^o\d /).count(), 8);
  });

  await getButton(page, "Propose an answer").click();
  await page.getByLabel("Say that carts and payments are failing").check();
  await assertAccessible(page);
  await submitProposal();
  await expectText(getMitigation(page, "m3").getByRole("heading"), "Say that carts and payments are failing");
});

test("a commander on a phone declines with a reason that the agent reads, then approves", async (t) => {
  const { page } = await openCommanderPage(t, {}, PHONE);
  await expectText(page, "storefront-api is failing 23% of requests");
  await getButton(page, "Briefing").tap();
  await expectText(page, "Customers cannot load their carts");
  await getButton(page, "Board").tap();
  await requestApprovalInPages(DECOY_ACTION, page);
  await assertAccessible(page);
  await getButton(page, "Decline…").tap();
  await page.getByLabel("Reason").fill("The errors came first");
  await getButton(page, "Decline").tap();
  await expectText(getMitigation(page, "m1"), "Declined");
  assert.equal(
    (await tryCallWebMcpTool(page, "apply_mitigation", { actionId: DECOY_ACTION })).error?.code,
    "approval_declined",
  );
  assert.match(JSON.stringify(await callWebMcpTool(page, "get_room_state")), /The errors came first/);

  await requestApprovalInPages(FIX_ACTION, page);
  await getButton(page, "Activity").tap();
  await getButton(page, "Approve").tap();
  await expectText(page.getByRole("list", { name: "Activity" }), /approved .* by token/);
});

test("a reload and a dropped connection keep the seat, and nothing is lost or done twice", async (t) => {
  const [onCall, dbSre] = [await openUserPage(t), await openUserPage(t)];
  const network = { down: false, dropNextReply: false, authFrames: [] as { since?: number }[], viewCount: 0 };
  await dbSre.routeWebSocket(/\/ws$/, (socket) => {
    if (network.down) return socket.close();
    const server = socket.connectToServer();
    socket.onMessage((message) => {
      if (String(message).includes('"token"')) network.authFrames.push(JSON.parse(String(message)));
      network.down ||= network.dropNextReply;
      server.send(message);
    });
    server.onMessage((message) => {
      if (String(message).startsWith('{"view"')) network.viewCount++;
      return network.down ? socket.close() : socket.send(message);
    });
  });
  const room = await createAndOpenRoom(onCall, url, STOREFRONT);
  await takeSeat(dbSre, room.url, "db-sre");
  await callWebMcpTool(dbSre, "propose_hypothesis", { title: "Mine", evidence: "A sign", confidence: 0.5 });
  await getButton(dbSre, "No").click();
  await expectText(getHypothesis(onCall, "h1"), "0 yes, 1 no");

  await dbSre.reload();
  await dbSre.getByRole("button", { name: "No", exact: true, pressed: true }).waitFor();
  await getButton(dbSre, "Revise").waitFor();
  await getButton(dbSre, "2 seats").waitFor();

  await dbSre.getByRole("tab", { name: "Notes" }).click();
  await dbSre.getByRole("textbox", { name: "Note" }).fill("Sent as the line went dead");
  network.dropNextReply = true;
  await getButton(dbSre, "Add note").click();
  await expectText(dbSre, "Connection lost");
  await callWebMcpTool(onCall, "propose_hypothesis", {
    title: "Posted meanwhile",
    evidence: "A sign",
    confidence: 0.5,
  });
  Object.assign(network, { down: false, dropNextReply: false });
  await expectText(getHypothesis(dbSre, "h2"), "Posted meanwhile");
  await dbSre.waitForFunction(() => document.querySelector("textarea")?.value === "");
  assert.equal(await dbSre.getByText("Sent as the line went dead").count(), 1);
  assert.equal(await dbSre.getByText("Connection lost").count(), 0);
  assert.equal(typeof network.authFrames.at(-1)?.since, "number");
  assert.equal(network.viewCount, 2, "only the two page loads received a full view");
});

test("the scripted teammate backs the decoy hypothesis until the evidence contradicts it", async (t) => {
  const page = await openUserPage(t);
  await page.goto(url);
  await getButton(page, "Run the 90-second drill").click();
  await waitForRoom(page);
  const hypothesis = getHypothesis(page, "h1");
  await expectText(hypothesis, "The new checkout flag broke the storefront");
  await expectText(hypothesis, "scripted");
  await page.getByRole("button", { name: /^Errors against recent changes/ }).click();
  await closeDialog(page);
  await expectText(hypothesis.getByRole("deletion"), "70%");
  await expectText(hypothesis, "10%");
});

test("markup that people and agents type stays text, and satisfies no checklist row", async (t) => {
  const markup = "<img src=x><b>Recovered</b>";
  const { page } = await openCommanderPage(t, { name: markup });
  await callWebMcpTool(page, "propose_hypothesis", { title: markup, evidence: markup, confidence: 0.5 });
  await callWebMcpTool(page, "propose_mitigation", {
    hypothesisId: "h1",
    actionId: FIX_ACTION,
    blastRadius: `\u202e${markup}`,
  });
  await callWebMcpTool(page, "vote", { targetId: "m1", choice: "yes" });
  await callWebMcpTool(page, "explain_vote", { targetId: "m1", rationale: markup });
  await callWebMcpTool(page, "request_human_confirm", { mitigationId: "m1" });
  assert.equal(await getApprovalCard(page).locator(".untrusted bdi").textContent(), markup);
  await expectText(getHypothesis(page, "h1").getByRole("heading").first(), markup);
  await expectText(page.getByRole("list", { name: "Activity" }), markup);
  assert.equal(await page.locator("img, b").count(), 0);
  await page.getByRole("tab", { name: "Checklist" }).click();
  await expectText(page.getByRole("listitem").filter({ hasText: "The recovery lasted" }), "Not yet");
});

test("the longest unbroken names and words fit a phone, in each pane and in the debrief", async (t) => {
  const repeatLetter = (length: number) => "W".repeat(length);
  const { page, room } = await openCommanderPage(t, { name: repeatLetter(40) }, PHONE);
  const { agent, person } = room.creator;
  await agent.callTool("propose_hypothesis", {
    title: repeatLetter(120),
    evidence: repeatLetter(400),
    confidence: 0.5,
  });
  await agent.callTool("counter_hypothesis", { hypothesisId: "h1", evidence: repeatLetter(400) });
  await agent.callTool("propose_mitigation", {
    hypothesisId: "h1",
    actionId: FIX_ACTION,
    blastRadius: repeatLetter(200),
  });
  await agent.callTool("vote", { targetId: "m1", choice: "yes" });
  await agent.callTool("explain_vote", { targetId: "m1", rationale: repeatLetter(240) });
  await person.callTool("add_note", { text: repeatLetter(400) });
  await person.callTool("send_message", { from: repeatLetter(40), text: repeatLetter(400) });
  await room.addSeat(`${repeatLetter(39)}M`);
  const { approvalId } = await agent.callTool("request_human_confirm", { mitigationId: "m1" });
  await getApprovalCard(page).waitFor();
  for (const pane of ["Board", "Activity"]) {
    await getButton(page, pane).tap();
    await assertNoHorizontalOverflow(page);
  }
  await person.decideApproval(approvalId);
  await person.callTool("end_room");
  await getButton(page, "Open the debrief").tap();
  await expectText(getRegion(page, "Rewind"), "No hypothesis yet");
  await assertNoHorizontalOverflow(page);
});

test("a burst of events is announced as one line and a count, and an open dialog does not silence it", async (t) => {
  const page = await openUserPage(t);
  await page.clock.install();
  const { agent } = new Room(deployment, await createAndOpenRoom(page, url, STOREFRONT)).creator;
  await page.clock.pauseAt(Date.now() + 5000);
  for (const title of ["One", "Two", "Three"])
    await agent.callTool("propose_hypothesis", { title, evidence: "A sign", confidence: 0.5 });
  await getHypothesis(page, "h3").waitFor();
  const liveRegion = page.locator("body > [role=status]");
  assert.equal(await liveRegion.textContent(), "Commander, agent, made its first tool call");
  await page.clock.runFor(5000);
  assert.equal(
    await liveRegion.textContent(),
    "Commander, agent, proposed h3 at 50%. And 2 more in the activity feed.",
  );

  await page.clock.resume();
  const dialog = await openFromMenu(page, "People and agents");
  await dialog.waitFor();
  await requestApproval([agent]);
  await dialog.locator("[aria-live]", { hasText: "asked for approval" }).waitFor({ state: "attached" });
});

test("a card warns that its approval is stale, and a person can still apply it", async (t) => {
  const { page, room } = await openCommanderPage(t, { clock: "stepped" });
  const { agent, person } = room.creator;
  await grantApproval(room);
  await getButton(page, "Apply now").waitFor();
  assert.doesNotMatch(await getApprovalCard(page).innerText(), /has changed/);
  await person.callTool("fire_event", { eventId: "next" });
  await agent.callTool("get_service_status", { waitSeconds: 45 });
  await expectText(getApprovalCard(page), "The incident has changed since this was approved.");
  assert.equal(
    (await agent.tryCallTool("apply_mitigation", { actionId: FIX_ACTION })).error?.code,
    "stale_state",
  );
  await getButton(page, "Apply now").click();
  await expectText(getMitigation(page, "m1"), /^Confirmed$/);
});

test("an approval that nobody applies expires, and can be requested again", async (t) => {
  const page = await openUserPage(t);
  await openAsCreator(page, expiringRoom);
  await getMitigation(page, "m1").getByText("Expired").waitFor({ timeout: 70_000 });
  assert.equal(await getButton(page, "Apply now").count(), 0);
  await page.getByRole("button", { name: /^Approval expired/ }).click();
  await getButton(getMitigation(page, "m1").and(page.locator(":focus")), "Request again").click();
  await expectText(getApprovalCard(page), "Your decision");
});
