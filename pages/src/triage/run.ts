import { requestJson } from "../client/http.ts";
import { type Room, useRoom } from "../client/room.ts";
import { enterRoom, loadUserName } from "../client/room-storage.ts";
import type { AlertView, CreatedRun, NewRun, Run } from "../generated/engine.ts";

/** Starts a run and navigates to its room. */
export async function startRun(run: NewRun): Promise<void> {
  enterRoom(
    await requestJson<CreatedRun>("/api/runs", { body: { name: loadUserName() || undefined, ...run } }),
  );
}

interface RunRoom extends Room {
  run: Run;
  alert: AlertView;
  isRealTenant: boolean;
  analystSeat: string;
}

export function useRun(): RunRoom {
  const room = useRoom();
  const { triage: run, alert, models, room: roomView } = room.view.value;
  const [analystSeat] = Object.keys(models);
  if (!run || !alert || !analystSeat) throw new Error("This room is not a triage run");
  return { ...room, run, alert, analystSeat, isRealTenant: roomView.tenant === "real" };
}
