import type { Run } from "../generated/engine.ts";
import { ApprovalCard } from "../room/ApprovalCard.tsx";
import { Button } from "../ui/Button.tsx";
import { focusSection } from "../ui/focus.ts";
import { formatPercent } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { useIsOnScreen } from "../ui/use-on-screen.ts";
import { useRun } from "./run.ts";
import { UnresolvedActions } from "./UnresolvedActions.tsx";
import { WriteBackNote } from "./WriteBackNote.tsx";

const SECTION_ID = "waiting";

/** Scrolls to the approval request that a call created. */
export function scrollToApproval({ approvalId }: Record<string, unknown>): void {
  requestAnimationFrame(() =>
    document.getElementById(`${SECTION_ID}-${approvalId}`)?.scrollIntoView({ block: "nearest" }),
  );
}

export const listPendingActions = (run: Run) =>
  run.actions.filter(({ status }) => status === "awaiting_human");

/** A keyboard shortcut past the evidence. It focuses the section, never an Approve button. */
export function SkipToApprovalsButton() {
  const { length } = listPendingActions(useRun().run);
  if (!length) return null;
  return (
    <Button size="small" tone="decide" icon="sign" onClick={() => focusSection(SECTION_ID)}>
      {length} waiting
    </Button>
  );
}

/** In the one-column layout, a request can arrive while the user has scrolled past the approvals. */
export function OffScreenApprovalsBar() {
  return useIsOnScreen(`#${SECTION_ID}`) ? null : (
    <div class="approvals-bar">
      <SkipToApprovalsButton />
    </div>
  );
}

export function PendingApprovals() {
  const { run, view } = useRun();
  const pending = listPendingActions(run);
  return (
    <section id={SECTION_ID} class="pending-approvals stack" tabIndex={-1} aria-label="Approvals">
      {pending.length > 1 && <h2 class="eyebrow">{pending.length} requests are waiting</h2>}
      {pending.length === 1 && <h2 class="visually-hidden">1 request is waiting</h2>}
      {pending.map(({ approvalId, confidence }) => {
        const approval = view.value.approvals[approvalId];
        const platformAction = approval?.action.platform;
        return (
          approval && (
            <div key={approvalId} id={`${SECTION_ID}-${approvalId}`}>
              <ApprovalCard id={approvalId} approval={approval}>
                {confidence !== null && (
                  <ConfidenceMeter
                    value={confidence}
                    threshold={platformAction?.kind === "block" ? run.bar : null}
                  />
                )}
                {platformAction?.kind === "write_back" && <WriteBackNote note={platformAction.note} />}
              </ApprovalCard>
            </div>
          )
        );
      })}
      {!pending.length && (
        <p class="panel nothing-pending muted">
          <Icon name="check" /> Nothing is waiting for a decision
        </p>
      )}
      <UnresolvedActions />
    </section>
  );
}

function ConfidenceMeter({ value, threshold }: { value: number; threshold: number | null }) {
  return (
    <p class="confidence-meter small">
      <span>
        <strong class="tabular-nums">{formatPercent(value)}</strong> <span class="muted">confidence</span>
      </span>
      <svg height="12" aria-hidden="true">
        <rect y="4" width="100%" height="4" rx="2" />
        <rect y="4" width={formatPercent(value)} height="4" rx="2" class="confidence-meter-value" />
        {threshold !== null && (
          <rect x={formatPercent(threshold)} width="2" height="12" class="confidence-meter-threshold" />
        )}
      </svg>
      {threshold !== null && <span class="muted tabular-nums">threshold {formatPercent(threshold)}</span>}
    </p>
  );
}
