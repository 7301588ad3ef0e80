import type { RunAction } from "../generated/engine.ts";
import { AssuranceBadge } from "../room/AssuranceBadge.tsx";
import { ActionBadge } from "../room/action-status.tsx";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Button } from "../ui/Button.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";
import { createRunDialogOpener } from "./dialogs.ts";
import { formatActionName, formatUtcMinutes } from "./labels.ts";
import { scrollToApproval } from "./PendingApprovals.tsx";
import { useRun } from "./run.ts";

export function ActionsPanel() {
  const { run, alert, me } = useRun();
  return (
    <Panel
      title="Actions"
      note={run.actions.length || undefined}
      actions={
        me.value.canRespond && (
          <>
            <Button size="small" icon="plus" onClick={createRunDialogOpener({ name: "block" })}>
              Block…
            </Button>
            {alert.hosts.length > 0 && (
              <Button size="small" icon="plus" onClick={createRunDialogOpener({ name: "isolate" })}>
                Isolate…
              </Button>
            )}
          </>
        )
      }
    >
      {run.actions.length ? (
        <ul class="divided-list">
          {run.actions.map((action) => (
            <ActionItem key={action.approvalId} action={action} />
          ))}
        </ul>
      ) : (
        <p class="muted">
          {run.status === "running" ? "Nothing is proposed yet." : "Nothing was contained."}
        </p>
      )}
    </Panel>
  );
}

function describePolicyDecision({ gate, would }: RunAction): string {
  if (would) return "Not sent: the tenant is read-only";
  return {
    auto: "The gate allowed it to run unattended",
    human: "The gate required approval",
    refused: "The gate denied it",
  }[gate];
}

function ActionItem({ action }: { action: RunAction }) {
  const { view, me, call } = useRun();
  const { approvalId, kind, value, status, gate, reasons, assurance, detail, lapsesAt, undoable, undoneBy } =
    action;
  const approval = view.value.approvals[approvalId];
  const decider = gate === "human" && approval?.decidedBy;
  const name = formatActionName(action);
  const undoLabel = kind === "isolate" ? "Restore" : "Undo";
  return (
    <li class="stack tight" aria-label={`${name} ${value}`}>
      <div class="action-header">
        <h3>{name}</h3>
        <ActionBadge action={action} />
      </div>
      <bdi class="mono">{value}</bdi>
      {detail && !undoneBy && <bdi class="muted small">{detail}</bdi>}
      {decider && (
        <p class="row muted small">
          <span>
            {status === "declined" ? "Declined" : "Approved"} by <ActorLabel actor={decider} />
          </span>
          {assurance && status !== "declined" && <AssuranceBadge assurance={assurance} />}
        </p>
      )}
      {approval?.reason && <Untrusted label="Incident commander's reason">{approval.reason}</Untrusted>}
      <details class="action-reasons small" open={gate === "refused"}>
        <summary>{describePolicyDecision(action)}</summary>
        <div class="stack tight">
          <ul>
            {reasons.map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
          {approval && (
            <p class="muted">
              Requested by <ActorLabel actor={approval.by} />
            </p>
          )}
          {approval?.words && <Untrusted label="Proposer's reason">{approval.words}</Untrusted>}
        </div>
      </details>
      {(undoable || lapsesAt !== null) && !undoneBy && (
        <div class="row">
          {lapsesAt !== null && <span class="muted small">Expires {formatUtcMinutes(lapsesAt)}</span>}
          {undoable && me.value.canRespond && (
            <AsyncButton
              guarded
              class="push-right"
              size="small"
              icon="retry"
              aria-label={`${undoLabel} ${value}`}
              action={() => call("undo", { approvalId }).then(scrollToApproval)}
            >
              {undoLabel}
            </AsyncButton>
          )}
        </div>
      )}
    </li>
  );
}
