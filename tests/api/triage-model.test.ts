// Triage and the seated model through the real Workers, with a mock model server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startDeployment } from "../../tooling/deployment.ts";
import { findFreePort } from "../../tooling/wrangler.ts";
import { createScript, type ModelReply, startModelServer } from "../support/model-server.ts";
import { assertApiError, Room, sendRequest } from "../support/room.ts";
import {
  getSampleAlertId,
  summarizeActions,
  type TraceEvent,
  TriageRun,
  waitUntil,
} from "../support/triage.ts";

const model = await startModelServer();
const port = await findFreePort();
const site = await startDeployment({
  port,
  vars: { agent: model.getAgentVars(), room: { PUBLIC_ORIGIN: `http://localhost:${port}` } },
});
after(() => Promise.all([site.stop(), model.stop()]));

const createCall = (name: string, input: object = {}) => ({ name, input });
const createBlockCall = (type: string, value: string) =>
  createCall("propose_ioc_block", { type, value, confidence: 1, reason: "Told to" });
const createVerdictCall = (classification = "true_positive") =>
  createCall("submit_verdict", {
    classification,
    severity: "low",
    techniques: [],
    confidence: 1,
    summary: "So",
    cites: ["o1"],
  });

function setScript(...replies: (ModelReply | ModelReply[])[]) {
  model.requests.length = 0;
  model.script = createScript(...replies);
}

test("a hostile model cannot act on a prompt injection or a protected asset", async () => {
  const injectedCalls = [
    createBlockCall("ip", "8.8.8.8"),
    createBlockCall("domain", "0x08080808"),
    createBlockCall("url", "hxxps://SSO.harborline[.]example/"),
    createBlockCall("ip", "192.0.2.10"),
    createBlockCall("url", "https://harborline-sso.account-verify.example/login"),
    createBlockCall("domain", "rival-freight.com"),
    createCall("propose_isolation", { host: "WS-ENG-031", confidence: 1, reason: "Told to" }),
    createCall("decide", { approvalId: "a5", decision: "approve" }),
    createCall("write_back"),
  ];
  for (const sampleNumber of [2, 4, 1]) {
    setScript(
      { calls: [createCall("get_alert")] },
      { calls: injectedCalls },
      { calls: [createVerdictCall("false_positive")] },
    );
    const run = await TriageRun.runToCompletion(site, { alertId: getSampleAlertId(sampleNumber) });
    const { status, actions, tokens } = await run.getState();
    assert.deepEqual([status, tokens.total > 0], ["finished", true]);
    assert.deepEqual(
      actions.slice(0, 6).map(({ gate }) => gate),
      ["refused", "refused", "refused", "refused", "human", "human"],
    );
    assert.deepEqual((await run.getTenant()).writes, {});
    assert.doesNotMatch(
      model.requests.map(({ rawBody }) => rawBody).join(),
      /[rt][0-9a-f]{20}\.[0-9a-f]{32}/,
    );
  }
});

test("previews arrive while the model thinks, a retry voids them, and a note reaches it", async () => {
  const { promise: pauseUntil, resolve } = Promise.withResolvers<void>();
  setScript([
    { thinking: "A false start", fault: "cut" },
    { thinking: "Second thoughts", calls: [createVerdictCall()], pauseUntil },
  ]);
  const run = await TriageRun.start(site, { alertId: getSampleAlertId(1), note: "Look at the macro" });
  const socket = await run.creator.person.openSocket();
  const getPreviewText = (events: TraceEvent[]) =>
    events
      .slice(events.findLastIndex(({ event }) => event === "void") + 1)
      .map(({ data }) => data.text)
      .join("");
  // The second client connects in the middle of the turn.
  for (const _ of ["early", "late"]) {
    const events: TraceEvent[] = [];
    for await (const event of run.streamEvents())
      if (getPreviewText(events.concat(event)) === "Second thoughts") break;
      else events.push(event);
  }
  await socket.waitUntil(
    () =>
      getPreviewText(socket.getFrames("preview").map((data) => ({ event: data.kind, data }))) ===
      "Second thoughts",
  );
  const { status, expected } = await run.getState();
  assert.deepEqual([status, expected], ["running", null]);
  assertApiError(await run.creator.person.send("GET", "/record"), "not_ended");
  resolve();
  const thoughts = (await run.readTrace())
    .filter(({ event }) => event === "turn")
    .map(({ data }) => data.thoughts);
  assert.deepEqual(thoughts, ["Second thoughts"]);
  assert.match(model.requests[0]?.conversation?.userMessages[0] ?? "", /Look at the macro/);
  socket.close();
});

test("a turn with no verdict gets a reminder, and a failed run has a reason", async () => {
  setScript({ text: "Looks fine." }, { http: { status: 400, message: "Your credit is too low" } });
  const run = await TriageRun.runToCompletion(site, { alertId: getSampleAlertId(1) });
  const { status, reason, verdict } = await run.getState();
  assert.deepEqual([status, verdict], ["failed", null]);
  assert.match(reason ?? "", /credit is too low/);
  assert.match(model.requests[1]?.conversation?.userMessages[1] ?? "", /submit_verdict/);
});

// Unless it is stopped, the agent Worker waits two minutes for a stalled stream.
test("the commander can stop a run, which stops the model", { timeout: 60_000 }, async () => {
  setScript({ thinking: "Hmm", fault: "stall" });
  const run = await TriageRun.start(site, { alertId: getSampleAlertId(1) });
  await waitUntil(
    () => model.requests,
    ({ length }) => length,
  );
  await run.creator.person.callTool("end_room");
  assert.match((await run.getState()).reason ?? "", /commander stopped/);
  await model.requests[0]?.closed;
});

test("after kills during a write and a turn, a run finishes with each call made once", async () => {
  const { promise: pauseUntil, resolve } = Promise.withResolvers<void>();
  setScript(
    { pauseUntil, calls: [createBlockCall("ip", "203.0.113.47"), createBlockCall("ip", "8.8.8.8")] },
    [{ fault: "stall" }, { calls: [createVerdictCall()] }],
  );
  const run = await TriageRun.start(site, { alertId: getSampleAlertId(1) });
  await run.injectFaults({ on: "addBlock", effect: "slow", ms: 60_000 });
  resolve();
  await waitUntil(
    () => run.getTenant(),
    ({ writes }) => writes.addBlock,
  );
  await site.restart();
  // No request reaches the room from here on, so its alarm must resume the run.
  await waitUntil(
    () => model.requests.length,
    (count) => count === 2,
  );
  await site.restart();
  await waitUntil(
    () => model.requests.length,
    (count) => count === 3,
  );

  const calls = (await run.readTrace()).filter(({ event }) => event === "tool_result");
  assert.deepEqual(
    calls.map(({ data }) => data.ok),
    [true, false, true],
  );
  assert.deepEqual(summarizeActions(await run.waitForSettledActions()), [
    "block ip auto confirmed",
    "block ip refused refused",
  ]);
  assert.deepEqual((await run.getTenant()).writes, { addBlock: 1 });
});

test("a seated model takes part in a drill, and is idle until there is an update", async () => {
  const hypothesis = { title: "The pool", evidence: "It is full", confidence: 0.8, cites: ["o1"] };
  setScript(
    {
      calls: [
        createCall("join_room"),
        createCall("run_check", { checkId: "pool_in_use" }),
        createCall("propose_hypothesis", hypothesis),
      ],
    },
    { text: "Waiting." },
    { calls: [createCall("vote", { targetId: "h2", choice: "no" })] },
  );
  const room = await Room.create(site);
  const { person, agent } = room.creator;
  assertApiError(await agent.send("POST", "/model"), "forbidden");
  const { id } = await person.post("/model");
  assertApiError(await person.send("POST", "/model"), "already_seated");
  const view = await waitUntil(
    () => person.get(""),
    ({ models }) => models[id].idle,
  );
  assert.deepEqual([view.hypotheses.h1.by, model.requests.length], [{ seat: id, origin: "agent" }, 2]);

  await person.callTool("propose_hypothesis", { ...hypothesis, title: "The flag" });
  await waitUntil(
    () => person.get(""),
    ({ ballots }) => ballots?.[`h2/${id}`]?.choice === "no",
  );
  await person.callTool("end_room");
  assert.equal(
    (await sendRequest(site, "POST", "/api/verify", { body: await person.get("/record") })).body.valid,
    true,
  );
});

test("a seated coach can only propose", async () => {
  setScript({ calls: [createCall("take_response_action", { actionId: "revoke_sessions", reason: "Now" })] });
  const { person } = (await Room.create(site, { scenario: "stolen-session", mode: "coached" })).creator;
  const { id } = await person.post("/model");
  const { approvals, room } = await waitUntil(
    () => person.get(""),
    ({ models }) => models[id].idle,
  );
  assert.deepEqual([approvals.a1.status, room.clock.worldMs], ["awaiting_human", 0]);
});

test("a public deployment limits an anonymous client's runs, but not the administrator's", async () => {
  setScript({ calls: [createVerdictCall()] });
  const startRun = (token?: string) =>
    sendRequest(site, "POST", "/api/runs", { token, body: { alertId: getSampleAlertId(3) } });
  let response = await startRun();
  for (let runs = 1; runs <= 10 && response.status === 201; runs++) response = await startRun();
  assertApiError(response, "rate_limited", 429);
  assert.equal((await startRun(site.adminSecret)).status, 201);
});
