import assert from "node:assert/strict";
import type { NewRoom } from "../../pages/src/generated/engine.ts";
import { approveAndApply } from "../../tooling/client/drill-steps.ts";
import { type HttpResponse, Room, type RoomClient, type Site } from "../../tooling/client/room.ts";

export * from "../../tooling/client/drill-steps.ts";
export * from "../../tooling/client/room.ts";
export * from "../../tooling/client/socket.ts";

/** Runs `action`, and asserts that the room's view did not change. */
export async function assertRoomUnchanged(
  observer: RoomClient,
  action: () => Promise<unknown>,
): Promise<void> {
  const before = await observer.getView();
  await action();
  assert.deepEqual(await observer.getView(), before);
}

export const getErrorCodeOrStatus = ({ status, body }: HttpResponse): number | string =>
  body?.error?.code ?? status;

/** Creates a storefront outage on the stepped clock, and resolves it with its best ending. */
export async function createResolvedRoom(site: Site, options: NewRoom = {}): Promise<Room> {
  const room = await Room.create(site, { clock: "stepped", ...options });
  await room.creator.agent.callTool("run_check", { checkId: "pool_in_use" });
  await approveAndApply(room);
  assert.equal((await room.creator.agent.callTool("get_service_status")).resolved, true);
  return room;
}
