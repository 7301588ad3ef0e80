import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { approveAndApply, DECOY_ACTION, Room, type RoomSocket, sampleHypothesis } from "../support/room.ts";

const site = await getSharedDeployment();

/** Waits for every patch sent so far, then compares the socket's view with a newly fetched one. */
async function assertViewIsCurrent(socket: RoomSocket, room: Room) {
  socket.send("ping");
  await socket.waitUntil(() => socket.frames.at(-1) === "pong");
  const fresh = await room.creator.person.getView();
  await socket.waitUntil(() => socket.view.feed.at(-1)?.seq === fresh.feed.at(-1)?.seq);
  // An event with no visible change has no patch, so `seq` may differ.
  assert.deepEqual({ ...socket.view, seq: fresh.seq }, fresh);
}

describe("sockets", { concurrency: true }, () => {
  test("live patches, and patches fetched by seq, both fold to a fresh view", async (t) => {
    const room = await Room.create(site, { clock: "stepped" });
    const { person, agent } = room.creator;
    const spectator = await room.addSpectator();
    const live = await spectator.openSocket();
    const cachedView = live.view;
    await agent.callTool("query_logs");
    await approveAndApply(room, DECOY_ACTION);
    const guest = await room.addSeat("Guest");
    await guest.agent.callTool("counter_hypothesis", { hypothesisId: "h1", evidence: "No", cites: ["o1"] });
    await agent.callTool("revise_hypothesis", { hypothesisId: "h1", confidence: 0.1 });
    await guest.agent.callTool("run_check", { checkId: "error_timeline" });
    await person.callTool("add_note", { text: "Check the flag" });
    await person.callTool("remove_seat", { seatId: guest.id });

    const reconnected = await spectator.openSocket(cachedView);
    t.after(() => [live.close(), reconnected.close()]);
    assert.deepEqual(reconnected.getFrames("view"), []);
    for (const socket of [live, reconnected]) await assertViewIsCurrent(socket, room);
    await approveAndApply(room);
    for (const socket of [live, reconnected]) await assertViewIsCurrent(socket, room);
    assert.equal(live.view.room.phase, "ended");
  });

  test("a client that is far behind, or ahead, gets a fresh view", async (t) => {
    const { person } = (await Room.create(site)).creator;
    const socket = await person.openSocket();
    t.after(() => socket.close());
    const early = socket.view;
    await Promise.all(
      Array.from({ length: 210 }, (_, n) => socket.tryCallTool("rename", { name: `Name ${n}` })),
    );
    for (const cachedView of [early, { ...early, seq: 9_999 }]) {
      const late = await person.openSocket(cachedView);
      t.after(() => late.close());
      await late.waitUntil(() => late.getFrames("view").length === 1);
      assert.equal(late.view.seats.s1?.name, "Name 209");
    }
  });

  test("a call's patch arrives before its result, and the token determines the actor", async (t) => {
    const { person, agent, id } = (await Room.create(site)).creator;
    const socket = await person.openSocket();
    t.after(() => socket.close());
    await agent.callTool("propose_hypothesis", sampleHypothesis);
    await socket.tryCallTool("propose_hypothesis", sampleHypothesis);
    assert.ok(socket.frames.at(-1)?.startsWith('{"result"'));
    assert.deepEqual(
      Object.values(socket.view.hypotheses).map(({ by }) => by),
      [
        { seat: id, origin: "agent" },
        { seat: id, origin: "human" },
      ],
    );
  });

  test("presence follows a seat's sockets, and an agent shows only after a real call", async (t) => {
    const room = await Room.create(site);
    const guest = await room.addSeat("Guest");
    const commanderSocket = await room.creator.person.openSocket();
    t.after(() => commanderSocket.close());
    const getGuestSeat = () => commanderSocket.view.seats[guest.id];
    const socket = await guest.person.openSocket();
    await guest.agent.get("/tools");
    await commanderSocket.waitUntil(() => getGuestSeat()?.connected);
    assert.equal((await guest.person.getView()).seats[guest.id]?.agentSeen, false);
    await guest.agent.callTool("get_room_state");
    await commanderSocket.waitUntil(() => getGuestSeat()?.agentSeen);
    socket.close();
    await commanderSocket.waitUntil(() => !getGuestSeat()?.connected);
    assert.equal(getGuestSeat()?.active, true);
  });

  test("the alarm ends a recovered incident with no request, and no periodic patches are sent", async (t) => {
    const room = await Room.create(site);
    await approveAndApply(room);
    const socket = await (await room.addSpectator()).openSocket();
    t.after(() => socket.close());
    await socket.waitUntil(() => socket.view.room.resolved, 40_000);
    assert.ok(socket.getFrames("patch").length <= 2, `${socket.getFrames("patch").length} patches`);
  });
});
