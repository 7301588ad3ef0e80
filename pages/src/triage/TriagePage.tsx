import "./triage-page.css";
import { useState } from "preact/hooks";
import { fetchModelName } from "../client/health.ts";
import { requestJson } from "../client/http.ts";
import { listStoredRooms } from "../client/room-storage.ts";
import type { AlertFile, NewRun, SampleSummary, Severity } from "../generated/engine.ts";
import { Avatar } from "../ui/ActorLabel.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { useAsyncTask, useAsyncValue } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft-hooks.ts";
import { FileDrop } from "../ui/FileDrop.tsx";
import { Field, Form, focusOnMount } from "../ui/Form.tsx";
import { formatCount } from "../ui/format.ts";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { EmptyState, ErrorMessage, Loading } from "../ui/States.tsx";
import { formatUtcMinutes } from "./labels.ts";
import { startRun } from "./run.ts";
import { SeverityLabel } from "./SeverityLabel.tsx";

interface AlertSummary {
  id: string;
  title: string;
  severity: Severity;
  createdAt?: string;
}

type NamedFile = AlertFile & { name: string };

async function fetchSampleAlerts(): Promise<SampleSummary[]> {
  const { scenarios } = await requestJson<{ scenarios: SampleSummary[] }>("/api/scenarios");
  return scenarios.filter(({ modes }) => modes.includes("triage"));
}

export function TriagePage() {
  const { value: samples, error } = useAsyncValue(fetchSampleAlerts, []);
  const [file, setFile] = useDraft<NamedFile | null>("alert file", null);
  const [previousRunId, setPreviousRunId] = useDraft("previous run", "");
  const [restoredFile] = useState(file);
  const startTriage = (run: NewRun) =>
    startRun({ ...run, continueIn: listStoredRooms().find(({ id }) => id === previousRunId)?.token });
  return (
    <Page title="Triage">
      <div class="triage-page">
        <div class="triage-page-intro stack tight">
          <h1>Triage an alert</h1>
          <p class="muted">
            An agent analyses a Trend Vision One alert while you watch. It can only propose: a gate written in
            code decides whether to allow each action, require your approval, or deny it.
          </p>
        </div>
        <Panel title="This run">
          <AnalystInfo />
          <TenantSelect previousRunId={previousRunId} onChange={setPreviousRunId} />
        </Panel>
        <div class="triage-page-alerts stack">
          {file && (
            <div key={file} tabIndex={-1} ref={file === restoredFile ? undefined : focusOnMount}>
              <Panel
                title="Your alerts"
                note={`${formatCount(file.alerts.length, "alert")} in ${file.name}`}
                actions={
                  <Button size="small" tone="quiet" onClick={() => setFile(null)}>
                    Clear
                  </Button>
                }
              >
                <AlertList alerts={file.alerts} onSelect={({ alert }) => startTriage({ alert })} />
              </Panel>
            </div>
          )}
          <Panel title="Sample alerts" note="Each shows its expected outcome afterwards">
            <ErrorMessage error={error} />
            {samples && <AlertList alerts={samples} onSelect={({ id }) => startTriage({ alertId: id })} />}
            {!samples && !error && <Loading label="Loading the samples" />}
          </Panel>
        </div>
        <AlertUpload onRead={setFile} />
      </div>
    </Page>
  );
}

function AlertList<Alert extends AlertSummary>(props: {
  alerts: Alert[];
  onSelect(alert: Alert): Promise<void>;
}) {
  if (!props.alerts.length) return <EmptyState icon="file" title="There is no alert here" />;
  return (
    <ul class="alert-list">
      {props.alerts.map((alert) => (
        <li key={alert}>
          <SeverityLabel severity={alert.severity} />
          <p>
            <strong dir="auto">{alert.title}</strong>
            <span class="muted mono">
              {alert.id}
              {alert.createdAt && ` · ${formatUtcMinutes(alert.createdAt)}`}
            </span>
          </p>
          <AsyncButton
            icon="play"
            size="small"
            aria-label={`Triage ${alert.id}`}
            action={() => props.onSelect(alert)}
          >
            Triage
          </AsyncButton>
        </li>
      ))}
    </ul>
  );
}

function AnalystInfo() {
  const { value: model, error } = useAsyncValue(fetchModelName, []);
  if (model === undefined)
    return error ? <ErrorMessage error={error} /> : <Loading label="Finding the analyst" />;
  return (
    <div class="triage-page-analyst">
      <Avatar origin="agent" name="" />
      <p>
        <strong>{model ?? "Built-in analyst: rule-based, not a model"}</strong>
        <span class="muted small">
          {model
            ? "This model analyses the alert, so the alert's content goes to its provider."
            : "This deployment has no model key, so fixed rules read the alert. Nothing goes to a model provider."}
        </span>
      </p>
    </div>
  );
}

function TenantSelect({ previousRunId, onChange }: { previousRunId: string; onChange(id: string): void }) {
  const runs = listStoredRooms().filter(({ mode, agentToken }) => mode === "triage" && agentToken);
  return (
    <>
      {runs.length > 0 && (
        <Field label="Tenant">
          <select value={previousRunId} onChange={(event) => onChange(event.currentTarget.value)}>
            <option value="">A fresh one</option>
            {runs.map(({ id, title, usedAt }) => (
              <option key={id} value={id}>
                Continue after {title ?? "an earlier run"}, {formatUtcMinutes(usedAt)}
              </option>
            ))}
          </select>
        </Field>
      )}
      <p class="muted small">
        The tenant is simulated, so nothing real is blocked.{" "}
        {previousRunId && "The analyst will see the blocks already made there. "}Real alerts are in the{" "}
        <a href="/operator">operator's inbox</a>.
      </p>
    </>
  );
}

function AlertUpload({ onRead }: { onRead(file: NamedFile): void }) {
  const task = useAsyncTask();
  const parseAlerts = async (body: Blob, name: string) => {
    onRead({ ...(await requestJson<AlertFile>("/api/alerts/read", { body })), name });
  };
  return (
    <Panel title="Bring your own alert">
      <FileDrop
        label="Drop a JSON file, or choose one"
        hint="A Workbench alert, or a list response from its API"
        accept=".json,.txt"
        onFile={(file) => task.run(() => parseAlerts(file, file.name))}
      />
      {task.busy && <Loading label="Reading" />}
      <ErrorMessage error={task.error} />
      <Form
        keepValues
        tone="plain"
        submitLabel="Read it"
        draftName="pasted alert"
        onSubmit={({ getText }) => parseAlerts(new Blob([getText("json")]), "what you pasted")}
      >
        <Field label="Or paste it">
          <textarea
            name="json"
            class="mono"
            required
            rows={5}
            spellcheck={false}
            placeholder={'{ "id": "WB-…'}
          />
        </Field>
      </Form>
    </Panel>
  );
}
