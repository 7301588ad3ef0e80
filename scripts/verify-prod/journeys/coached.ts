import assert from "node:assert/strict";
import { approveCoachedAction, stolenSessionSolution } from "../../../tooling/client/drill-steps.ts";
import { assertApiError, expectOk, sendRequest } from "../../../tooling/client/room.ts";
import type { Journey } from "../runner.ts";

export const coachedJourney: Journey = {
  title: "The coached case, and its record",
  async run({ site, createRoom, check, checkOrAbort }) {
    const room = await createRoom({ scenario: "stolen-session", mode: "coached" });
    const { person, agent } = room.creator;
    await check("the agent is told which screen the player is on", async () => {
      assert.equal((await agent.callTool("get_incident")).page, "lobby");
      await person.callTool("set_scene", { scene: "console" });
      assert.equal((await agent.callTool("get_incident")).page, "console");
    });
    await checkOrAbort("the evidence opens", async () => {
      for (const artifactId of stolenSessionSolution.evidence)
        assert.ok((await agent.callTool("inspect_artifact", { artifactId })).rows.length > 0);
    });
    await checkOrAbort("an agent's action is only a proposal", async () => {
      const { data, stateVersion } = await agent.tryCallTool("take_response_action", {
        actionId: "wipe_endpoint",
      });
      assert.deepEqual([data?.status, stateVersion], ["awaiting_human", 0]);
      expectOk(await person.decideApproval(data.approvalId, "reject"));
    });
    await check("the debrief and the record are unavailable until the drill ends", async () => {
      for (const path of ["/debrief", "/record"]) assertApiError(await person.send("GET", path), "not_ended");
    });
    await checkOrAbort("approving each step contains the intruder", async () => {
      for (const action of stolenSessionSolution.actions)
        assert.equal((await approveCoachedAction(room, ...action)).applied, true);
      assert.equal((await person.get("/debrief")).endingId, "contained");
    });

    const record = await person.get("/record");
    const verifyRecord = async (body: unknown) =>
      expectOk(await sendRequest(site, "POST", "/api/verify", { body }));
    await check("the record verifies, under the key that the deployment publishes", async () => {
      const { valid, rescored, reason } = await verifyRecord(record);
      assert.ok(valid && rescored, reason);
      const { publicKey } = expectOk(await sendRequest(site, "GET", "/.well-known/countersign-key"));
      assert.equal(record.signature.publicKey, publicKey);
    });
    await check("the record fails to verify with a changed score or a removed event", async () => {
      assert.equal((await verifyRecord({ ...record, score: record.score + 1 })).valid, false);
      const { valid, failedEvent } = await verifyRecord({ ...record, events: record.events.toSpliced(3, 1) });
      assert.deepEqual([valid, failedEvent], [false, 3]);
    });
  },
};
