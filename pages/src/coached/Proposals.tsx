// Pending proposals and stakeholder questions.

import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { ApprovalCard } from "../room/ApprovalCard.tsx";
import { listUnansweredMessages, StakeholderQuestions } from "../room/StakeholderQuestions.tsx";

/** `pendingCount` also includes unanswered stakeholder questions. */
export function usePendingItems() {
  const view = useRoom().view.value;
  const proposals = sortedEntries(view.approvals).filter(
    ([, approval]) => approval.status === "awaiting_human",
  );
  return { proposals, pendingCount: proposals.length + listUnansweredMessages(view).length };
}

export function Proposals() {
  const { proposals, pendingCount } = usePendingItems();
  if (!pendingCount) return null;
  return (
    <section class="column proposals" aria-label="Proposals" tabIndex={-1}>
      <h2 class="visually-hidden">Proposals</h2>
      {proposals.map(([id, approval]) => (
        <ApprovalCard key={id} id={id} approval={approval} />
      ))}
      <StakeholderQuestions />
    </section>
  );
}
