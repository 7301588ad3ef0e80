import "./approval.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { signIfLocked } from "../client/passkey.ts";
import { type Room, useRoom } from "../client/room.ts";
import { APPROVAL_SECONDS, type Approval, DecideLengths } from "../generated/engine.ts";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { Field, Form, focusOnMount } from "../ui/Form.tsx";
import { formatDuration } from "../ui/format.ts";
import { Receipt } from "../ui/Receipt.tsx";
import { ErrorMessage } from "../ui/States.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";
import { AssuranceBadge } from "./AssuranceBadge.tsx";
import { ApprovalHeader } from "./action-status.tsx";
import { createDialogOpener } from "./navigation.ts";

const HOUR_MS = 3_600_000;

export const isApprovalOpen = ({ status }: Approval) =>
  ["awaiting_human", "granted", "approved", "sent"].includes(status);

/** The number of requests that await the current user's decision. */
export function countPendingDecisions({ view, me }: Room): number {
  const pending = Object.values(view.value.approvals).filter(({ status }) => status === "awaiting_human");
  return me.value.isCommander ? pending.length : 0;
}

interface Props {
  id: string;
  approval: Approval;
  /** Extra context for the decision, such as the votes. */
  children?: ComponentChildren;
}

/** An approval request in any status. It never takes focus, so a stray key press cannot approve it. */
export function ApprovalCard({ id, approval, children }: Props) {
  const { isCommander, canAct } = useRoom().me.value;
  const { card, status, words, reasons, reason, decidedBy, assurance, receipt } = approval;
  const isPending = status === "awaiting_human";
  return (
    <article class={`approval is-${status}`} aria-label={`Approval: ${card.title}`}>
      <ApprovalHeader
        action={approval}
        label={isPending && isCommander && canAct ? "Your decision" : undefined}
      >
        {(isPending || status === "granted") && <Countdown expiresAt={approval.expiresAt} />}
      </ApprovalHeader>
      <div class="approval-body stack">
        <div class="stack tight">
          <h3>{card.title}</h3>
          {card.target && (
            <p>
              <span class="muted">Target</span> <bdi class="mono">{card.target}</bdi>
            </p>
          )}
          <p>{card.consequence}</p>
          <p class="muted small">
            Requested by <ActorLabel actor={approval.by} />
          </p>
        </div>
        {words && <Untrusted label="Proposer's reason">{words}</Untrusted>}
        {children}
        {(isPending || status === "refused") && reasons.length > 0 && (
          <p class="muted small">{reasons.join(" ")}</p>
        )}
        {decidedBy && (
          <p class="row small">
            <span class="muted">
              {status === "declined" ? "Declined" : "Approved"} by <ActorLabel actor={decidedBy} />
            </span>
            {assurance && status !== "declined" && <AssuranceBadge assurance={assurance} />}
          </p>
        )}
        {reason && <Untrusted label="Incident commander's reason">{reason}</Untrusted>}
        {receipt && <Receipt receipt={receipt} />}
      </div>
      {canAct && (isPending || status === "granted") && (
        <ApprovalControls key={status} id={id} approval={approval} />
      )}
    </article>
  );
}

function Countdown({ expiresAt }: { expiresAt: number }) {
  const { now } = useRoom();
  if (!now.value) return null;
  const remainingMs = expiresAt - now.value;
  return (
    <span class="push-right tabular-nums" role="timer">
      {remainingMs < HOUR_MS ? formatDuration(remainingMs) : `${Math.floor(remainingMs / HOUR_MS)} h`} left
    </span>
  );
}

function ApprovalControls({ id: approvalId, approval }: Props) {
  const { view, me, call } = useRoom();
  const [task, [declining, setDeclining]] = [useAsyncTask(), useState(false)];
  const { lock, stateVersion, mode, tenant } = view.value.room;
  const { isCommander, canRespond, id: seatId } = me.value;
  const { action, status } = approval;
  const isPending = status === "awaiting_human";
  const applicableAction = !isPending && canRespond && mode === "team" && action.drill;
  const canWithdraw = approval.by.seat === seatId && !isCommander;
  // A triage run has no simulation: only an earlier approval increments its `stateVersion`.
  const isStale = mode !== "triage" && approval.version !== stateVersion;
  const mustEnrol = lock.required && !lock.credentialId && tenant !== "real";
  if (!isCommander && !applicableAction && !canWithdraw) return null;

  const approve = async () => {
    const assertion = await signIfLocked(lock, approval.challenge);
    await call("decide", { approvalId, decision: "approve", assertion, stateVersion });
  };
  const decline = (reason: string) => call("decide", { approvalId, decision: "reject", reason });
  if (declining) {
    return (
      <div class="approval-footer">
        <Form
          guarded
          submitLabel={isPending ? "Decline" : "Revoke approval"}
          draftName={`decline ${approvalId}`}
          onSubmit={({ getText }) => decline(getText("reason"))}
          onClose={() => setDeclining(false)}
        >
          <Field label="Reason" hint="The proposer reads this">
            <input name="reason" maxLength={DecideLengths.reason} ref={focusOnMount} />
          </Field>
        </Form>
      </div>
    );
  }
  return (
    <div class="approval-footer stack">
      {(isCommander || applicableAction) && isStale && (
        <p class="small">
          <strong>The incident has changed since this was {isPending ? "requested" : "approved"}.</strong>{" "}
          Check that it is still the right action.
        </p>
      )}
      <div class="approval-buttons">
        {isCommander && (
          <Button onClick={() => setDeclining(true)}>{isPending ? "Decline…" : "Revoke approval…"}</Button>
        )}
        {canWithdraw && (
          <Button
            guarded
            busy={task.busy}
            onClick={() => task.run(() => call("withdraw_request", { approvalId }))}
          >
            Withdraw request
          </Button>
        )}
        {isCommander && isPending && (
          <Button
            guarded
            tone="decide"
            icon={lock.required ? "lock" : "sign"}
            busy={task.busy}
            onClick={mustEnrol ? createDialogOpener({ name: "settings" }) : () => task.run(approve)}
          >
            {mustEnrol ? "Enrol a passkey first" : lock.required ? "Approve with passkey" : "Approve"}
          </Button>
        )}
        {applicableAction && (
          <Button
            guarded
            tone="primary"
            icon="bolt"
            busy={task.busy}
            onClick={() =>
              task.run(() =>
                call("apply_mitigation", {
                  actionId: applicableAction.id,
                  target: applicableAction.target,
                  stateVersion,
                }),
              )
            }
          >
            Apply now
          </Button>
        )}
      </div>
      <ErrorMessage error={task.error} />
      {isCommander && isPending && (
        <p class="muted small">
          {mode === "team"
            ? `An approval covers this action only, works once, and expires after ${APPROVAL_SECONDS} seconds.`
            : "Approving runs the action."}{" "}
          {lock.required ? "You sign it with your passkey." : "It uses your session token, not a passkey."}
        </p>
      )}
    </div>
  );
}
