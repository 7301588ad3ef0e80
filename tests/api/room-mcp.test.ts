import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { mcpClients } from "../support/mcp-clients.ts";
import {
  assertApiError,
  assertRoomUnchanged,
  expectOk,
  FIX_ACTION,
  type Json,
  Room,
  requestApproval,
  sampleHypothesis,
  sendMcpRequest,
  sendRequest,
} from "../support/room.ts";

const site = await getSharedDeployment();

describe("a room over MCP", { concurrency: true }, () => {
  for (const [name, connect] of Object.entries(mcpClients)) {
    test(`${name} resolves the outage, with a person approving`, async (t) => {
      const room = await Room.create(site);
      const { person, agent } = room.creator;
      const [client, socket] = await Promise.all([connect(site.url, agent.token), person.openSocket()]);
      t.after(() => Promise.all([client.close(), socket.close()]));
      const tryCallTool = async (name: string, input = {}) => {
        const { content, isError, structuredContent }: Json = await client.callTool({
          name,
          arguments: input,
        });
        const result = JSON.parse(content[0].text);
        assert.equal(isError, !result.ok);
        assert.deepEqual(structuredContent, result.ok ? result : undefined);
        return result;
      };
      const callTool = async (name: string, input = {}) => (await tryCallTool(name, input)).data;

      const getToolNames = ({ tools }: { tools: { name: string }[] }) => tools.map(({ name }) => name);
      assert.deepEqual(getToolNames(await client.listTools()), getToolNames(await agent.get("/tools")));
      assert.ok((await callTool("join_room", { name })).actions.includes(FIX_ACTION));
      const { observationId } = await callTool("run_check", { checkId: "pool_in_use" });
      const { hypothesisId } = await callTool("propose_hypothesis", {
        ...sampleHypothesis,
        cites: [observationId],
      });
      const { mitigationId } = await callTool("propose_mitigation", {
        hypothesisId,
        actionId: FIX_ACTION,
        blastRadius: "Small",
      });
      await callTool("vote", { targetId: mitigationId, choice: "yes" });
      assertApiError(await tryCallTool("apply_mitigation", { actionId: FIX_ACTION }), "needs_human_confirm");

      const pendingRequest = callTool("request_human_confirm", { mitigationId, waitSeconds: 45 });
      const approvalId = await socket.waitUntil(() => Object.keys(socket.view.approvals)[0]);
      await socket.tryCallTool("decide", { approvalId, decision: "approve" });
      assert.equal((await pendingRequest).status, "granted");
      assert.equal((await callTool("apply_mitigation", { actionId: FIX_ACTION })).applied, true);
      const { resolved, errorRate } = await callTool("get_service_status", { waitSeconds: 45 });
      assert.ok(resolved && errorRate < 0.02, `errorRate is ${errorRate}`);
    });
  }

  test("a headless seat appears on the board and votes with no handshake, and can never approve", async () => {
    const room = await Room.create(site);
    const { person, agent } = room.creator;
    const approvalId = await requestApproval([agent]);
    const seat = await person.post("/agents", { name: "Headless" });
    assert.deepEqual(Object.keys(seat).sort(), ["agentToken", "id"]);
    const callTool = (name: string, input: object) =>
      sendMcpRequest(site, seat.agentToken, "tools/call", { name, arguments: input });
    assert.equal((await callTool("vote", { targetId: "m1", choice: "yes" })).structuredContent.data.yes, 2);
    const { name, kind, agentSeen } = (await person.getView()).seats[seat.id] ?? {};
    assert.deepEqual([name, kind, agentSeen], ["Headless", "headless", true]);
    await assertRoomUnchanged(person, async () => {
      for (const name of ["decide", `../approvals/${approvalId}`])
        await assert.rejects(callTool(name, { approvalId, decision: "approve" }), /Unknown tool/);
    });
    await person.callTool("remove_seat", { seatId: seat.id });
    await assert.rejects(callTool("get_room_state", {}), /HTTP 401/);
  });

  test("only an agent token is accepted", async () => {
    const room = await Room.create(site);
    const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "get_room_state" } };
    for (const { token } of [room.creator.person, await room.addSpectator()])
      assertApiError(await sendRequest(site, "POST", "/mcp", { token, body }), "unauthorized", 401);
    expectOk(await sendRequest(site, "POST", "/mcp", { token: room.creator.agent.token, body }));
  });

  test("each mode's schemas are closed, with every parameter described", async () => {
    for (const [mode, toolCount] of [
      ["team", 13],
      ["coached", 7],
    ] as const) {
      const { agent } = (await Room.create(site, { mode })).creator;
      const { tools } = await sendMcpRequest(site, agent.token, "tools/list", {});
      assert.equal(tools.length, toolCount);
      for (const { name, inputSchema } of tools) {
        assert.deepEqual([inputSchema.type, inputSchema.additionalProperties], ["object", false], name);
        assert.doesNotMatch(JSON.stringify(inputSchema), /"(\$ref|oneOf|anyOf|allOf)"|"type":\[/, name);
        for (const [key, { description }] of Object.entries<Json>(inputSchema.properties))
          assert.ok(description, `${name}.${key}`);
      }
    }
  });
});
