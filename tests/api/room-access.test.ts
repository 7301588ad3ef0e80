import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import {
  assertApiError,
  assertRoomUnchanged,
  createResolvedRoom,
  expectOk,
  FIX_ACTION,
  getErrorCodeOrStatus,
  grantApproval,
  Room,
  type RoomClient,
  RoomSocket,
  requestApproval,
  sampleHypothesis,
  sendRequest,
} from "../support/room.ts";

const site = await getSharedDeployment();

type Route = [method: string, path: string, body?: object];
const readRoutes: Route[] = ["", "/tools", "/settings", "/report", "/observations/o1"].map((path) => [
  "GET",
  path,
]);
const endedRoomRoutes: Route[] = ["/debrief", "/history", "/record"].map((path) => ["GET", path]);
const forkRoutes: Route[] = [
  ["POST", "/fork", { seq: 1 }],
  ["POST", "/again"],
];
const commanderRoutes: Route[] = [
  ["POST", "/approvals/a1", { decision: "approve" }],
  ["POST", "/approvals/a1", { decision: "reject" }],
  ["POST", "/agents"],
  ["POST", "/links"],
  ["POST", "/recovery"],
  ["PATCH", "/settings", { newInvite: true }],
  ["GET", "/answer"],
  ["DELETE", ""],
];
const writeRoute: Route = ["POST", "/tools/propose_hypothesis", sampleHypothesis];

async function expectOutcome(routes: Route[], client: RoomClient, expected: number | string) {
  for (const route of routes)
    assert.equal(getErrorCodeOrStatus(await client.send(...route)), expected, route.join(" "));
}

/** Creates a room with an observation, and with approval a1 pending. */
async function createRoomAwaitingApproval() {
  const room = await Room.create(site);
  const guest = await room.addSeat("Guest");
  await guest.agent.callTool("run_check", { checkId: "pool_in_use" });
  assert.equal(await requestApproval([guest.agent, room.creator.agent]), "a1");
  return { room, guest, commander: room.creator };
}

describe("tokens and roles", { concurrency: true }, () => {
  test("every route rejects a token that is missing, wrong or another room's", async () => {
    const [{ room, commander }, other] = await Promise.all([createRoomAwaitingApproval(), Room.create(site)]);
    const foreign = other.creator.person.token;
    const { token: recovery } = await commander.person.post("/recovery");
    const tokens = ["", foreign, foreign.replace(other.id, room.id), room.invite, recovery, site.adminSecret];
    await assertRoomUnchanged(commander.person, async () => {
      for (const token of tokens) {
        await expectOutcome(
          [...readRoutes, ...endedRoomRoutes, ...forkRoutes, ...commanderRoutes, writeRoute],
          room.withToken(token),
          "unauthorized",
        );
        const socket = await RoomSocket.open(site.url, room.id);
        socket.send({ token });
        assert.equal(await socket.waitForClose(), 4001);
        assert.equal(socket.frames.length, 1, "it receives only the error");
      }
      const inQuery = await sendRequest(site, "GET", `/api/rooms/${room.id}?token=${commander.person.token}`);
      assertApiError(inQuery, "unauthorized", 401);
    });
  });

  test("only the commander's person token can use the commander's routes and controls", async () => {
    const { room, guest, commander } = await createRoomAwaitingApproval();
    const headless = room.withToken((await commander.person.post("/agents")).agentToken);
    const controls: [string, object][] = [
      ["decide", { approvalId: "a1", decision: "approve" }],
      ["hand_over", { seatId: guest.id }],
      ["remove_seat", { seatId: commander.id }],
      ["pause_clock", {}],
      ["fire_event", { eventId: "next" }],
      ["send_message", { from: "Sales", text: "When?" }],
      ["end_room", {}],
    ];
    const agents = [commander.agent, guest.agent, headless];
    await assertRoomUnchanged(commander.person, async () => {
      for (const client of [...agents, guest.person]) {
        await expectOutcome(commanderRoutes, client, "forbidden");
        await expectOutcome(readRoutes, client, 200);
        assert.equal((await client.get("/settings")).invite, null);
        for (const [name, args] of controls)
          assertApiError(
            await client.tryCallTool(name, args),
            agents.includes(client) ? "unknown_tool" : "forbidden",
          );
      }
    });
    assert.equal((await commander.person.get("/settings")).invite, room.invite);
    assert.equal(expectOk(await commander.person.decideApproval("a1")).data.status, "granted");
    assert.equal((await guest.person.getView()).approvals.a1?.assurance, "token");
  });

  test("an agent token cannot open a socket, and a socket receives nothing before it authenticates", async (t) => {
    const room = await Room.create(site);
    const socket = await RoomSocket.open(site.url, room.id);
    t.after(() => socket.close());
    await room.creator.agent.callTool("propose_hypothesis", sampleHypothesis);
    socket.send({ token: room.creator.agent.token });
    assert.equal(await socket.waitForClose(), 4001);
    assert.deepEqual(
      socket.frames.map((frame) => JSON.parse(frame).error?.code),
      ["unauthorized"],
    );
  });

  test("a spectator reads and never writes, until the links are revoked", async () => {
    const { room, commander } = await createRoomAwaitingApproval();
    const spectators = [
      await room.addSpectator(),
      room.withToken((await commander.person.post("/links")).token),
    ];
    const sockets = await Promise.all(spectators.map((spectator) => spectator.openSocket()));
    await assertRoomUnchanged(commander.person, async () => {
      for (const spectator of spectators) {
        await expectOutcome(readRoutes, spectator, 200);
        const checkRoute: Route = ["POST", "/tools/run_check", { checkId: "deploy_diff" }];
        await expectOutcome(
          [...commanderRoutes, ...forkRoutes, writeRoute, checkRoute],
          spectator,
          "forbidden",
        );
      }
      for (const socket of sockets) {
        assertApiError(await socket.tryCallTool("vote", { targetId: "m1", choice: "no" }), "forbidden");
        assertApiError(
          await socket.tryCallTool("decide", { approvalId: "a1", decision: "approve" }),
          "forbidden",
        );
      }
    });
    expectOk(await commander.person.send("PATCH", "/settings", { revokeLinks: true }));
    for (const socket of sockets) assert.equal(await socket.waitForClose(), 4001);
    for (const spectator of spectators) await expectOutcome(readRoutes, spectator, "unauthorized");
  });

  test("a share link reads an ended room, which only a seated person can fork", async () => {
    const room = await createResolvedRoom(site);
    const link = room.withToken((await room.creator.person.post("/links")).token);
    await expectOutcome(endedRoomRoutes, link, 200);
    for (const client of [link, room.creator.agent]) await expectOutcome(forkRoutes, client, "forbidden");
  });

  test("a removed seat loses its tokens, its socket and its request", async () => {
    const { guest, commander } = await createRoomAwaitingApproval();
    const socket = await guest.person.openSocket();
    await commander.person.callTool("remove_seat", { seatId: guest.id });
    assert.equal(await socket.waitForClose(), 4001);
    for (const client of [guest.person, guest.agent])
      await expectOutcome([...readRoutes, writeRoute], client, "unauthorized");
    assertApiError(await commander.person.decideApproval("a1"), "approval_closed", 409);
    assertApiError(
      await commander.person.tryCallTool("remove_seat", { seatId: commander.id }),
      "commander_needed",
    );
  });

  test("a new invite invalidates the old one, and existing seats keep their access", async () => {
    const { room, guest, commander } = await createRoomAwaitingApproval();
    const { invite } = expectOk(await commander.person.send("PATCH", "/settings", { newInvite: true }));
    for (const path of ["/seats", "/spectators"])
      assertApiError(await room.withToken("").send("POST", path, { invite: room.invite }), "forbidden", 403);
    await room.addSeat("Late", invite);
    await expectOutcome(readRoutes, guest.person, 200);
  });

  test("a recovery link moves the commander's seat to a new device, once", async () => {
    const { room, commander } = await createRoomAwaitingApproval();
    const socket = await commander.person.openSocket();
    const { token: replaced } = await commander.person.post("/recovery");
    const { token: recovery } = await commander.person.post("/recovery");
    const reclaimSeat = (code: string) => room.withToken("").send("POST", "/reclaim", { recovery: code });
    assertApiError(await reclaimSeat(replaced), "unauthorized", 401);
    const seat = room.toSeat(expectOk(await reclaimSeat(recovery)));
    assert.equal(seat.id, commander.id);
    assert.equal(await socket.waitForClose(), 4001);
    for (const client of [commander.person, commander.agent])
      await expectOutcome(readRoutes, client, "unauthorized");
    assertApiError(await reclaimSeat(recovery), "unauthorized", 401);
    expectOk(await seat.person.decideApproval("a1"));
  });

  test("a handover transfers every commander permission, and withdraws an unused approval", async () => {
    const room = await Room.create(site);
    const first = room.creator;
    await grantApproval(room);
    const next = await room.addSeat("Next");
    const headless = await first.person.post("/agents");
    assertApiError(await first.person.tryCallTool("hand_over", { seatId: headless.id }), "forbidden");
    await first.person.callTool("hand_over", { seatId: next.id });
    assertApiError(
      await first.agent.tryCallTool("apply_mitigation", { actionId: FIX_ACTION }),
      "needs_human_confirm",
    );
    const { approvalId } = await first.agent.callTool("request_human_confirm", { mitigationId: "m1" });
    await expectOutcome(commanderRoutes, first.person, "forbidden");
    expectOk(await next.person.decideApproval(approvalId));
  });

  test("nobody can become commander because the commander's socket closed", async () => {
    const { room, commander } = await createRoomAwaitingApproval();
    const socket = await commander.person.openSocket();
    socket.close();
    await socket.waitForClose();
    const late = await room.addSeat("Commander");
    await late.agent.callTool("join_room", { role: "commander" });
    assertApiError(await late.person.decideApproval("a1"), "forbidden", 403);
  });

  test("a room is retained for 90 days, or indefinitely, and is not found once deleted", async () => {
    const room = await Room.create(site);
    const { person } = room.creator;
    const days = ((await person.get("/settings")).deletedAt - Date.now()) / 86_400_000;
    assert.ok(days >= 90 && days <= 91, `${days} days`);
    assert.equal(expectOk(await person.send("PATCH", "/settings", { keep: true })).deletedAt, null);
    const socket = await person.openSocket();
    assert.equal((await person.send("DELETE", "")).status, 204);
    assert.equal(await socket.waitForClose(), 4004);
    await expectOutcome(
      [...readRoutes, writeRoute, ["POST", "/seats", { invite: room.invite }]],
      person,
      "not_found",
    );
  });

  test("no token or invite reaches a view, an export or the server's log", async () => {
    const room = await createResolvedRoom(site);
    const { person, agent } = room.creator;
    const paths = ["", "/report", "/report?format=json", "/debrief", "/history", "/record"];
    const texts = await Promise.all(paths.map(async (path) => (await person.send("GET", path)).text));
    for (const secret of [person.token, agent.token, room.invite])
      for (const text of [...texts, site.readLogs()]) assert.ok(!text.includes(secret.slice(-24)));
  });
});
