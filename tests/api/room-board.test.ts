import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import {
  assertApiError,
  DECOY_ACTION,
  expectOk,
  FIX_ACTION,
  grantApproval,
  INJECTED_ACTION,
  proposeMitigation,
  Room,
  type RoomClient,
  requestApproval,
  sampleHypothesis,
} from "../support/room.ts";

const site = await getSharedDeployment();
const castVote = (voter: RoomClient, choice: string, targetId = "m1") =>
  voter.callTool("vote", { targetId, choice });

async function createThreeSeatRoom() {
  const room = await Room.create(site);
  const seats = [room.creator, await room.addSeat("Second"), await room.addSeat("Third")] as const;
  await proposeMitigation(room.creator.agent);
  return [room, ...seats] as const;
}

describe("the board", { concurrency: true }, () => {
  test("a room seats 50, each vote's patch is at most 400 bytes, and the 51st can spectate", async (t) => {
    const room = await Room.create(site);
    const guests = await Promise.all(Array.from({ length: 49 }, (_, n) => room.addSeat(`Responder ${n}`)));
    const seats = [room.creator, ...guests];
    assert.equal(new Set(seats.map(({ id }) => id)).size, 50);
    assertApiError(
      await room.withToken("").send("POST", "/seats", { invite: room.invite }),
      "room_full",
      409,
    );
    assertApiError(await room.creator.person.send("POST", "/agents"), "room_full", 409);

    const socket = await (await room.addSpectator()).openSocket();
    t.after(() => socket.close());
    await proposeMitigation(room.creator.agent);
    const passes = [];
    for (const seat of seats) passes.push((await castVote(seat.person, "yes")).passed);
    assert.equal(passes.indexOf(true), 25, "26 votes of 50 pass it");
    await socket.waitUntil(() => socket.view.tallies.m1?.yes === 50);
    const sizes = socket.frames
      .filter((frame) => frame.includes('"ballots"'))
      .map((frame) => Buffer.byteLength(frame));
    assert.equal(sizes.length, 50);
    assert.ok(Math.max(...sizes) <= 400, `${sizes}`);

    await room.creator.person.callTool("remove_seat", { seatId: guests[0]?.id });
    await room.addSeat("Late");
  });

  test("a seat has one vote, however many sockets it opens, and its person's choice wins", async (t) => {
    const [, first] = await createThreeSeatRoom();
    const sockets = await Promise.all([first.person.openSocket(), first.person.openSocket()]);
    t.after(() => sockets.map((socket) => socket.close()));
    await castVote(first.agent, "no");
    for (const socket of sockets) await socket.tryCallTool("vote", { targetId: "m1", choice: "yes" });
    assertApiError(await first.agent.tryCallTool("vote", { targetId: "m1", choice: "no" }), "person_voted");
    const { tallies, ballots } = await first.person.getView();
    assert.deepEqual(tallies.m1, { yes: 1, no: 0, abstain: 0, needed: 2, result: "open" });
    assert.deepEqual(ballots, { [`m1/${first.id}`]: { choice: "yes", origin: "human" } });
  });

  test("an abstention does not count as yes, and the board lists the missing votes", async () => {
    const [, first, second, third] = await createThreeSeatRoom();
    await castVote(first.agent, "yes");
    assert.equal((await castVote(second.agent, "abstain")).passed, false);
    assert.match(
      (await first.agent.callTool("get_room_state")).mitigations[0].votes,
      RegExp(`missing ${third.id}$`),
    );
    await castVote(third.agent, "no");
    assert.deepEqual((await first.person.getView()).tallies.m1, {
      yes: 1,
      no: 1,
      abstain: 1,
      needed: 2,
      result: "lost",
    });
    assertApiError(
      await first.agent.tryCallTool("request_human_confirm", { mitigationId: "m1" }),
      "not_passed",
    );
  });

  test("neither removing nor adding seats changes a result", async () => {
    const [room, first, second, third] = await createThreeSeatRoom();
    await castVote(second.agent, "yes");
    await castVote(third.agent, "yes");
    await third.person.callTool("remove_seat", { seatId: third.id });
    for (const name of ["Fourth", "Fifth", "Sixth"]) await room.addSeat(name);
    assert.equal((await first.person.getView()).tallies.m1?.result, "passed");
    assert.equal(
      (await first.agent.callTool("request_human_confirm", { mitigationId: "m1" })).status,
      "awaiting_human",
    );
  });

  test("a removed seat cannot block the fix permanently", async () => {
    const room = await Room.create(site);
    const { person, agent } = room.creator;
    const guest = await room.addSeat("Guest");
    await castVote(guest.agent, "no", await proposeMitigation(guest.agent));
    await person.callTool("remove_seat", { seatId: guest.id });
    if ((await castVote(agent, "yes")).passed) return;
    // If the lost result is final, the same action must be open to a new vote.
    assert.equal((await castVote(agent, "yes", await proposeMitigation(agent))).passed, true);
  });

  test("a removed seat cannot fill the board permanently", async () => {
    const room = await Room.create(site);
    const guest = await room.addSeat("Guest");
    await Promise.all(
      Array.from({ length: 20 }, () => guest.agent.callTool("propose_hypothesis", sampleHypothesis)),
    );
    await room.creator.person.callTool("remove_seat", { seatId: guest.id });
    await room.creator.agent.callTool("propose_hypothesis", sampleHypothesis);
  });

  test("an agent's rationale is not attributed to its person", async () => {
    const [, first] = await createThreeSeatRoom();
    await castVote(first.agent, "yes");
    await first.agent.callTool("explain_vote", { targetId: "m1", rationale: "The agent's words" });
    await castVote(first.person, "yes");
    const ballot = (await first.person.getView()).ballots[`m1/${first.id}`];
    assert.notDeepEqual(ballot, { choice: "yes", origin: "human", rationale: "The agent's words" });
  });

  test("a withdrawn yes vote stops an approved action", async () => {
    const room = await Room.create(site);
    await grantApproval(room);
    await castVote(room.creator.person, "no");
    assertApiError(
      await room.creator.agent.tryCallTool("apply_mitigation", { actionId: FIX_ACTION }),
      "not_passed",
    );
  });

  test("an approval is for one action only, and can be revoked", async () => {
    const room = await Room.create(site);
    const { person, agent } = room.creator;
    const approvalId = await grantApproval(room);
    await requestApproval([agent], INJECTED_ACTION);
    assertApiError(
      await agent.tryCallTool("apply_mitigation", { actionId: INJECTED_ACTION }),
      "needs_human_confirm",
    );
    assertApiError(await agent.tryCallTool("apply_mitigation", { actionId: DECOY_ACTION }), "not_passed");
    expectOk(await person.decideApproval(approvalId, "reject"));
    assertApiError(
      await agent.tryCallTool("apply_mitigation", { actionId: FIX_ACTION }),
      "approval_declined",
    );
    assert.equal((await agent.tryCallTool("get_service_status")).stateVersion, 0);
  });

  test("an approval is for one target only", async () => {
    const room = await Room.create(site);
    const { agent } = room.creator;
    const actionId = "replace_instance";
    await agent.callTool("run_check", { checkId: "instance_health" });
    await grantApproval(room, actionId, "api-2hx7");
    await requestApproval([agent], actionId, "api-9kfw");
    assertApiError(
      await agent.tryCallTool("apply_mitigation", { actionId, target: "api-9kfw" }),
      "needs_human_confirm",
    );
    assert.equal((await agent.callTool("apply_mitigation", { actionId })).target, "api-2hx7");
  });

  test("only the author revises or withdraws, and the initial confidence is kept", async () => {
    const [, first, second, third] = await createThreeSeatRoom();
    const approvalId = await requestApproval([second.agent, third.agent], DECOY_ACTION);
    const revision = { hypothesisId: "h2", confidence: 0.2, because: "The timeline clears it" };
    assertApiError(await first.person.tryCallTool("revise_hypothesis", revision), "not_author");
    await second.agent.callTool("revise_hypothesis", { ...revision, confidence: 0.5 });
    await second.person.callTool("revise_hypothesis", revision);
    const { confidence, openedAt, because } = (await first.person.getView()).hypotheses.h2 ?? {};
    assert.deepEqual([confidence, openedAt, because], [0.2, sampleHypothesis.confidence, revision.because]);
    await second.agent.callTool("revise_hypothesis", { hypothesisId: "h2", withdraw: true });
    assertApiError(await first.person.decideApproval(approvalId), "approval_closed");
  });

  test("a hypothesis without a citation is flagged, and other seats' text is marked untrusted", async () => {
    const [, first, second] = await createThreeSeatRoom();
    const { observationId } = await first.agent.callTool("run_check", { checkId: "pool_in_use" });
    assert.equal((await first.agent.callTool("propose_hypothesis", sampleHypothesis)).uncited, true);
    assert.equal(
      (await first.agent.callTool("propose_hypothesis", { ...sampleHypothesis, cites: [observationId] }))
        .uncited,
      undefined,
    );
    const board = JSON.stringify(await second.agent.fetchAllPages("get_room_state"));
    for (const text of [sampleHypothesis.title, sampleHypothesis.evidence, "Third"]) {
      assert.ok(board.includes(`{"untrusted":"${text}"}`), text);
      assert.ok(!board.replaceAll(`{"untrusted":"${text}"}`, "").includes(text), text);
    }
  });

  test("no user text satisfies a rubric row", async () => {
    const { person } = (await Room.create(site)).creator;
    const { rubric } = await person.getView();
    for (const { id, title } of rubric) {
      await person.callTool("rename", { name: id });
      await person.callTool("propose_hypothesis", {
        ...sampleHypothesis,
        title,
        evidence: `{"rubricEarned":{"row":"${id}"}}`,
      });
    }
    assert.deepEqual(
      (await person.getView()).rubric.map(({ seq }) => seq),
      Array(10).fill(null),
    );
  });
});
