import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import {
  CounterHypothesisLengths,
  type DecisionView,
  type Hypothesis,
  ProposeHypothesisLengths,
  ProposeMitigationLengths,
  ReviseHypothesisLengths,
} from "../generated/engine.ts";
import { CitationPicker } from "../observations/CitationPicker.tsx";
import { Field, Form, type FormValues, focusOnMount } from "../ui/Form.tsx";
import { listActiveHypotheses } from "./selectors.ts";

/** The `maxItems` of `cites` in the hypothesis tools. */
const MAX_CITATIONS = 8;

interface Props {
  /** The hypothesis id. */
  id: string;
  onClose(): void;
}

const getConfidence = ({ getText }: FormValues) => Number(getText("confidence")) / 100;

export function HypothesisForm({ onClose }: Pick<Props, "onClose">) {
  const { call } = useRoom();
  const submit = (values: FormValues) =>
    call("propose_hypothesis", {
      title: values.getText("title"),
      evidence: values.getText("evidence"),
      confidence: getConfidence(values),
      cites: values.getAll("cites"),
    });
  return (
    <Form submitLabel="Post hypothesis" draftName="hypothesis" onSubmit={submit} onClose={onClose}>
      <Field label="Suspected cause">
        <input name="title" required maxLength={ProposeHypothesisLengths.title} ref={focusOnMount} />
      </Field>
      <Field label="Evidence for it">
        <textarea name="evidence" required maxLength={ProposeHypothesisLengths.evidence} rows={2} />
      </Field>
      <CitationPicker limit={MAX_CITATIONS} />
      <ConfidenceField initialValue={0.6} />
    </Form>
  );
}

export function RebuttalForm({ id, onClose }: Props) {
  const { call } = useRoom();
  const submit = ({ getText, getAll }: FormValues) =>
    call("counter_hypothesis", { hypothesisId: id, evidence: getText("evidence"), cites: getAll("cites") });
  return (
    <Form submitLabel="Post rebuttal" draftName={`rebuttal ${id}`} onSubmit={submit} onClose={onClose}>
      <Field label="Evidence against it">
        <textarea
          name="evidence"
          required
          maxLength={CounterHypothesisLengths.evidence}
          rows={2}
          ref={focusOnMount}
        />
      </Field>
      <CitationPicker limit={MAX_CITATIONS} />
    </Form>
  );
}

export function RevisionForm({ id, hypothesis, onClose }: Props & { hypothesis: Hypothesis }) {
  const { call } = useRoom();
  const submit = (values: FormValues) =>
    call("revise_hypothesis", {
      hypothesisId: id,
      because: values.getText("because"),
      confidence: getConfidence(values),
      cites: values.getAll("cites"),
      withdraw: values.getText("withdraw") !== "",
    });
  return (
    <Form submitLabel="Post revision" draftName={`revision ${id}`} onSubmit={submit} onClose={onClose}>
      <Field label="What changed your mind">
        <input name="because" maxLength={ReviseHypothesisLengths.because} ref={focusOnMount} />
      </Field>
      <ConfidenceField initialValue={hypothesis.confidence} />
      <CitationPicker limit={MAX_CITATIONS} defaultIds={hypothesis.cites.map(({ id }) => id)} />
      <label class="choice">
        <input type="checkbox" name="withdraw" /> Withdraw it, and the mitigations based on it
      </label>
    </Form>
  );
}

export function MitigationForm({ id, onClose }: Props) {
  const { view, call } = useRoom();
  const { incident, situation } = view.value;
  const [actionId, setActionId] = useState("");
  const action = incident?.actions.find((item) => item.id === actionId);
  const targets = situation?.entities
    .filter(({ kind }) => action?.targets.includes(kind))
    .map(({ name }) => name);
  const submit = ({ getText }: FormValues) =>
    call("propose_mitigation", {
      hypothesisId: id,
      actionId,
      target: getText("target") || undefined,
      blastRadius: getText("blastRadius"),
    });
  return (
    <Form submitLabel="Put it to the vote" onSubmit={submit} draftName={`mitigation ${id}`} onClose={onClose}>
      <Field label="Action">
        <select
          name="actionId"
          required
          ref={focusOnMount}
          onInput={(event) => setActionId(event.currentTarget.value)}
        >
          <option value="">Choose…</option>
          {incident?.actions.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
      </Field>
      {action && <p class="muted small">{action.consequence}</p>}
      {action && action.targets.length > 0 && (
        <Field label="Target" hint="From the evidence read so far">
          <select key={actionId} name="target" required>
            {[...new Set([action.defaultTarget ?? "", ...(targets ?? [])])].map((name) => (
              <option key={name} value={name}>
                {name || "Choose…"}
              </option>
            ))}
          </select>
        </Field>
      )}
      <BlastRadiusField />
    </Form>
  );
}

export function AnswerForm({ decision, onClose }: Pick<Props, "onClose"> & { decision: DecisionView }) {
  const { view, call } = useRoom();
  const submit = ({ getText }: FormValues) =>
    call("propose_mitigation", {
      hypothesisId: getText("hypothesis"),
      actionId: `${decision.id}:${getText("option")}`,
      blastRadius: getText("blastRadius"),
    });
  return (
    <Form
      submitLabel="Put it to the vote"
      onSubmit={submit}
      draftName={`answer ${decision.id}`}
      onClose={onClose}
    >
      <fieldset class="stack tight" aria-label={decision.prompt}>
        {decision.options.map(({ id, label }, index) => (
          <label key={id} class="choice">
            <input type="radio" name="option" value={id} required ref={index ? undefined : focusOnMount} />
            {label}
          </label>
        ))}
      </fieldset>
      <Field label="Based on">
        <select name="hypothesis" required>
          {listActiveHypotheses(view.value).map(([id, { title }]) => (
            <option key={id} value={id}>
              {id}: {title}
            </option>
          ))}
        </select>
      </Field>
      <BlastRadiusField />
    </Form>
  );
}

function BlastRadiusField() {
  return (
    <Field label="Blast radius" hint="What could break if you are wrong">
      <input name="blastRadius" required maxLength={ProposeMitigationLengths.blastRadius} />
    </Field>
  );
}

function ConfidenceField({ initialValue }: { initialValue: number }) {
  const [value, setValue] = useState(Math.round(initialValue * 100));
  return (
    <Field label="Confidence" hint={`${value}%`}>
      <input
        type="range"
        name="confidence"
        value={value}
        onInput={(event) => setValue(event.currentTarget.valueAsNumber)}
      />
    </Field>
  );
}
