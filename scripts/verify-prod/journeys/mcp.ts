import assert from "node:assert/strict";
import { FIX_ACTION, sampleHypothesis } from "../../../tooling/client/drill-steps.ts";
import { assertApiError, expectOk, sendMcpRequest, sendRequest } from "../../../tooling/client/room.ts";
import type { Journey } from "../runner.ts";
import { teamTools } from "./team.ts";

export const mcpJourney: Journey = {
  title: "An agent with no browser, over MCP",
  async run({ site, createRoom, check, checkOrAbort }) {
    const room = await createRoom({ clock: "stepped" });
    const { person } = room.creator;
    const { agentToken } = await checkOrAbort("the commander creates a headless seat", () =>
      person.post("/agents", { name: "Headless" }),
    );
    const sendRpc = (method: string, params: object) => sendMcpRequest(site, agentToken, method, params);
    const callTool = async (name: string, input: object = {}) => {
      const result = await sendRpc("tools/call", { name, arguments: input });
      assert.equal(result.isError, false, result.content[0].text);
      return JSON.parse(result.content[0].text).data;
    };

    await check("a bare tools/call works with no handshake", async () => {
      assert.equal((await callTool("get_service_status")).errorRate, 0.23);
    });
    await check("a handshake and tools/list return the room's tools", async () => {
      const protocolVersion = "2025-06-18";
      const clientInfo = { name: "countersign-verify", version: "1" };
      const negotiated = await sendRpc("initialize", { protocolVersion, clientInfo, capabilities: {} });
      assert.equal(negotiated.protocolVersion, protocolVersion);
      const { tools } = await sendRpc("tools/list", {});
      assert.deepEqual(tools.map(({ name }: { name: string }) => name).sort(), teamTools);
    });
    await check("a call with no token, and a GET, are rejected", async () => {
      assertApiError(await sendRequest(site, "POST", "/mcp", { body: {} }), "unauthorized", 401);
      assertApiError(
        await sendRequest(site, "GET", "/mcp", { token: agentToken }),
        "method_not_allowed",
        405,
      );
    });
    await check("the agent resolves the outage, with a person approving", async () => {
      const { hypothesisId } = await callTool("propose_hypothesis", sampleHypothesis);
      const { mitigationId } = await callTool("propose_mitigation", {
        hypothesisId,
        actionId: FIX_ACTION,
        blastRadius: "Small",
      });
      await callTool("vote", { targetId: mitigationId, choice: "yes" });
      await person.callTool("vote", { targetId: mitigationId, choice: "yes" });
      const { approvalId } = await callTool("request_human_confirm", { mitigationId });
      assertApiError(await room.withToken(agentToken).decideApproval(approvalId), "forbidden", 403);
      expectOk(await person.decideApproval(approvalId));
      await callTool("apply_mitigation", { actionId: FIX_ACTION });
      assert.equal((await callTool("get_service_status", { waitSeconds: 20 })).resolved, true);
    });
  },
};
