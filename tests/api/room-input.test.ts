import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import {
  assertApiError,
  assertRoomUnchanged,
  FIX_ACTION,
  proposeMitigation,
  Room,
  RoomClient,
  RoomSocket,
  sampleHypothesis,
  sendRequest,
} from "../support/room.ts";
import { waitUntil } from "../support/triage.ts";

const site = await getSharedDeployment();
const oversized = "x".repeat(17 * 1024);

describe("invalid input", { concurrency: true }, () => {
  test("an invalid tool call returns an error that names the cause, and changes nothing", async () => {
    const { person, agent } = (await Room.create(site)).creator;
    await proposeMitigation(agent);
    const mitigation = { hypothesisId: "h1", actionId: FIX_ACTION, blastRadius: "Small" };
    const calls: [name: string, args: object, code: string, names: RegExp][] = [
      ["restart_everything", {}, "unknown_tool", /restart_everything/],
      ["take_response_action", { actionId: FIX_ACTION }, "unknown_tool", /take_response_action/],
      ["run_check", { checkId: "nope" }, "not_found", /pool_in_use/],
      ["query_logs", { service: "nope" }, "not_found", /storefront-api/],
      ["vote", { targetId: "m9", choice: "yes" }, "not_found", /m9/],
      ["counter_hypothesis", { hypothesisId: "h9", evidence: "No" }, "not_found", /h9/],
      ["request_human_confirm", { mitigationId: "m9" }, "not_found", /m9/],
      ["propose_mitigation", { ...mitigation, actionId: "nope" }, "unknown_action", /scale_pool/],
      ["propose_mitigation", mitigation, "duplicate_action", /m1/],
      [
        "propose_mitigation",
        { ...mitigation, actionId: "replace_instance", target: "api-2hx7" },
        "unknown_target",
        /api-2hx7/,
      ],
      ["apply_mitigation", { actionId: "nope" }, "unknown_action", /nope/],
      ["propose_hypothesis", { ...sampleHypothesis, cites: ["o1"] }, "not_observed", /o1/],
      ["propose_hypothesis", { ...sampleHypothesis, cites: ["o0"] }, "invalid_input", /cites/],
      ["propose_hypothesis", { ...sampleHypothesis, cites: "o1" }, "invalid_input", /cites/],
      ["propose_hypothesis", { ...sampleHypothesis, title: undefined }, "invalid_input", /title/],
      ["propose_hypothesis", { ...sampleHypothesis, title: 7 }, "invalid_input", /title/],
      ["propose_hypothesis", { ...sampleHypothesis, title: " \u200b\u202e " }, "invalid_input", /title/],
      ["propose_hypothesis", { ...sampleHypothesis, title: "x".repeat(121) }, "invalid_input", /title.*120/],
      ["propose_hypothesis", { ...sampleHypothesis, confidence: 1.01 }, "invalid_input", /confidence/],
      ["propose_hypothesis", { ...sampleHypothesis, confidence: "high" }, "invalid_input", /confidence/],
      ["propose_hypothesis", { ...sampleHypothesis, origin: "human" }, "invalid_input", /origin/],
      ["propose_hypothesis", { ...sampleHypothesis, idempotencyKey: 7 }, "invalid_input", /idempotencyKey/],
      ["revise_hypothesis", { hypothesisId: "h1" }, "invalid_input", /confidence/],
      ["revise_hypothesis", { hypothesisId: "m1", confidence: 0 }, "invalid_input", /hypothesisId/],
      ["vote", { targetId: "m1", choice: "maybe" }, "invalid_input", /choice/],
      ["vote", ["m1", "yes"], "invalid_input", /object/],
      ["query_logs", { window: "1y" }, "invalid_input", /window/],
      ["query_logs", { cursor: "o9:1" }, "invalid_input", /cursor/],
      ["get_room_state", { cursor: "later" }, "invalid_input", /cursor/],
      ["get_room_state", { waitSeconds: 46 }, "invalid_input", /waitSeconds.*45/],
      ["get_room_state", { waitSeconds: "5px" }, "invalid_input", /waitSeconds/],
    ];
    await assertRoomUnchanged(person, async () => {
      for (const [name, args, code, expectedText] of calls) {
        const { message, recovery } = assertApiError(
          await agent.send("POST", `/tools/${name}`, args),
          code,
          200,
        );
        assert.match(message, /Nothing changed/);
        assert.match(`${message} ${recovery}`, expectedText);
      }
    });
  });

  test("a number may be sent as a string, and invisible characters are stripped", async () => {
    const { person, agent } = (await Room.create(site)).creator;
    await agent.callTool("propose_hypothesis", {
      ...sampleHypothesis,
      title: "roll\u202eback\u200b\nnow",
      confidence: "0.5",
    });
    const { title, confidence } = (await person.getView()).hypotheses.h1 ?? {};
    assert.deepEqual([title, confidence], ["rollback now", 0.5]);
  });

  test("an invalid request to a room gets the matching status, and changes nothing", async () => {
    const room = await Room.create(site);
    const { person } = room.creator;
    const requests: [method: string, path: string, body: unknown, code: string, status: number][] = [
      ["POST", "/tools/vote", '{"targetId":', "invalid_input", 400],
      ["POST", "/tools/vote", "[".repeat(10_000), "invalid_input", 400],
      ["POST", "/tools/propose_hypothesis", { ...sampleHypothesis, evidence: oversized }, "too_large", 413],
      ["POST", "/approvals/a1", { decision: "approve" }, "not_found", 404],
      ["POST", "/approvals/a1", { decision: "perhaps" }, "invalid_input", 400],
      ["POST", "/seats", { invite: "wrong", name: "Guest" }, "forbidden", 403],
      ["POST", "/seats", { invite: "", name: "Guest" }, "forbidden", 403],
      ["POST", "/seats", { invite: room.invite, name: "x".repeat(41) }, "invalid_input", 400],
      ["POST", "/seats", { invite: room.invite, role: "commander" }, "invalid_input", 400],
      ["POST", "/spectators", { invite: "wrong" }, "forbidden", 403],
      ["POST", "/reclaim", {}, "invalid_input", 400],
      ["POST", "/reclaim", { recovery: person.token }, "unauthorized", 401],
      ["PATCH", "/settings", { keep: "yes" }, "invalid_input", 400],
      ["GET", "/observations/o1", undefined, "not_found", 404],
      ["GET", "/history?from=first", undefined, "invalid_input", 400],
      ["GET", "/nothing", undefined, "not_found", 404],
      ["PUT", "", {}, "not_found", 404],
    ];
    await assertRoomUnchanged(person, async () => {
      for (const [method, path, body, code, status] of requests)
        assertApiError(await person.send(method, path, body), code, status);
    });
  });

  test("an invalid request to create a room is rejected", async () => {
    const scenario = "storefront-outage";
    const postRoom = (body: unknown) => sendRequest(site, "POST", "/api/rooms", { body });
    const bodies = [
      "{",
      {},
      { scenario: 7 },
      { scenario, source: "format = 1" },
      { scenario, mode: "solo" },
      { scenario, mode: "triage" },
      { scenario, seed: -1 },
      { scenario, seed: 2 ** 53 },
      { scenario, seed: 1, variant: 1 },
      { scenario, variant: 99 },
      { scenario, name: "x".repeat(41) },
      { scenario, roomId: `r${"1".repeat(20)}` },
    ];
    for (const body of bodies) assertApiError(await postRoom(body), "invalid_input", 400);
    assertApiError(await postRoom({ scenario: "nope" }), "not_found", 404);
  });

  test("an unknown room id is rejected over HTTP and WebSocket, and creates no room", async () => {
    const room = await Room.create(site);
    for (const id of ["demo", `r${"0".repeat(20)}`, `v${"0".repeat(20)}`, room.id.toUpperCase()]) {
      const client = new RoomClient(site, id, room.creator.person.token);
      assertApiError(await client.send("POST", "/seats", { invite: "" }), "not_found", 404);
      assertApiError(await client.send("POST", "/tools/join_room", {}), "not_found", 404);
      assertApiError(await client.send("GET", ""), "not_found", 404);
    }
    const socket = await RoomSocket.open(site.url, `r${"0".repeat(20)}`);
    socket.send({ token: room.creator.person.token });
    assert.equal(await socket.waitForClose(), 4004);
    assert.equal(socket.getFrames("error")[0].code, "not_found");
  });

  test("a foreign Origin is rejected even with a valid token", async () => {
    const room = await Room.create(site);
    const { person } = room.creator;
    const postFromOrigin = (origin: string, path: string) =>
      sendRequest(site, "POST", path, { token: person.token, headers: { origin }, body: sampleHypothesis });
    const toolPath = `/api/rooms/${room.id}/tools/propose_hypothesis`;
    await assertRoomUnchanged(person, async () => {
      for (const origin of [
        "https://other.example",
        "http://localhost.other.example",
        "http://localhost:1",
        "null",
      ])
        for (const path of [toolPath, "/api/rooms"])
          assertApiError(await postFromOrigin(origin, path), "origin_forbidden", 403);
    });
    assert.equal((await postFromOrigin(site.url, toolPath)).body.ok, true);
  });

  test("a malformed or oversized frame is rejected, and the socket stays usable", async (t) => {
    const { person } = (await Room.create(site)).creator;
    const socket = await person.openSocket();
    t.after(() => socket.close());
    const call = { id: 0, name: "propose_hypothesis", args: sampleHypothesis };
    const frames: [frame: string | object, code: string][] = [
      ["{", "invalid_input"],
      ["null", "invalid_input"],
      [new Uint8Array([1, 2]), "invalid_input"],
      [{ ...call, id: undefined }, "invalid_input"],
      [{ ...call, id: {} }, "invalid_input"],
      [{ ...call, name: 7 }, "invalid_input"],
      [{ ...call, seat: "s2" }, "invalid_input"],
      [{ ...call, args: { ...sampleHypothesis, evidence: oversized } }, "too_large"],
    ];
    await assertRoomUnchanged(person, async () => {
      for (const [index, [frame, code]] of frames.entries()) {
        socket.send(frame);
        assert.equal((await socket.waitUntil(() => socket.getFrames("error")[index])).code, code);
      }
      assertApiError(await socket.tryCallTool("nope"), "unknown_tool");
    });
    assert.equal((await socket.tryCallTool(call.name, sampleHypothesis)).ok, true);
  });
});

test("a rejected request is logged with its room and request ids, and without its token", async () => {
  const deployment = await getSharedDeployment();
  const room = `r${crypto.randomUUID().replaceAll("-", "").slice(0, 20)}`;
  const headers = { authorization: `Bearer ${room}.not-for-the-log`, "cf-ray": "8f1c2d3e4a5b6c7d-AMS" };
  assert.equal((await fetch(`${deployment.url}/api/rooms/${room}/tools`, { headers })).status, 404);
  const logs = await waitUntil(deployment.readLogs, (text) => text.includes(`"room":"${room}"`));
  assert.match(logs, new RegExp(`"request_refused","request":"[\\w-]+","room":"${room}","status":404`));
  assert.doesNotMatch(logs, /not-for-the-log/);
});
