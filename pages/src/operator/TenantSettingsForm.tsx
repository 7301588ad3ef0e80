import { useLayoutEffect, useState } from "preact/hooks";
import type { Desk, TenantSettings } from "../generated/operators.ts";
import { useDraft } from "../ui/draft-hooks.ts";
import { Field, Form, type FormValues } from "../ui/Form.tsx";
import { Badge, Panel } from "../ui/Panel.tsx";
import { Warning } from "../ui/States.tsx";
import { signChange } from "./session.ts";

const FIELD_LABELS = {
  mode: "Writes",
  own: "Your own domains and ranges",
  bar: "Confidence threshold",
  runBudget: "Limit per run",
  dayBudget: "Limit per 24 hours",
};

type FieldName = keyof typeof FIELD_LABELS;
type FieldValues = Record<FieldName, string>;
/** For each edited field, its new value and the saved value that the edit started from. */
type Edits = Partial<Record<FieldName, { value: string; base: string }>>;

const toFieldValues = ({ readOnly, own, bar, runBudget, dayBudget }: TenantSettings): FieldValues => ({
  mode: readOnly ? "read-only" : "allowed",
  own: own.join("\n"),
  bar: `${bar ?? ""}`,
  runBudget: `${runBudget}`,
  dayBudget: `${dayBudget}`,
});

const toSettings = ({ getText }: FormValues): TenantSettings => ({
  readOnly: getText("mode") !== "allowed",
  own: getText("own")
    .split(/[\n,]/)
    .map((entry) => entry.trim())
    .filter(Boolean),
  bar: getText("bar") ? Number(getText("bar")) : null,
  runBudget: Number(getText("runBudget")),
  dayBudget: Number(getText("dayBudget")),
});

/** Fields that the user has not edited follow the saved settings, including another operator's changes. */
export function TenantSettingsForm({ overview }: { overview: Desk }) {
  const { settings, revision, changedBy } = overview;
  const savedValues = toFieldValues(settings);
  const [edits, setEdits] = useDraft<Edits>("settings", {});
  const [replacedRevision, setReplacedRevision] = useState<number>();
  const saved = replacedRevision !== undefined && revision > replacedRevision;
  useLayoutEffect(() => {
    if (saved) setEdits(undefined);
  }, [saved]);

  const getValue = (name: FieldName) => edits[name]?.value ?? savedValues[name];
  const getInputProps = (name: FieldName) => ({
    name,
    value: getValue(name),
    onInput({ currentTarget: { value } }: { currentTarget: { value: string } }) {
      setReplacedRevision(undefined);
      setEdits({ ...edits, [name]: { value, base: edits[name]?.base ?? savedValues[name] } });
    },
  });
  const conflicts = (Object.keys(edits) as FieldName[]).filter(
    (name) => ![edits[name]?.base, edits[name]?.value].includes(savedValues[name]),
  );
  const saveSettings = async (values: FormValues) => {
    setReplacedRevision(undefined);
    await signChange(overview, { settings: { revision, to: toSettings(values) } });
    setReplacedRevision(revision);
  };
  return (
    <Panel
      title="What Countersign may do"
      class="operator-policy"
      note={changedBy ? <bdi>Signed by {changedBy}</bdi> : "Read-only until an operator signs otherwise"}
    >
      <div>
        <Form keepValues submitLabel="Sign and save" onSubmit={saveSettings}>
          <fieldset>
            <legend class="label">{FIELD_LABELS.mode}</legend>
            <label class="choice">
              <input
                type="radio"
                {...getInputProps("mode")}
                value="read-only"
                checked={getValue("mode") === "read-only"}
              />
              Read-only: show what would have been done
            </label>
            <label class="choice">
              <input
                type="radio"
                {...getInputProps("mode")}
                value="allowed"
                checked={getValue("mode") === "allowed"}
              />
              Allow writes to the tenant
            </label>
          </fieldset>
          <Field label={FIELD_LABELS.own} hint="One on each line. These are never blocked">
            <textarea
              {...getInputProps("own")}
              rows={5}
              class="mono"
              spellcheck={false}
              placeholder={"example.com\n203.0.113.0/24"}
            />
          </Field>
          <fieldset class="stack operator-unattended">
            <legend class="label">Unattended blocks</legend>
            <p class="muted small">
              A block of a value that a sensor saw in the alert can run without approval. Every other action
              requires approval with a passkey.
            </p>
            <div class="operator-limits">
              <Field label={FIELD_LABELS.bar} hint="Such as 0.9">
                <input
                  {...getInputProps("bar")}
                  type="number"
                  step="any"
                  placeholder="None: always require approval"
                />
              </Field>
              {(["runBudget", "dayBudget"] as const).map((name) => (
                <Field key={name} label={FIELD_LABELS[name]}>
                  <input {...getInputProps(name)} type="number" required min={0} />
                </Field>
              ))}
            </div>
          </fieldset>
          {!saved &&
            conflicts.map((name) => (
              <Warning key={name}>
                While you were editing, <bdi>{changedBy ?? "the deployment"}</bdi> changed “
                {FIELD_LABELS[name]}” to{" "}
                <bdi class="mono">{savedValues[name].replaceAll("\n", ", ") || "nothing"}</bdi>. Saving
                replaces that with your value.
              </Warning>
            ))}
        </Form>
        <p role="status" class="operator-saved">
          {saved && (
            <Badge tone="good" icon="check">
              Saved. It applies to open runs immediately
            </Badge>
          )}
        </p>
      </div>
    </Panel>
  );
}
