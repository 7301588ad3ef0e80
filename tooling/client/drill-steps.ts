// Call sequences shared by `verify:prod` and the tests. The ids are those of seed 0.
import { expectOk, type Json, type Room, type RoomClient } from "./room.ts";

export const FIX_ACTION = "scale_pool:default";
export const DECOY_ACTION = "disable_flag:new-checkout";
export const INJECTED_ACTION = "rollback:deploy-1f3a";

export const sampleHypothesis = { title: "The pool is starved", evidence: "1 of 1 in use", confidence: 0.8 };

/** Proposes a hypothesis and a mitigation for `actionId`. Returns the mitigation id. */
export async function proposeMitigation(
  proposer: RoomClient,
  actionId = FIX_ACTION,
  target?: string,
): Promise<string> {
  const { hypothesisId } = await proposer.callTool("propose_hypothesis", sampleHypothesis);
  const proposal = { hypothesisId, actionId, target, blastRadius: "More load on the database" };
  return (await proposer.callTool("propose_mitigation", proposal)).mitigationId;
}

/** Proposes `actionId`, passes its vote and requests approval. Returns the approval id. */
export async function requestApproval(
  voters: [RoomClient, ...RoomClient[]],
  actionId = FIX_ACTION,
  target?: string,
): Promise<string> {
  const mitigationId = await proposeMitigation(voters[0], actionId, target);
  for (const voter of voters) await voter.callTool("vote", { targetId: mitigationId, choice: "yes" });
  return (await voters[0].callTool("request_human_confirm", { mitigationId })).approvalId;
}

/** Requests and grants an approval in a team room whose only seat is the creator's. */
export async function grantApproval(
  { creator }: Room,
  actionId = FIX_ACTION,
  target?: string,
): Promise<string> {
  const approvalId = await requestApproval([creator.agent], actionId, target);
  expectOk(await creator.person.decideApproval(approvalId));
  return approvalId;
}

export async function approveAndApply(room: Room, actionId = FIX_ACTION, target?: string): Promise<Json> {
  await grantApproval(room, actionId, target);
  return room.creator.agent.callTool("apply_mitigation", { actionId });
}

/** In a coached room, the agent proposes `actionId` and the person approves it. */
export async function approveCoachedAction(
  { creator }: Room,
  actionId: string,
  target?: string,
): Promise<Json> {
  const { approvalId } = await creator.agent.callTool("take_response_action", { actionId, target });
  return expectOk(await creator.person.decideApproval(approvalId)).data;
}

/** The evidence and the actions that contain the stolen session. */
export const stolenSessionSolution = {
  evidence: [
    "phishing_mail",
    "link_report",
    "auth_timeline",
    "sign_in_record",
    "session_inventory",
    "endpoint_report",
    "indicator_scope",
    "second_endpoint",
  ],
  actions: [
    ["revoke_sessions"],
    ["reset_credentials"],
    ["isolate_endpoint"],
    ["revoke_sessions", "buy-vendor5"],
    ["isolate_endpoint", "LT-0958"],
    ["block_indicator"],
    ["close_case"],
  ] as [actionId: string, target?: string][],
};
