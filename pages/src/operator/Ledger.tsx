import { saveFile } from "../client/http.ts";
import type { LedgerEntry, LedgerEntryPage } from "../generated/operators.ts";
import { ActionBadge } from "../room/action-status.tsx";
import { formatActionName, formatUtcMinutes } from "../triage/labels.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Panel } from "../ui/Panel.tsx";
import { EmptyState } from "../ui/States.tsx";
import { Pager, usePagination } from "./Pager.tsx";
import { PolledList } from "./PolledList.tsx";
import { POLL_INTERVAL_MS, usePolling } from "./polling.ts";
import { OpenRunButton } from "./RunList.tsx";
import { requestOperatorJson, sendOperatorRequest } from "./session.ts";

export function Ledger() {
  const pages = usePagination();
  const ledger = usePolling(
    () => requestOperatorJson<LedgerEntryPage>(`/ledger?cursor=${pages.cursor}`),
    POLL_INTERVAL_MS,
    pages.cursor,
  );
  const exportButtons = ["csv", "json"].map((format) => (
    <AsyncButton
      key={format}
      size="small"
      icon="download"
      action={async () =>
        saveFile(`ledger.${format}`, await (await sendOperatorRequest(`/ledger.${format}`)).blob())
      }
    >
      {format.toUpperCase()}
    </AsyncButton>
  ));
  return (
    <div class="stack">
      <Panel title="Real actions" actions={exportButtons}>
        <PolledList
          value={ledger.value?.items}
          error={ledger.error}
          empty={
            <EmptyState icon="file" title="Nothing has been sent to the tenant">
              Every write is listed here before it is sent, and stays after its room is deleted.
            </EmptyState>
          }
        >
          {(entry) => <LedgerRow key={entry.runId + entry.approvalId} entry={entry} />}
        </PolledList>
      </Panel>
      <Pager pagination={pages} nextCursor={ledger.value?.cursor} />
    </div>
  );
}

function LedgerRow({ entry }: { entry: LedgerEntry }) {
  return (
    <li>
      <p class="operator-subject">
        <span>
          {formatActionName(entry)} <bdi class="mono">{entry.value}</bdi>
        </span>
        <span class="row muted small">
          <bdi class="mono">{entry.alertId}</bdi>
          <time>{formatUtcMinutes(entry.approvedAt)}</time>
          {entry.unattended ? <span>Unattended</span> : <bdi>Signed by {entry.approvedBy}</bdi>}
        </span>
        {!entry.undoneBy && <bdi class="muted small">{entry.detail}</bdi>}
      </p>
      <div class="row">
        <ActionBadge action={entry} />
        <OpenRunButton {...entry} />
      </div>
    </li>
  );
}
