import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { ApprovalCard, isApprovalOpen } from "../room/ApprovalCard.tsx";
import { showDebrief } from "../room/navigation.ts";
import { listUnansweredMessages, StakeholderQuestions } from "../room/StakeholderQuestions.tsx";
import { Button } from "../ui/Button.tsx";
import { formatDuration } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { Panel } from "../ui/Panel.tsx";
import { VoteSummary } from "./Poll.tsx";
import { focusInPane } from "./pane.ts";
import { findLatestApproval, isMitigationOpen, listActiveHypotheses } from "./selectors.ts";

/** Everything that awaits a person: approval requests, stakeholder questions and this seat's votes. */
export function PendingItems() {
  const view = useRoom().view.value;
  const { approvals, room } = view;
  if (room.phase === "ended") return <EndingCard />;
  const requests = sortedEntries(approvals).filter(([, approval]) => isApprovalOpen(approval));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a column that scrolls must be reachable by keyboard
    <section id="waiting" class="column team-waiting" aria-label="Waiting" tabIndex={0}>
      {requests.map(([id, approval]) => (
        <ApprovalCard key={id} id={id} approval={approval}>
          {approval.mitigation && approval.status === "awaiting_human" && (
            <VoteSummary target={approval.mitigation} />
          )}
        </ApprovalCard>
      ))}
      <StakeholderQuestions />
      <TodoList hideIfEmpty={requests.length + listUnansweredMessages(view).length > 0} />
    </section>
  );
}

function EndingCard() {
  const { view, worldMs } = useRoom();
  const { resolved, ending } = view.value.room;
  return (
    <section id="waiting" tabIndex={-1} class="column team-waiting" aria-label="Ending">
      <div class={`panel ending stack ${resolved ? "resolved" : ""}`}>
        <p class="eyebrow">
          {resolved ? "Resolved" : "Ended"} after {formatDuration(worldMs.value)}
        </p>
        <h2>{ending}</h2>
        <p>The debrief has the cause, the score and what each seat did.</p>
        <Button tone="primary" size="large" onClick={() => showDebrief(true)}>
          Open the debrief
        </Button>
      </div>
    </section>
  );
}

function TodoList({ hideIfEmpty }: { hideIfEmpty: boolean }) {
  const { view, me } = useRoom();
  const { mitigations, ballots, tallies } = view.value;
  const openMitigations = sortedEntries(mitigations).filter(([, mitigation]) =>
    isMitigationOpen(view.value, mitigation),
  );
  const polls = [
    ...listActiveHypotheses(view.value).map(([id, { title }]) => ({ id, title })),
    ...openMitigations.map(([id, { card }]) => ({ id, title: card.title })),
  ];
  const todos = polls.flatMap((poll) => {
    const result = tallies[poll.id]?.result;
    if (result === "open" && !ballots[`${poll.id}/${me.value.id}`]) return { ...poll, verb: "Vote on" };
    if (result !== "passed" || !(poll.id in mitigations)) return [];
    const approval = findLatestApproval(view.value, poll.id);
    if (!approval) return { ...poll, verb: "Request approval for" };
    return approval.status === "expired" ? { ...poll, verb: "Approval expired. Request again for" } : [];
  });
  if (!me.value.canRespond || !todos.length) {
    return hideIfEmpty ? null : (
      <p class="panel nothing-pending muted">
        <Icon name="check" /> Nothing is waiting for {me.value.canRespond ? "you" : "a decision"}
      </p>
    );
  }
  return (
    <Panel class="team-todos" title="Waiting for you" note={todos.length}>
      <ul class="item-list">
        {todos.map(({ id, title, verb }) => (
          <li key={id}>
            <button type="button" onClick={() => focusInPane(id, "Board")}>
              <span>
                <span class="muted small">
                  {verb} {id}
                </span>
                <bdi>{title}</bdi>
              </span>
              <Icon name="right" />
            </button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
