import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import {
  approveAndApply,
  assertApiError,
  assertRoomUnchanged,
  DECOY_ACTION,
  expectOk,
  FIX_ACTION,
  grantApproval,
  type Json,
  proposeMitigation,
  Room,
  requestApproval,
  sampleHypothesis,
  sendRequest,
} from "../support/room.ts";

const site = await getSharedDeployment();
const idempotentArgs = { ...sampleHypothesis, idempotencyKey: "one" };
const countAppliedActions = async ({ creator }: Room) =>
  (await creator.person.getView()).situation?.marks.filter(({ action }) => action).length;

describe("idempotency", { concurrency: true }, () => {
  test("a retry returns the cached result, and different input with the same key is rejected", async () => {
    const { person, agent } = (await Room.create(site)).creator;
    const first = await agent.tryCallTool("propose_hypothesis", idempotentArgs);
    await agent.callTool("revise_hypothesis", { hypothesisId: "h1", confidence: 0.1 });
    await assertRoomUnchanged(person, async () => {
      assert.deepEqual(await agent.tryCallTool("propose_hypothesis", idempotentArgs), first);
      assertApiError(
        await agent.tryCallTool("propose_hypothesis", { ...idempotentArgs, title: "Other" }),
        "idempotency_key_reused",
      );
      const vote = { targetId: "h1", choice: "yes", idempotencyKey: "one" };
      assertApiError(await agent.tryCallTool("vote", vote), "idempotency_key_reused");
    });
  });

  // A room executes its first retry before it detects the duplicate, so each case gets a new room.
  const withdrawal = { hypothesisId: "h1", withdraw: true, idempotencyKey: "one" };
  const applyArgs = { actionId: DECOY_ACTION, idempotencyKey: "one" };
  for (const [kind, name, first, second, code] of [
    ["that would be accepted", "propose_hypothesis", idempotentArgs, idempotentArgs],
    [
      "with other input",
      "propose_hypothesis",
      idempotentArgs,
      { ...idempotentArgs, title: "Other" },
      "idempotency_key_reused",
    ],
    ["that the rules would refuse", "revise_hypothesis", withdrawal, withdrawal],
    ["that the gate would refuse", "apply_mitigation", applyArgs, applyArgs],
  ] as const) {
    test(`a first retry ${kind} changes neither the room nor its record`, async () => {
      const room = await Room.create(site, { clock: "stepped" });
      const { person, agent } = room.creator;
      await grantApproval(room, DECOY_ACTION);
      const result = await agent.tryCallTool(name, first);
      assert.equal(result.ok, true);
      await assertRoomUnchanged(person, async () => {
        const retried = await agent.tryCallTool(name, second);
        if (code) assertApiError(retried, code);
        else assert.deepEqual(retried, result);
      });
      await person.callTool("end_room");
      const { body } = await sendRequest(site, "POST", "/api/verify", { body: await person.get("/record") });
      assert.equal(body.valid, true, body.reason);
    });
  }

  test("a key is scoped to its token", async () => {
    const room = await Room.create(site);
    const ids = [];
    for (const client of [room.creator.agent, room.creator.person, (await room.addSeat("Guest")).agent])
      ids.push((await client.callTool("propose_hypothesis", idempotentArgs)).hypothesisId);
    assert.deepEqual(ids, ["h1", "h2", "h3"]);
  });

  test("concurrent retries act once, and all get the same result", async () => {
    const room = await Room.create(site);
    const { agent } = room.creator;
    const callConcurrently = async (name: string, args: object) => {
      const results = await Promise.all(Array.from({ length: 6 }, () => agent.callTool(name, args)));
      for (const result of results) assert.deepEqual(result, results[0]);
      return results[0];
    };
    assert.equal((await callConcurrently("propose_hypothesis", idempotentArgs)).hypothesisId, "h1");
    await grantApproval(room);
    assert.equal(
      (await callConcurrently("apply_mitigation", { actionId: FIX_ACTION, idempotencyKey: "two" })).applied,
      true,
    );
    assert.equal(await countAppliedActions(room), 1);
  });

  test("of concurrent applies for one approval, one succeeds", async () => {
    const room = await Room.create(site);
    await grantApproval(room);
    const clients = [room.creator.agent, room.creator.person, (await room.addSeat("Guest")).agent];
    const results = await Promise.all(
      clients.map((client) => client.tryCallTool("apply_mitigation", { actionId: FIX_ACTION })),
    );
    assert.equal(results.filter(({ ok }) => ok).length, 1, JSON.stringify(results));
    assert.equal(await countAppliedActions(room), 1);
  });

  test("a rejected call does not use up its key", async () => {
    const { person, agent } = (await Room.create(site)).creator;
    const approvalId = await requestApproval([agent]);
    const applyArgs = { actionId: FIX_ACTION, idempotencyKey: "one" };
    assertApiError(await agent.tryCallTool("apply_mitigation", applyArgs), "needs_human_confirm");
    expectOk(await person.decideApproval(approvalId));
    assert.equal((await agent.callTool("apply_mitigation", applyArgs)).applied, true);
  });
});

describe("stateVersion", { concurrency: true }, () => {
  test("board activity and reads never make a call stale", async () => {
    const room = await Room.create(site);
    await grantApproval(room);
    const { agent } = await room.addSeat("Guest");
    await agent.callTool("run_check", { checkId: "deploy_diff" });
    await proposeMitigation(agent, DECOY_ACTION);
    const result = await room.creator.agent.tryCallTool("apply_mitigation", {
      actionId: FIX_ACTION,
      stateVersion: 0,
    });
    assert.deepEqual([result.data?.applied, result.stateVersion], [true, 1]);
  });

  test("an apply and an approval are stale once another action has run, and the recovery works", async () => {
    const room = await Room.create(site);
    const { person, agent } = room.creator;
    await grantApproval(room);
    const pendingApprovalId = await requestApproval([agent], "stop_job:orders-backfill");
    await approveAndApply(room, DECOY_ACTION);
    assertApiError(await person.decideApproval(pendingApprovalId), "stale_state", 409);
    const stale = await agent.tryCallTool("apply_mitigation", { actionId: FIX_ACTION });
    assert.match(assertApiError(stale, "stale_state").recovery, /stateVersion/);
    assert.equal(await countAppliedActions(room), 1);
    const { stateVersion } = stale;
    expectOk(
      await person.send("POST", `/approvals/${pendingApprovalId}`, { decision: "approve", stateVersion }),
    );
    assert.equal(
      (await agent.callTool("apply_mitigation", { actionId: FIX_ACTION, stateVersion })).applied,
      true,
    );
  });
});

describe("waitSeconds", { concurrency: true }, () => {
  test("a request waits for its decision through unrelated updates", async (t) => {
    const { person, agent } = (await Room.create(site)).creator;
    const socket = await person.openSocket();
    t.after(() => socket.close());
    await agent.callTool("vote", { targetId: await proposeMitigation(agent), choice: "yes" });
    const pendingRequest = agent.callTool("request_human_confirm", { mitigationId: "m1", waitSeconds: 45 });
    await socket.waitUntil(() => socket.view.approvals.a1);
    await person.callTool("propose_hypothesis", sampleHypothesis);
    expectOk(await person.decideApproval("a1", "reject", "Not yet"));
    const { status, reason } = await pendingRequest;
    assert.deepEqual([status, reason], ["declined", { untrusted: "Not yet" }]);
  });

  test("a wait with no update lasts its full time, and returns the current state", async () => {
    const { agent } = (await Room.create(site)).creator;
    await requestApproval([agent]);
    const startedAt = Date.now();
    const { approvals } = await agent.callTool("get_room_state", { waitSeconds: "1" });
    assert.ok(Date.now() - startedAt >= 950);
    assert.equal(approvals[0].status, "awaiting_human");
  });

  test("a waiting agent receives a decision", async () => {
    const { person, agent } = (await Room.create(site)).creator;
    const approvalId = await requestApproval([agent]);
    const [{ approvals }] = await Promise.all([
      agent.callTool("get_room_state", { waitSeconds: 45 }),
      person.decideApproval(approvalId),
    ]);
    assert.equal(approvals[0].status, "granted");
    assert.ok(approvals[0].expiresInSeconds > 30, "it came back with most of the approval's minute left");
  });

  test("on a stepped clock, waiting advances the simulation", async () => {
    const { person, agent } = (await Room.create(site, { clock: "stepped" })).creator;
    await agent.callTool("get_room_state");
    await agent.callTool("get_service_status", { waitSeconds: 45 });
    assert.equal((await person.getView()).room.clock.worldMs, 45_000);
  });
});

describe("the result budget", { concurrency: true }, () => {
  async function fetchPagesWithinBudget(room: Room, name: string, args: object = {}): Promise<Json[]> {
    const pages = [];
    let cursor: string | undefined;
    do {
      const { text, body } = await room.creator.agent.send("POST", `/tools/${name}`, { ...args, cursor });
      assert.ok(body.ok && text.length <= 1500, `${text.length} characters: ${text}`);
      assert.equal("cut" in body.data, "cursor" in body.data);
      pages.push(body.data);
      cursor = body.data.cursor;
    } while (cursor);
    return pages;
  }

  test("pagination returns every log line, once", async () => {
    const room = await Room.create(site);
    const pages = await fetchPagesWithinBudget(room, "query_logs", { window: "15m" });
    const paged = pages
      .flatMap(({ lines }) => lines ?? [])
      .map((line) => (line.untrusted ?? line).replace(/^\S+ \S+ | \[x\d+ since \S+\]$/g, ""));
    const { content } = await room.creator.person.get(`/observations/${pages[0].observationId}`);
    assert.ok(content.lines.length > 200);
    assert.deepEqual(paged.sort(), content.lines.map(({ text }: Json) => text).sort());
    assert.equal(Object.keys((await room.creator.person.getView()).observations).length, 1);
  });

  test("pagination returns all the text of a full board", async () => {
    const room = await Room.create(site);
    const { agent } = room.creator;
    const texts = Array.from({ length: 20 }, (_, n) => `claim ${n} `.padEnd(400, "é"));
    for (const evidence of texts)
      await agent.callTool("propose_hypothesis", { ...sampleHypothesis, title: '"'.repeat(120), evidence });
    assertApiError(await agent.tryCallTool("propose_hypothesis", sampleHypothesis), "board_full");
    const board = JSON.stringify(await fetchPagesWithinBudget(room, "get_room_state"));
    for (const text of texts) assert.ok(board.includes(text));
    await agent.callTool("revise_hypothesis", { hypothesisId: "h1", withdraw: true });
    await agent.callTool("propose_hypothesis", sampleHypothesis);
  });
});
