import "../room/approval.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { requestJson } from "../client/http.ts";
import { signWithPasskey } from "../client/passkey.ts";
import type { Decide, Decision } from "../generated/engine.ts";
import type { Desk, LedgerEntry, LedgerEntryPage, Waiting } from "../generated/operators.ts";
import { ApprovalHeader, describeActionStatus } from "../room/action-status.tsx";
import { formatUtcMinutes } from "../triage/labels.ts";
import { SeverityLabel } from "../triage/SeverityLabel.tsx";
import { WriteBackNote } from "../triage/WriteBackNote.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { announce } from "../ui/announcer.ts";
import { Button } from "../ui/Button.tsx";
import { Field, Form, focusOnMount } from "../ui/Form.tsx";
import { formatCount } from "../ui/format.ts";
import { EmptyState, Loading } from "../ui/States.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";
import { POLL_INTERVAL_MS, usePolling } from "./polling.ts";
import { OpenRunButton } from "./RunList.tsx";
import { refreshCount, requestOperatorJson, takeOperatorSeat } from "./session.ts";

const getRequestKey = ({ runId, approvalId }: Waiting | LedgerEntry) => `${runId}/${approvalId}`;

/** Announces new requests to screen readers, whichever tab is open. */
export function useQueueAnnouncements(queue?: Waiting[]): void {
  const [announced] = useState(() => new Set<string>());
  useEffect(() => {
    const newKeys = queue?.map(getRequestKey).filter((key) => !announced.has(key)) ?? [];
    for (const key of newKeys) announced.add(key);
    if (queue && newKeys.length)
      announce(`${formatCount(queue.length, "request")} waiting for a decision`, { urgent: true });
  }, [queue]);
}

export function ApprovalQueue({ overview, queue }: { overview: Desk; queue?: Waiting[] }) {
  // Decided cards stay in place while the tab is open, so that no Approve button moves under the pointer.
  const [requests] = useState(() => new Map<string, Waiting>());
  // An approved action can still fail, so a decided card takes its status from the ledger.
  const ledger = usePolling(() => requestOperatorJson<LedgerEntryPage>("/ledger"), POLL_INTERVAL_MS).value;
  if (!queue) return <Loading />;
  for (const request of queue) requests.set(getRequestKey(request), request);
  if (!requests.size) {
    return (
      <EmptyState icon="check" title="Nothing is waiting for a decision">
        Requests from every run appear here, the most severe first.
      </EmptyState>
    );
  }
  const pendingKeys = new Set(queue.map(getRequestKey));
  return (
    <div class="operator-queue">
      {[...requests].map(([key, request]) => (
        <RequestCard
          key={key}
          overview={overview}
          request={request}
          isPending={pendingKeys.has(key)}
          entry={ledger?.items.find((entry) => getRequestKey(entry) === key)}
        />
      ))}
    </div>
  );
}

interface RequestCardProps {
  overview: Desk;
  request: Waiting;
  isPending: boolean;
  /** Set once the request has been approved, by anyone. */
  entry?: LedgerEntry;
}

function RequestCard({ overview, request, isPending, entry }: RequestCardProps) {
  const { runId, approvalId, card, words, note, reasons } = request;
  const [declining, setDeclining] = useState(false);
  const [decision, setDecision] = useState<Decision>();
  const article = useRef<HTMLElement>(null);
  const open = isPending && !decision && !entry;
  const status = open ? "awaiting_human" : decision === "reject" && "declined";
  const action = status ? ({ status } as const) : entry;
  const statusLabel = action && describeActionStatus(action)[0];
  useEffect(() => {
    if (decision && statusLabel) announce(`${statusLabel}: ${card.title}`, { urgent: true });
  }, [statusLabel, decision]);
  const decide = async (body: Omit<Decide, "approvalId">) => {
    const { token } = await takeOperatorSeat(runId, true);
    await requestJson(`/api/rooms/${runId}/approvals/${approvalId}`, { token, body });
    setDecision(body.decision);
    article.current?.focus();
    refreshCount.value++;
  };
  const approve = async () =>
    decide({
      decision: "approve",
      assertion: await signWithPasskey(request.challenge, overview.credentialId),
    });
  return (
    <article
      ref={article}
      tabIndex={-1}
      class={`approval ${open ? "is-awaiting_human" : ""}`}
      aria-label={`Approval: ${card.title}`}
    >
      <ApprovalHeader action={action} label={open ? "Your decision" : undefined} />
      <div class="approval-body stack">
        <div class="stack tight">
          <h2>{card.title}</h2>
          <p>
            <span class="muted">Target</span> <bdi class="mono">{card.target}</bdi>
          </p>
          <p>{card.consequence}</p>
        </div>
        <div class="operator-origin">
          <p class="operator-subject small">
            <bdi>{request.alertTitle}</bdi>
            <span class="row muted">
              <SeverityLabel severity={request.severity} /> <bdi class="mono">{request.alertId}</bdi>
            </span>
          </p>
          <OpenRunButton {...request} />
        </div>
        {words && <Untrusted label="Proposer's reason">{words}</Untrusted>}
        {note && <WriteBackNote note={note} />}
        {entry?.detail && !entry.undoneBy && <bdi class="small">{entry.detail}</bdi>}
        <p class="muted small">
          {reasons.join(" ")} {open && `The request expires at ${formatUtcMinutes(request.expiresAt)}.`}
        </p>
      </div>
      <div class="approval-footer stack">
        {declining && open ? (
          <Form
            guarded
            submitLabel="Decline"
            draftName={`decline ${getRequestKey(request)}`}
            onSubmit={({ getText }) => decide({ decision: "reject", reason: getText("reason") })}
            onClose={() => setDeclining(false)}
          >
            <Field label="Reason" hint="Goes in the run's record">
              <input name="reason" ref={focusOnMount} />
            </Field>
          </Form>
        ) : (
          <div class="approval-buttons">
            <Button disabled={!open} onClick={() => setDeclining(true)}>
              Decline…
            </Button>
            <AsyncButton
              guarded
              tone={open ? "decide" : "plain"}
              icon="lock"
              disabled={!open}
              action={approve}
            >
              Approve with passkey
            </AsyncButton>
          </div>
        )}
        <p class="muted small">
          {open
            ? "Approving runs the action. Deciding makes you incident commander of its run."
            : "The ledger lists every approved action, with its outcome."}
        </p>
      </div>
    </article>
  );
}
