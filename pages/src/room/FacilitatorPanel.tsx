import { useRoom } from "../client/room.ts";
import { type AnswerKey, SendMessageLengths } from "../generated/engine.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { Field, Form } from "../ui/Form.tsx";
import { ErrorMessage } from "../ui/States.tsx";
import { createDialogOpener } from "./navigation.ts";

/** The room owner's controls for a drill. */
export function FacilitatorPanel() {
  const { view, me, call } = useRoom();
  const { clock, clockKind } = view.value.room;
  return (
    <div class="stack">
      <div class="row">
        {clockKind === "live" && (
          <AsyncButton
            guarded
            icon={clock.paused ? "play" : "pause"}
            action={() => (clock.paused ? call("start_clock", {}) : call("pause_clock", {}))}
          >
            {clock.paused ? "Resume the clock" : "Pause the clock"}
          </AsyncButton>
        )}
        <Button icon="flag" onClick={createDialogOpener({ name: "end" })}>
          End the drill
        </Button>
      </div>
      {me.value.seat?.kind === "facilitator" ? (
        <AnswerKeyPanel withEvents />
      ) : (
        <div class="row">
          <AsyncButton guarded icon="bolt" action={() => call("fire_event", { eventId: "next" })}>
            Trigger the next event now
          </AsyncButton>
        </div>
      )}
      <h3 class="eyebrow">Send a stakeholder's question</h3>
      <Form
        tone="plain"
        submitLabel="Send message"
        draftName="stakeholder question"
        onSubmit={({ getText }) => call("send_message", { from: getText("from"), text: getText("text") })}
      >
        <Field label="From">
          <input name="from" required maxLength={SendMessageLengths.from} placeholder="Head of support" />
        </Field>
        <Field label="Their question">
          <textarea name="text" required maxLength={SendMessageLengths.text} rows={2} />
        </Field>
      </Form>
    </div>
  );
}

/** Collapsed by default, because the facilitator's screen is often shared. */
export function AnswerKeyPanel({ withEvents }: { withEvents?: boolean }) {
  const { view, requestJson, call } = useRoom();
  const { value: answerKey, error } = useAsyncValue(
    () => requestJson<AnswerKey>("/answer"),
    [view.value.situation],
  );
  if (!answerKey) return <ErrorMessage error={error} />;
  return (
    <>
      <details class="collapsible">
        <summary>Answer key (facilitator only)</summary>
        <div class="stack">
          <p>{answerKey.cause}</p>
          <ol class="numbered-list">
            {answerKey.way.map((step) => (
              <li key={step}>{step}</li>
            ))}
          </ol>
          <p class="muted small">
            Variant {answerKey.variant}, seed {answerKey.seed}
          </p>
        </div>
      </details>
      {withEvents && (
        <details class="collapsible">
          <summary>Events you can trigger ({answerKey.events.length})</summary>
          <ul class="stack">
            {answerKey.events.map(({ id, text }) => (
              <li key={id} class="row">
                <p>{text}</p>
                <AsyncButton
                  guarded
                  size="small"
                  icon="bolt"
                  action={() => call("fire_event", { eventId: id })}
                >
                  Trigger now
                </AsyncButton>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
