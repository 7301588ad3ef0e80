// A read-only team room, for the rewind view.

import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { ActivityFeed } from "../room/ActivityFeed.tsx";
import { ApprovalCard, isApprovalOpen } from "../room/ApprovalCard.tsx";
import { Metrics } from "../room/Metrics.tsx";
import { Board } from "../team/Board.tsx";
import { Panel } from "../ui/Panel.tsx";

export function TeamBoard() {
  const approvals = sortedEntries(useRoom().view.value.approvals).filter(([, approval]) =>
    isApprovalOpen(approval),
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a board that scrolls must be reachable by keyboard
    <section class="rewind-team" aria-label="The board" tabIndex={0}>
      <div class="stack">
        <Metrics />
        <Board />
      </div>
      <div class="stack">
        {approvals.map(([id, approval]) => (
          <ApprovalCard key={id} id={id} approval={approval} />
        ))}
        <Panel title="Activity">
          <ActivityFeed />
        </Panel>
      </div>
    </section>
  );
}
