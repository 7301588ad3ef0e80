import assert from "node:assert/strict";
import { globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { after, test } from "node:test";
import { generateMissingSecrets, mergeSettings } from "../../tooling/settings.ts";
import { findFreePort, startServer } from "../../tooling/wrangler.ts";
import {
  approveAndApply,
  assertApiError,
  DECOY_ACTION,
  expectOk,
  FIX_ACTION,
  getErrorCodeOrStatus,
  Room,
  requestApproval,
  sampleHypothesis,
  sendRequest,
} from "../support/room.ts";
import { waitUntil } from "../support/triage.ts";

const storageDirectory = mkdtempSync(join(tmpdir(), "countersign-storage-"));
const options = {
  settings: mergeSettings(generateMissingSecrets({})),
  port: await findFreePort(),
  storageDirectory,
};
let site = await startServer(options);
after(async () => {
  await site.stop();
  rmSync(storageDirectory, { recursive: true });
});

async function assertRecordVerifies({ creator }: Room) {
  const { body } = await sendRequest(site, "POST", "/api/verify", {
    body: await creator.person.get("/record"),
  });
  assert.equal(body.valid, true, body.reason);
}

test("a room survives the runtime being killed", async () => {
  const room = await Room.create(site, { clock: "stepped" });
  const { person, agent } = room.creator;
  await approveAndApply(room, DECOY_ACTION);
  const [guest, removed] = [await room.addSeat("Guest"), await room.addSeat("Removed")];
  await person.callTool("remove_seat", { seatId: removed.id });
  const socket = await person.openSocket();
  // Enough entries for a snapshot, so that loading both restores and replays.
  await Promise.all(
    Array.from({ length: 130 }, (_, n) => socket.tryCallTool("rename", { name: `Name ${n}` })),
  );
  const idempotentArgs = { ...sampleHypothesis, idempotencyKey: "before the crash" };
  const first = await guest.agent.tryCallTool("propose_hypothesis", idempotentArgs);
  expectOk(await person.decideApproval(await requestApproval([guest.agent, agent])));
  const before = await person.getView();

  await site.restart();

  assert.equal((await guest.person.getView()).seats[room.creator.id]?.connected, false);
  const reconnected = await person.openSocket(socket.view);
  await reconnected.waitUntil(() => reconnected.getFrames("patch").length >= 2);
  const getPersistentState = ({ feed: _, seq: __, ...rest }: typeof before) => rest;
  assert.deepEqual(getPersistentState(await person.getView()), getPersistentState(before));
  assert.deepEqual(getPersistentState(reconnected.view), getPersistentState(before));
  reconnected.close();
  assertApiError(await removed.person.send("GET", ""), "unauthorized", 401);
  assert.deepEqual(await guest.agent.tryCallTool("propose_hypothesis", idempotentArgs), first);
  assert.equal((await guest.agent.callTool("apply_mitigation", { actionId: FIX_ACTION })).applied, true);
  assert.equal((await person.get("/debrief")).endingId, "recovered_at_a_cost");
  await assertRecordVerifies(room);
});

test("a room is deleted 90 days after its last use, unless it is kept", async () => {
  const [unused, recent, kept] = await Promise.all([Room.create(site), Room.create(site), Room.create(site)]);
  expectOk(await kept.creator.person.send("PATCH", "/settings", { keep: true }));
  await site.stop();
  for (const file of globSync("**/countersign-room-Room/*.sqlite", { cwd: storageDirectory })) {
    if (file.endsWith("metadata.sqlite")) continue;
    using database = new DatabaseSync(join(storageDirectory, file));
    const setLastVisit = database.prepare(
      "UPDATE kept SET value = json_set(value, '$.last_visit', CAST(? AS INTEGER)) WHERE value ->> 'invite' = ?",
    );
    for (const [room, days] of [
      [unused, 92],
      [recent, 89],
      [kept, 400],
    ] as const)
      setLastVisit.run(Date.now() - days * 86_400_000, room.invite);
  }
  site = await startServer({ ...options, port: await findFreePort() });

  // An invalid invite loads the room, and does not count as a use.
  const tryInvalidInvite = async ({ id }: Room) =>
    getErrorCodeOrStatus(
      await sendRequest(site, "POST", `/api/rooms/${id}/seats`, { body: { invite: "wrong" } }),
    );
  await Promise.all([recent, kept].map(tryInvalidInvite));
  await waitUntil(
    () => tryInvalidInvite(unused),
    (code) => code === "not_found",
  );
  assert.deepEqual(await Promise.all([recent, kept].map(tryInvalidInvite)), ["forbidden", "forbidden"]);
});
