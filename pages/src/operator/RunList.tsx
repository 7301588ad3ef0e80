import { RequestError } from "../client/errors.ts";
import { removeStoredRoom } from "../client/room-storage.ts";
import type { Desk, Dispatched, RunSummary, RunSummaryPage } from "../generated/operators.ts";
import { CLASSIFICATION_LABELS, formatUtcMinutes } from "../triage/labels.ts";
import { RunBadge } from "../triage/RunBadge.tsx";
import { SeverityLabel } from "../triage/SeverityLabel.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { announce } from "../ui/announcer.ts";
import { Badge, Panel } from "../ui/Panel.tsx";
import { EmptyState } from "../ui/States.tsx";
import { Pager, usePagination } from "./Pager.tsx";
import { PolledList } from "./PolledList.tsx";
import { POLL_INTERVAL_MS, usePolling } from "./polling.ts";
import { openRun, refreshCount, requestOperatorJson, signChange } from "./session.ts";

export function RunList({ overview }: { overview: Desk }) {
  const pages = usePagination();
  const runs = usePolling(
    () => requestOperatorJson<RunSummaryPage>(`/runs?cursor=${pages.cursor}`),
    POLL_INTERVAL_MS,
    pages.cursor,
  );
  return (
    <div class="stack">
      <Panel title="Runs" note="Newest first. Deleting one leaves its actions in the ledger">
        <PolledList
          value={runs.value?.items}
          error={runs.error}
          empty={
            <EmptyState icon="play" title="No runs yet">
              Start one from the inbox.
            </EmptyState>
          }
        >
          {(run) => <RunRow key={run.runId} overview={overview} run={run} />}
        </PolledList>
      </Panel>
      <Pager pagination={pages} nextCursor={runs.value?.cursor} />
    </div>
  );
}

function RunRow({ overview, run }: { overview: Desk; run: RunSummary }) {
  const { alertId, runId } = run;
  const rerunAlert = async () => {
    const [outcome] = await requestOperatorJson<Dispatched[]>("/runs", {
      alerts: [{ alertId, after: runId }],
    });
    if (outcome?.error) throw new RequestError(outcome.error);
    if (!outcome?.started) {
      throw new RequestError({
        code: "superseded",
        message: "This alert has a newer run.",
        recovery: "Open that one.",
      });
    }
    announce(`A new run on ${alertId} has started`, { urgent: true });
    refreshCount.value++;
  };
  const deleteRun = async () => {
    await signChange(overview, { deleteRoom: runId });
    removeStoredRoom(runId);
    announce(`The run on ${alertId} is deleted`, { urgent: true });
  };
  return (
    <li aria-label={`Run on ${alertId}`}>
      <p class="operator-subject">
        <bdi>{run.title}</bdi>
        <span class="row muted small">
          <SeverityLabel severity={run.severity} /> <bdi class="mono">{alertId}</bdi>
          {run.startedAt && <time>{formatUtcMinutes(run.startedAt)}</time>}
          {run.commander && <bdi>Incident commander: {run.commander}</bdi>}
        </span>
      </p>
      <div class="row">
        <RunBadges run={run} />
      </div>
      <div class="row">
        <OpenRunButton {...run} />
        <AsyncButton size="small" tone="quiet" confirmLabel="Press again to run" action={rerunAlert}>
          Run again
        </AsyncButton>
        <AsyncButton
          size="small"
          tone="quiet"
          icon="lock"
          confirmLabel="Delete permanently"
          action={deleteRun}
        >
          Delete
        </AsyncButton>
      </div>
    </li>
  );
}

export function RunBadges({ run }: { run: RunSummary }) {
  return (
    <>
      {run.status !== "finished" && <RunBadge status={run.status} />}
      {run.classification && <Badge>{CLASSIFICATION_LABELS[run.classification][0]}</Badge>}
      {run.heldBack > 0 && <Badge icon="eye">{run.heldBack} not sent (read-only)</Badge>}
      {run.underWay > 0 && <Badge icon="clock">{run.underWay} in progress</Badge>}
      {run.troubled > 0 && <Badge tone="fault">{run.troubled} to check</Badge>}
      {run.waiting > 0 && <Badge tone="decide">{run.waiting} waiting</Badge>}
    </>
  );
}

export function OpenRunButton({ runId, alertId }: { runId: string; alertId: string }) {
  return (
    <AsyncButton size="small" aria-label={`Open the run on ${alertId}`} action={() => openRun(runId)}>
      Open
    </AsyncButton>
  );
}
