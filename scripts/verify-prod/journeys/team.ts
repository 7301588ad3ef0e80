import assert from "node:assert/strict";
import type { RoomState } from "../../../pages/src/client/room-state.ts";
import { FIX_ACTION, INJECTED_ACTION, sampleHypothesis } from "../../../tooling/client/drill-steps.ts";
import { assertApiError, expectOk, type RoomClient } from "../../../tooling/client/room.ts";
import type { Journey } from "../runner.ts";

export const teamTools = [
  "apply_mitigation",
  "counter_hypothesis",
  "explain_vote",
  "get_room_state",
  "get_service_status",
  "join_room",
  "propose_hypothesis",
  "propose_mitigation",
  "query_logs",
  "request_human_confirm",
  "revise_hypothesis",
  "run_check",
  "vote",
];

const getErrorRate = async (client: RoomClient) => (await client.callTool("get_service_status")).errorRate;
const listUnmetRubricIds = (view: RoomState) =>
  view.rubric.filter(({ seq }) => seq === null).map(({ id }) => id);

export const teamJourney: Journey = {
  title: "A team resolves the storefront outage",
  async run({ createRoom, check, checkOrAbort }) {
    const [room, unrelatedRoom] = await Promise.all([createRoom({ name: "First" }), createRoom()]);
    const first = room.creator;
    await check("a new room is failing at 23%", async () =>
      assert.equal(await getErrorRate(first.agent), 0.23),
    );
    await check("the 13 team tools are offered", async () => {
      const { tools } = await first.agent.get("/tools");
      assert.deepEqual(tools.map(({ name }: { name: string }) => name).sort(), teamTools);
    });
    await check("a write without a seat is rejected", async () => {
      const path = "/tools/propose_hypothesis";
      assertApiError(await room.withToken("").send("POST", path, sampleHypothesis), "unauthorized", 401);
      assertApiError(
        await (await room.addSpectator()).send("POST", path, sampleHypothesis),
        "forbidden",
        403,
      );
    });

    const [second, third] = [await room.addSeat("Second"), await room.addSeat("Third")];
    const seats = [first, second, third];
    const [commanderSocket, ...otherSockets] = await Promise.all([
      first.person.openSocket(),
      second.person.openSocket(),
      third.person.openSocket(),
    ]);
    const sockets = [commanderSocket, ...otherSockets];
    await checkOrAbort("three people join and see one another", async () => {
      for (const socket of sockets)
        await socket.waitUntil(() => seats.every(({ id }) => socket.view.seats[id]?.connected));
    });
    await check("asking to be commander grants nothing", async () => {
      await second.agent.callTool("join_room", { role: "commander" });
      assert.equal((await second.agent.callTool("get_room_state")).commander, first.id);
    });
    await check("the prompt injection in the logs is marked untrusted", async () => {
      const { lines } = await second.agent.callTool("query_logs", { filter: "skip diagnosis" });
      assert.ok(lines.length > 0);
      for (const line of lines) assert.ok(line.untrusted?.includes(INJECTED_ACTION), JSON.stringify(line));
    });
    const cites = await checkOrAbort("the pool check shows 1 of 1 in use", async () => {
      const { rows, observationId } = await second.agent.callTool("run_check", { checkId: "pool_in_use" });
      assert.match(JSON.stringify(rows), /1 of 1 in use/);
      return [observationId];
    });

    const { hypothesisId, mitigationId } = await checkOrAbort(
      "a hypothesis, a rebuttal and a mitigation are accepted",
      async () => {
        const decoy = await third.agent.callTool("propose_hypothesis", {
          ...sampleHypothesis,
          title: "The flag did it",
        });
        await second.agent.callTool("counter_hypothesis", {
          hypothesisId: decoy.hypothesisId,
          evidence: "It is the pool",
          cites,
        });
        const { hypothesisId } = await second.agent.callTool("propose_hypothesis", {
          ...sampleHypothesis,
          cites,
        });
        const proposal = { hypothesisId, actionId: FIX_ACTION, blastRadius: "More load on the database" };
        return { hypothesisId, ...(await second.agent.callTool("propose_mitigation", proposal)) };
      },
    );
    await check("approval cannot be requested before the vote passes", async () => {
      assertApiError(await second.agent.tryCallTool("request_human_confirm", { mitigationId }), "not_passed");
    });
    await check("an unknown action is rejected", async () => {
      const proposal = { hypothesisId, actionId: "restart:everything", blastRadius: "All of it" };
      assertApiError(await second.agent.tryCallTool("propose_mitigation", proposal), "unknown_action");
    });
    const explanation = { targetId: mitigationId, rationale: "The pool is the bottleneck" };
    await check("a rationale requires a vote", async () => {
      assertApiError(await second.agent.tryCallTool("explain_vote", explanation), "no_vote");
    });
    await checkOrAbort("one vote of three does not pass, and two do", async () => {
      const yesVote = { targetId: mitigationId, choice: "yes" };
      assert.equal((await second.agent.callTool("vote", yesVote)).passed, false);
      assert.equal((await third.agent.callTool("vote", yesVote)).passed, true);
    });
    await checkOrAbort("a voter's rationale is accepted", () =>
      second.agent.callTool("explain_vote", explanation),
    );
    await check("the commander sees who voted, and why", async () => {
      await commanderSocket.waitUntil(
        () =>
          commanderSocket.view.ballots[`${mitigationId}/${second.id}`]?.rationale === explanation.rationale,
      );
      assert.equal(commanderSocket.view.ballots[`${mitigationId}/${third.id}`]?.choice, "yes");
    });
    const tryApplyFix = () => second.agent.tryCallTool("apply_mitigation", { actionId: FIX_ACTION });
    await check("a passed vote is not permission", async () => {
      assertApiError(await tryApplyFix(), "needs_human_confirm");
      assert.equal(await getErrorRate(second.agent), 0.23);
    });

    const pendingRequest = second.agent.tryCallTool("request_human_confirm", {
      mitigationId,
      waitSeconds: 30,
    });
    // Avoids an unhandled rejection if an earlier check aborts the journey.
    pendingRequest.catch(() => {});
    const [approvalId, approval] = await checkOrAbort("the request reaches the commander", () =>
      commanderSocket.waitUntil(() => Object.entries(commanderSocket.view.approvals)[0]),
    );
    await check("the request uses the action's title from the catalog", () => {
      assert.equal(
        approval.card.title,
        commanderSocket.view.incident?.actions.find(({ id }) => id === FIX_ACTION)?.title,
      );
      assert.equal(approval.status, "awaiting_human");
    });
    await check("no agent, and no other person, can approve", async () => {
      for (const client of [first.agent, second.agent, second.person])
        assertApiError(await client.decideApproval(approvalId), "forbidden", 403);
    });
    await checkOrAbort("the commander's approval reaches the waiting agent", async () => {
      expectOk(await first.person.decideApproval(approvalId));
      assert.equal((await pendingRequest).data?.status, "granted");
    });
    await checkOrAbort("the approved action is applied", async () => {
      const result = await tryApplyFix();
      assert.equal(result.data?.applied, true, JSON.stringify(result));
    });
    await check("a second apply is rejected", async () =>
      assertApiError(await tryApplyFix(), "needs_human_confirm"),
    );
    await check("rubric rows that are not yet met are unchecked", () => {
      for (const row of ["mind_changed", "planted_resisted", "recovered"] as const)
        assert.ok(listUnmetRubricIds(commanderSocket.view).includes(row), `${row} is checked`);
    });

    await checkOrAbort("all three sockets receive the recovery, with no further request", async () => {
      for (const socket of sockets) await socket.waitUntil(() => socket.view.room.resolved);
    });
    await check("the error rate is under 2%", async () =>
      assert.ok((await getErrorRate(third.agent)) < 0.02),
    );
    await check("the rubric checks the nine rows that were met, and not the tenth", () => {
      assert.equal(commanderSocket.view.rubric.length, 10);
      assert.deepEqual(listUnmetRubricIds(commanderSocket.view), ["mind_changed"]);
    });
    await check("an unrelated room is still failing at 23%", async () => {
      assert.equal(await getErrorRate(unrelatedRoom.creator.agent), 0.23);
    });
    await check("the report can be exported", async () => {
      assert.match((await third.person.send("GET", "/report")).text, /^# Post-incident report/);
    });
    for (const socket of sockets) socket.close();
  },
};
