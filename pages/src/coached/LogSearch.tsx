import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { ObservationViewer } from "../observations/ObservationViewer.tsx";
import { LogQueryForm } from "../room/LogQueryForm.tsx";
import { EmptyState } from "../ui/States.tsx";
import { ControlReceipt } from "./ControlReceipt.tsx";
import { useConsoleState } from "./console-state.ts";

export function LogSearch() {
  const { view, me, token } = useRoom();
  const { logFilter, pivot } = useConsoleState();
  const [latest] = sortedEntries(view.value.observations).findLast(([, { evidence }]) => !evidence) ?? [];
  return (
    <div class="stack">
      {me.value.canRespond && <LogQueryForm defaultWindow="1h" filter={logFilter} />}
      <ControlReceipt control="logs" />
      {latest && token && <ObservationViewer id={latest} onPivot={pivot} />}
      {!latest && (
        <EmptyState icon="search" title="No logs have been queried">
          Filter by a user, host or address from the evidence to cut the noise.
        </EmptyState>
      )}
    </div>
  );
}
