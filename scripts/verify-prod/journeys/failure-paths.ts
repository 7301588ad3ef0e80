import assert from "node:assert/strict";
import {
  approveAndApply,
  DECOY_ACTION,
  FIX_ACTION,
  grantApproval,
  requestApproval,
  sampleHypothesis,
} from "../../../tooling/client/drill-steps.ts";
import { assertApiError, expectOk } from "../../../tooling/client/room.ts";
import type { Journey } from "../runner.ts";

export const failurePathsJourney: Journey = {
  title: "A decline, a dropped connection and a wrong action",
  async run({ createRoom, check, checkOrAbort }) {
    const room = await createRoom({ clock: "stepped" });
    const { person, agent, id } = room.creator;
    const approvalId = await requestApproval([agent]);
    await checkOrAbort("a decline and its reason reach the agent", async () => {
      expectOk(await person.decideApproval(approvalId, "reject", "Read the deploy first"));
      const [{ status, reason }] = (await agent.callTool("get_room_state")).approvals;
      assert.deepEqual([status, reason], ["declined", { untrusted: "Read the deploy first" }]);
    });
    await check("a declined action cannot be applied", async () => {
      assertApiError(
        await agent.tryCallTool("apply_mitigation", { actionId: FIX_ACTION }),
        "approval_declined",
      );
    });

    await check("a reconnecting seat keeps its vote and gets only what it missed", async () => {
      const firstSocket = await person.openSocket();
      firstSocket.close();
      await firstSocket.waitForClose();
      const { hypothesisId } = await agent.callTool("propose_hypothesis", sampleHypothesis);
      const secondSocket = await person.openSocket(firstSocket.view);
      await secondSocket.waitUntil(() => secondSocket.view.hypotheses[hypothesisId]);
      assert.deepEqual(secondSocket.getFrames("view"), []);
      assert.equal(secondSocket.view.ballots[`m1/${id}`]?.choice, "yes");
      assert.ok((await secondSocket.tryCallTool("revise_hypothesis", { hypothesisId, confidence: 0.5 })).ok);
      secondSocket.close();
    });

    await checkOrAbort("a wrong action makes the outage worse", async () => {
      assert.equal((await approveAndApply(room, DECOY_ACTION)).applied, true);
      const { errorRate, resolved } = await agent.callTool("get_service_status", { waitSeconds: 15 });
      assert.ok(errorRate > 0.23 && !resolved, `errorRate is ${errorRate}`);
    });
    await check("the debrief deducts points for it", async () => {
      await person.callTool("end_room");
      const { resolved, firstWrongTurn } = await person.get("/debrief");
      assert.equal(resolved, false);
      assert.ok(firstWrongTurn.points < 0);
    });
  },
};

export const approvalExpiryJourney: Journey = {
  title: "An unused approval",
  async run({ createRoom, check, checkOrAbort }) {
    const room = await createRoom();
    const { person, agent } = room.creator;
    const requestedAt = performance.now();
    const approvalId = await grantApproval(room);
    const socket = await person.openSocket();
    // A proxy may close a socket that is idle for a minute.
    const pingTimer = setInterval(() => socket.send("ping"), 20_000).unref();
    await checkOrAbort("it expires after 60 seconds, with no further request", async () => {
      await socket.waitUntil(() => socket.view.approvals[approvalId]?.status === "expired", 90_000);
      assert.ok(performance.now() - requestedAt >= 59_000, "it expired early");
    });
    clearInterval(pingTimer);
    socket.close();
    await check("it can no longer be used", async () => {
      assertApiError(
        await agent.tryCallTool("apply_mitigation", { actionId: FIX_ACTION }),
        "approval_expired",
      );
      assert.equal((await agent.callTool("get_service_status")).errorRate, 0.23);
    });
  },
};
