// A passkey-locked drill through the real Workers, with a software authenticator.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { Authenticator } from "../support/authenticator.ts";
import { assertApiError, DECOY_ACTION, expectOk, Room, requestApproval } from "../support/room.ts";

const site = await getSharedDeployment();

test("an assertion that the gate refused as stale cannot be replayed with the new stateVersion", async () => {
  const { person, agent } = (await Room.create(site, { clock: "stepped" })).creator;
  const passkey = new Authenticator(site.url);
  const enrolment = passkey.createCredential((await person.getView()).room.lock.enrolChallenge);
  await person.callTool("lock_to_passkey", { enrolment });
  const signApproval = async (id: string) =>
    passkey.signChallenge((await person.getView()).approvals[id]?.challenge ?? "");
  const sendApproval = (id: string, body: object) =>
    person.send("POST", `/approvals/${id}`, { decision: "approve", ...body });

  const [fixApprovalId, decoyApprovalId] = [
    await requestApproval([agent]),
    await requestApproval([agent], DECOY_ACTION),
  ];
  const assertion = await signApproval(fixApprovalId);
  expectOk(await sendApproval(decoyApprovalId, { assertion: await signApproval(decoyApprovalId) }));
  await agent.callTool("apply_mitigation", { actionId: DECOY_ACTION });
  assertApiError(await sendApproval(fixApprovalId, { assertion }), "stale_state");

  const { stateVersion } = (await person.getView()).room;
  assertApiError(await sendApproval(fixApprovalId, { assertion, stateVersion }), "bad_assertion", 403);
  expectOk(await sendApproval(fixApprovalId, { assertion: await signApproval(fixApprovalId), stateVersion }));
  assert.equal((await person.getView()).approvals[fixApprovalId]?.assurance, "passkey");
});
