import { useEffect } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { updateStoredRoom } from "../client/room-storage.ts";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { loadFinishedRun } from "./finished-run.ts";
import { Report } from "./Report.tsx";

export function RoomDebrief() {
  const room = useRoom();
  // Reloads when notes change, because they can be added after the room has ended.
  const { value: run, error } = useAsyncValue(() => loadFinishedRun(room), [room.view.value.notes]);
  const score = run?.debrief.score;
  useEffect(() => {
    scrollTo(0, 0);
    if (score !== undefined) updateStoredRoom(room.id, { score });
  }, [score]);
  return (
    <div class="page">
      <ErrorMessage error={error} />
      {run ? <Report run={run} room={room} /> : !error && <Loading label="Loading the debrief" />}
    </div>
  );
}
