import { useState } from "preact/hooks";
import type { Inbox as Alerts, Dispatched, InboxAlert, RunSummaryPage } from "../generated/operators.ts";
import { formatUtcMinutes } from "../triage/labels.ts";
import { SeverityLabel } from "../triage/SeverityLabel.tsx";
import { announce } from "../ui/announcer.ts";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft-hooks.ts";
import { prefixError } from "../ui/error-text.ts";
import { Field } from "../ui/Form.tsx";
import { formatCount } from "../ui/format.ts";
import { Panel } from "../ui/Panel.tsx";
import { EmptyState, ErrorMessage } from "../ui/States.tsx";
import { Pager, usePagination } from "./Pager.tsx";
import { PolledList } from "./PolledList.tsx";
import { POLL_INTERVAL_MS, usePolling } from "./polling.ts";
import { OpenRunButton, RunBadges } from "./RunList.tsx";
import { refreshCount, requestOperatorJson } from "./session.ts";

const PERIOD_OPTIONS = { 1: "Last 24 hours", 7: "Last 7 days", 30: "Last 30 days", 365: "Last year" };
const SEVERITY_OPTIONS = {
  "": "Any",
  critical: "Critical",
  "critical,high": "High and above",
  "critical,high,medium": "Medium and above",
  low: "Low",
};

export function Inbox() {
  const [filter, setFilter] = useDraft("inbox filter", { days: "7", severity: "" });
  const [pages, [checkedIds, setCheckedIds]] = [usePagination(), useDraft<string[]>("inbox selection", [])];
  const [failures, setFailures] = useState<Dispatched[]>([]);
  const task = useAsyncTask();
  // The tenant's API is rate-limited, so alerts are polled slowly. Our own runs are polled often.
  const { value: inbox, error } = usePolling(
    () => {
      const since = new Date(Date.now() - Number(filter.days) * 86_400_000).toISOString();
      const query = new URLSearchParams({ since, severity: filter.severity, cursor: pages.cursor });
      return requestOperatorJson<Alerts>(`/alerts?${query}`);
    },
    60_000,
    JSON.stringify([filter, pages.cursor]),
  );
  const recentRuns = usePolling(() => requestOperatorJson<RunSummaryPage>("/runs"), POLL_INTERVAL_MS).value
    ?.items;

  const alerts = inbox?.alerts.map((alert) => ({
    ...alert,
    run: recentRuns?.find(({ alertId }) => alertId === alert.id) ?? alert.run,
  }));
  const untriagedIds = alerts?.filter(({ run }) => !run).map(({ id }) => id) ?? [];
  const selectedIds = checkedIds.filter((id) => untriagedIds.includes(id));
  const startRuns = async () => {
    const outcomes = await requestOperatorJson<Dispatched[]>("/runs", {
      alerts: selectedIds.map((alertId) => ({ alertId })),
    });
    const failed = outcomes.filter(({ error }) => error);
    announce(`${formatCount(outcomes.filter(({ started }) => started).length, "run")} started`, {
      urgent: true,
    });
    setFailures(failed);
    setCheckedIds(failed.map(({ alertId }) => alertId));
    refreshCount.value++;
  };
  const toggle = (id: string) =>
    setCheckedIds(
      selectedIds.includes(id) ? selectedIds.filter((otherId) => otherId !== id) : [...selectedIds, id],
    );
  const renderFilter = (label: string, key: keyof typeof filter, options: Record<string, string>) => (
    <Field label={label}>
      <select
        value={filter[key]}
        onChange={({ currentTarget }) => {
          setFilter({ ...filter, [key]: currentTarget.value });
          pages.setCursors([]);
        }}
      >
        {Object.entries(options).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </Field>
  );
  return (
    <div class="stack">
      <div class="row operator-filters">
        {renderFilter("Created", "days", PERIOD_OPTIONS)}
        {renderFilter("Severity", "severity", SEVERITY_OPTIONS)}
        <div class="row push-right">
          <Button tone="quiet" icon="retry" aria-label="Refresh" onClick={() => refreshCount.value++} />
          <Button
            busy={!untriagedIds.length}
            onClick={() => setCheckedIds(selectedIds.length ? [] : untriagedIds)}
          >
            {selectedIds.length ? "Select none" : "Select all"}
          </Button>
          <Button
            tone="primary"
            icon="play"
            busy={task.busy || !selectedIds.length}
            onClick={() => task.run(startRuns)}
          >
            Triage {selectedIds.length ? formatCount(selectedIds.length, "alert") : "selected"}
          </Button>
        </div>
      </div>
      <ErrorMessage error={task.error} />
      {failures.map(({ alertId, error }) => (
        <ErrorMessage key={alertId} error={error && prefixError(alertId, error)} />
      ))}
      <Panel title="Open alerts" note={inbox?.total ?? undefined}>
        <PolledList
          value={alerts}
          error={error}
          empty={
            <EmptyState icon="check" title="No open alerts match">
              Try a longer period, or any severity.
            </EmptyState>
          }
        >
          {(alert) => (
            <AlertRow
              key={alert.id}
              alert={alert}
              selected={selectedIds.includes(alert.id)}
              onToggle={() => toggle(alert.id)}
            />
          )}
        </PolledList>
      </Panel>
      <Pager pagination={pages} nextCursor={inbox?.cursor} />
    </div>
  );
}

function AlertRow({ alert, selected, onToggle }: { alert: InboxAlert; selected: boolean; onToggle(): void }) {
  const { id, title, severity, createdAt, run } = alert;
  return (
    <li>
      <label class="operator-alert">
        <input type="checkbox" disabled={!!run} checked={selected} onChange={onToggle} />
        <span class="operator-subject">
          <bdi>{title}</bdi>
          <span class="row muted small">
            <SeverityLabel severity={severity} /> <bdi class="mono">{id}</bdi>
            {Date.parse(createdAt) > 0 && <time>{formatUtcMinutes(createdAt)}</time>}
          </span>
        </span>
      </label>
      {run && (
        <div class="row push-right">
          <RunBadges run={run} />
          <OpenRunButton runId={run.runId} alertId={id} />
        </div>
      )}
    </li>
  );
}
