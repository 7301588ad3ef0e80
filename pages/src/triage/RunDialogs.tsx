// Manual actions. They use the same tools and the same gate as the analyst's.
import { useState } from "preact/hooks";
import type { Classification, Indicator, ObjectType, Severity } from "../generated/engine.ts";
import { CitationPicker } from "../observations/CitationPicker.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Form, type FormValues } from "../ui/Form.tsx";
import { createRunDialogOpener, runDialog } from "./dialogs.ts";
import { CLASSIFICATION_LABELS, OBJECT_TYPE_LABELS, SEVERITY_LABELS } from "./labels.ts";
import { scrollToApproval } from "./PendingApprovals.tsx";
import { startRun, useRun } from "./run.ts";

/** The `maxItems` of `cites` in `submit_verdict`. */
const MAX_CITATIONS = 20;

const closeDialog = createRunDialogOpener(null);

export function RunDialogs() {
  const { verdict } = useRun().run;
  const dialog = runDialog.value;
  if (!dialog) return null;
  const title = {
    amend: verdict ? "Amend the verdict" : "Give the verdict",
    block: "Propose a block",
    isolate: "Propose isolating a host",
    again: "Run this alert again",
  }[dialog.name];
  return (
    <Dialog key={dialog.name} title={title} onClose={() => runDialog.peek() === dialog && closeDialog()}>
      {dialog.name === "amend" && <VerdictForm />}
      {dialog.name === "block" && <BlockForm indicator={dialog.indicator} />}
      {dialog.name === "isolate" && <IsolationForm />}
      {dialog.name === "again" && <RerunForm />}
    </Dialog>
  );
}

function SelectField(props: {
  label: string;
  name: string;
  options: [string, string][];
  defaultValue?: string;
}) {
  const [initialValue] = useState(props.defaultValue);
  return (
    <Field label={props.label}>
      <select name={props.name}>
        {props.options.map(([value, label]) => (
          <option key={value} value={value} selected={value === initialValue}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

function ConfidenceField({ value = 0.9 }: { value?: number }) {
  return (
    <Field label="Confidence" hint="%">
      <input
        name="confidence"
        type="number"
        required
        min={0}
        max={100}
        defaultValue={Math.round(value * 100)}
      />
    </Field>
  );
}

const getConfidence = ({ getText }: FormValues) => Number(getText("confidence")) / 100;

function VerdictForm() {
  const { run, alert, call } = useRun();
  // A snapshot, so that a verdict arriving later does not overwrite the user's input.
  const [verdict] = useState(run.verdict);
  const submit = (values: FormValues) =>
    call("submit_verdict", {
      classification: values.getText("classification") as Classification,
      severity: values.getText("severity") as Severity,
      confidence: getConfidence(values),
      summary: values.getText("summary"),
      techniques: values.getText("techniques").match(/[^\s,;]+/g) ?? [],
      cites: values.getAll("cites"),
    });
  return (
    <Form submitLabel="Record my verdict" draftName="verdict" onSubmit={submit} onClose={closeDialog}>
      {verdict && (
        <p class="muted">
          Your verdict replaces the current one. The earlier one stays on this page and in the log.
        </p>
      )}
      <div class="field-row">
        <SelectField
          label="Classification"
          name="classification"
          options={Object.entries(CLASSIFICATION_LABELS).map(([id, [label]]) => [id, label])}
          defaultValue={verdict?.classification ?? "inconclusive"}
        />
        <SelectField
          label="Severity"
          name="severity"
          options={Object.entries(SEVERITY_LABELS)}
          defaultValue={verdict?.severity ?? alert.heading.severity}
        />
        <ConfidenceField value={verdict?.confidence} />
      </div>
      <Field label="Summary" hint="What happened, and what to do next">
        <textarea name="summary" required rows={5} defaultValue={verdict?.summary} />
      </Field>
      <Field label="ATT&CK techniques" hint="Such as T1003.001">
        <input name="techniques" defaultValue={verdict?.techniques.join(", ")} />
      </Field>
      <CitationPicker limit={MAX_CITATIONS} defaultIds={verdict?.cites} />
    </Form>
  );
}

function ReasonField() {
  return (
    <>
      <Field label="Reason" hint="Goes on the approval card and into the log">
        <textarea name="reason" required rows={2} />
      </Field>
      <p class="muted small">
        It goes through the same gate as the analyst's, and needs the incident commander's approval.
      </p>
    </>
  );
}

function BlockForm({ indicator }: { indicator?: Indicator }) {
  const { call } = useRun();
  const submit = (values: FormValues) =>
    call("propose_ioc_block", {
      type: values.getText("type") as ObjectType,
      value: values.getText("value"),
      reason: values.getText("reason"),
      confidence: getConfidence(values),
    }).then(scrollToApproval);
  return (
    <Form
      submitLabel="Propose the block"
      draftName={`block ${indicator?.value ?? ""}`}
      onSubmit={submit}
      onClose={closeDialog}
    >
      <div class="field-row">
        <SelectField
          label="Type"
          name="type"
          options={Object.entries(OBJECT_TYPE_LABELS)}
          defaultValue={indicator?.type}
        />
        <ConfidenceField />
      </div>
      <Field label="Value">
        <input
          name="value"
          class="mono"
          required
          spellcheck={false}
          autocapitalize="off"
          defaultValue={indicator?.value}
        />
      </Field>
      <ReasonField />
    </Form>
  );
}

function IsolationForm() {
  const { alert, call } = useRun();
  const submit = (values: FormValues) =>
    call("propose_isolation", {
      host: values.getText("host"),
      reason: values.getText("reason"),
      confidence: getConfidence(values),
    }).then(scrollToApproval);
  return (
    <Form submitLabel="Propose the isolation" draftName="isolation" onSubmit={submit} onClose={closeDialog}>
      <div class="field-row">
        <SelectField label="Host" name="host" options={alert.hosts.map((host) => [host, host])} />
        <ConfidenceField />
      </div>
      <ReasonField />
    </Form>
  );
}

function RerunForm() {
  const { run, token } = useRun();
  const submit = ({ getText }: FormValues) => startRun({ again: token, note: getText("note") || undefined });
  return (
    <Form submitLabel="Start the new run" draftName="rerun" onSubmit={submit} onClose={closeDialog}>
      <p class="muted">It gets a room of its own in the same tenant, so it sees the blocks made here.</p>
      <Field label="Note to the analyst" hint="Optional">
        <textarea name="note" rows={3} placeholder="What it missed, or what you know" />
      </Field>
      {run.ruleBased && (
        <p class="muted small">The rule-based analyst cannot read a note. It is only kept with the run.</p>
      )}
    </Form>
  );
}
