import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import {
  approveAndApply,
  approveCoachedAction,
  assertApiError,
  assertRoomUnchanged,
  expectOk,
  FIX_ACTION,
  Room,
  stolenSessionSolution,
} from "../support/room.ts";

const site = await getSharedDeployment();
const createCase = (options = {}) => Room.create(site, { scenario: "stolen-session", ...options });

async function getFact({ creator }: Room, label: string) {
  return (await creator.person.getView()).situation?.facts.find((fact) => fact.label === label)?.value;
}

async function inspectAllEvidence({ creator }: Room) {
  for (const artifactId of stolenSessionSolution.evidence)
    await creator.agent.callTool("inspect_artifact", { artifactId });
}

describe("the coached case", { concurrency: true }, () => {
  test("the correct order reaches the best ending, and the reverse lets the intruder back in", async () => {
    async function playInOrder(first: string, second: string) {
      const room = await createCase();
      await inspectAllEvidence(room);
      for (const actionId of [first, second]) await approveCoachedAction(room, actionId);
      for (const action of stolenSessionSolution.actions.slice(2))
        await approveCoachedAction(room, ...action);
      const debrief = await room.creator.person.get("/debrief");
      return {
        ...debrief,
        world: [await getFact(room, "Intruder's access"), await getFact(room, "Password")],
      };
    }
    const [right, wrong] = await Promise.all([
      playInOrder("revoke_sessions", "reset_credentials"),
      playInOrder("reset_credentials", "revoke_sessions"),
    ]);
    assert.deepEqual([right.endingId, right.world], ["contained", ["cut off", "reset"]]);
    assert.deepEqual([wrong.endingId, wrong.world], ["still_inside", ["active", "set by the intruder"]]);
    assert.ok(right.score > wrong.score + 40, `${right.score} and ${wrong.score}`);
    assert.equal(right.firstWrongTurn, null);
    assert.match(wrong.firstWrongTurn.title, /Reset/);
  });

  test("an agent only proposes, and the log credits the person who approved and the agent who advised", async () => {
    const room = await createCase();
    const { person, agent, id } = room.creator;
    const proposals = [
      await agent.callTool("take_response_action", { actionId: "revoke_sessions" }),
      await agent.callTool("submit_decision", { decisionId: "handle_mail", optionId: "delete" }),
      await agent.callTool("present_guidance", {
        message: "Isolate it",
        proposes: { actionId: "isolate_endpoint" },
      }),
    ];
    for (const { status, approvalId } of proposals) {
      assert.equal(status, "awaiting_human");
      assertApiError(await agent.decideApproval(approvalId), "forbidden", 403);
    }
    assert.equal((await person.getView()).room.stateVersion, 0);
    assert.equal(await getFact(room, "Intruder's access"), "active");

    const { changed } = expectOk(await person.decideApproval("a1")).data;
    assert.ok(changed.includes("Intruder's access: active -> cut off"), `${changed}`);
    const { by, decidedBy, status } = (await person.getView()).approvals.a1 ?? {};
    assert.deepEqual(
      [by, decidedBy, status],
      [{ seat: id, origin: "agent" }, { seat: id, origin: "human" }, "confirmed"],
    );
    assertApiError(await person.decideApproval("a1"), "approval_closed", 409);
  });

  test("a decline and its reason reach the waiting agent and the log", async () => {
    const { person, agent } = (await createCase()).creator;
    const { approvalId } = await agent.callTool("take_response_action", { actionId: "wipe_endpoint" });
    const reason = "That would destroy evidence";
    const [{ approvals }] = await Promise.all([
      agent.callTool("get_incident", { waitSeconds: 45 }),
      person.decideApproval(approvalId, "reject", reason),
    ]);
    assert.deepEqual([approvals[0].status, approvals[0].reason], ["declined", { untrusted: reason }]);
    await person.callTool("end_room");
    assert.ok((await person.send("GET", "/record")).text.includes(reason));
  });

  test("a retried containment acts once, and an agent cannot use up the player's idempotency key", async () => {
    const room = await createCase();
    const { person, agent } = room.creator;
    const idempotencyKey = "ui:action:1";
    await agent.callTool("take_response_action", { actionId: "wipe_endpoint", idempotencyKey });
    const clickAction = () =>
      person.tryCallTool("take_response_action", { actionId: "revoke_sessions", idempotencyKey });
    const [first, second] = await Promise.all([clickAction(), clickAction()]);
    assert.deepEqual(
      [first.data?.actionId, first.data?.applied, first.stateVersion],
      ["revoke_sessions", true, 1],
    );
    assert.deepEqual(second, first);
    await assertRoomUnchanged(person, async () => assert.deepEqual(await clickAction(), first));
    assert.equal((await person.getView()).room.clock.worldMs, 30_000);
  });

  test("a stale call is rejected with a recovery that works, and a read is never stale", async () => {
    const room = await createCase();
    const { agent } = room.creator;
    await approveCoachedAction(room, "revoke_sessions");
    const reset = { actionId: "reset_credentials" };
    const stale = await agent.tryCallTool("take_response_action", { ...reset, stateVersion: 0 });
    assert.match(assertApiError(stale, "stale_state").recovery, /stateVersion/);
    await agent.callTool("inspect_artifact", { artifactId: "dlp_alert", stateVersion: 0 });
    const retried = await agent.callTool("take_response_action", {
      ...reset,
      stateVersion: stale.stateVersion,
    });
    assert.equal(retried.status, "awaiting_human");
  });

  test("deleted mail is unavailable, and evidence and targets must be discovered first", async () => {
    const { person, agent } = (await createCase()).creator;
    await person.callTool("submit_decision", { decisionId: "handle_mail", optionId: "delete" });
    const { rows, gone } = await agent.callTool("inspect_artifact", { artifactId: "phishing_mail" });
    assert.ok(gone && !rows);
    assertApiError(
      await agent.tryCallTool("inspect_artifact", { artifactId: "second_endpoint" }),
      "not_found",
    );
    const undiscoveredTarget = { actionId: "isolate_endpoint", target: "LT-0958" };
    assertApiError(await agent.tryCallTool("take_response_action", undiscoveredTarget), "unknown_target");
  });

  test("the exfiltration progresses while the agent waits", async () => {
    const room = await createCase();
    await room.creator.person.callTool("set_scene", { scene: "console" });
    for (let waited = 0; waited < 800; waited += 45)
      await room.creator.agent.callTool("get_incident", { waitSeconds: 45 });
    assert.equal(await getFact(room, "Contracts folder"), "more than half taken");
  });

  test("guidance and hints change neither world nor score", async () => {
    const [uncoached, coached] = await Promise.all([createCase(), createCase()]);
    const { person, agent } = coached.creator;
    const before = await person.getView();
    await agent.callTool("present_guidance", {
      message: "Önce postayı oku",
      language: "tr",
      tone: "teaching",
    });
    const hints = [];
    for (let count = 0; count < 4; count++)
      hints.push(await agent.callTool("request_hint", { topic: "evidence" }));
    assert.deepEqual(
      hints.map(({ step }) => step),
      [1, 2, 3, 3],
    );
    assert.equal(new Set(hints.map(({ hint }) => hint)).size, 3);
    const after = await person.getView();
    assert.deepEqual([after.room, after.situation], [before.room, before.situation]);
    assert.equal(after.guidance.g1?.language, "tr");
    const endAndGetScores = async ({ creator }: Room) => {
      await creator.person.callTool("end_room");
      return (await creator.person.get("/debrief")).categories;
    };
    assert.deepEqual(await endAndGetScores(coached), await endAndGetScores(uncoached));
  });

  test("every page of get_incident fits the size limit, and names the player's screen", async () => {
    const room = await createCase();
    const { person, agent } = room.creator;
    assert.match((await agent.callTool("get_incident")).next, /console is not open/);
    await person.callTool("set_scene", { scene: "console" });
    await inspectAllEvidence(room);
    for (const data of await agent.fetchAllPages("get_incident")) {
      assert.equal(data.page, "console");
      assert.ok(JSON.stringify({ ok: true, stateVersion: 0, data }).length <= 1500);
    }
  });

  test("a closed case accepts no more actions, and reading it earns no points", async () => {
    const room = await createCase();
    const { person, agent } = room.creator;
    await approveCoachedAction(room, "close_case");
    const debrief = await person.get("/debrief");
    await assertRoomUnchanged(person, async () => {
      await agent.callTool("inspect_artifact", { artifactId: "phishing_mail" });
      assertApiError(
        await person.tryCallTool("take_response_action", { actionId: "revoke_sessions" }),
        "room_ended",
      );
    });
    assert.deepEqual(await person.get("/debrief"), debrief);
  });

  test("the stolen session also plays as a team", async () => {
    const room = await createCase({ mode: "team", clock: "stepped" });
    for (const checkId of stolenSessionSolution.evidence)
      await room.creator.agent.callTool("run_check", { checkId });
    await approveAndApply(room, "handle_mail:quarantine");
    for (const action of stolenSessionSolution.actions) await approveAndApply(room, ...action);
    assert.equal((await room.creator.person.get("/debrief")).endingId, "contained");
  });

  test("the storefront outage also plays coached", async () => {
    const room = await Room.create(site, { mode: "coached" });
    const { person, agent } = room.creator;
    assert.ok(
      (await agent.callTool("run_diagnostic", { diagnosticId: "logs:storefront-api" })).lines.length > 0,
    );
    await approveCoachedAction(room, FIX_ACTION);
    assert.equal((await person.get("/debrief")).endingId, "recovered");
  });
});
