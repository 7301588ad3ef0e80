import type { Room } from "../client/room.ts";
import { AddNoteLengths, type Debrief } from "../generated/engine.ts";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { Field, Form } from "../ui/Form.tsx";
import { formatDuration } from "../ui/format.ts";
import { Panel } from "../ui/Panel.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";

const LISTS = [
  { followUp: false, title: "Notes", label: "What should be remembered?", submitLabel: "Add note" },
  { followUp: true, title: "Follow-ups", label: "What should be done next?", submitLabel: "Add follow-up" },
];

export function DebriefNotes({
  debrief: { notes, messages, seats },
  room,
}: {
  debrief: Debrief;
  room: Room | null;
}) {
  return (
    <>
      <div class="debrief-pair top">
        {LISTS.map(({ followUp, title, label, submitLabel }) => {
          const list = notes.filter((note) => note.followUp === followUp);
          return (
            <Panel key={title} title={title}>
              {list.length === 0 && <p class="muted">None yet.</p>}
              {list.map(({ by, text }, index) => (
                <div key={index} class="stack tight">
                  <ActorLabel actor={by} seats={seats} />
                  <Untrusted>{text}</Untrusted>
                </div>
              ))}
              {room?.me.value.seat && (
                <div class="screen-only">
                  <Form
                    inline
                    tone="plain"
                    submitLabel={submitLabel}
                    draftName={followUp ? "follow-up" : "note"}
                    onSubmit={({ getText }) => room.call("add_note", { text: getText("text"), followUp })}
                  >
                    <Field label={label}>
                      <input name="text" required maxLength={AddNoteLengths.text} autocomplete="off" />
                    </Field>
                  </Form>
                </div>
              )}
            </Panel>
          );
        })}
      </div>
      {messages.length > 0 && (
        <Panel title="Stakeholders">
          <ul class="divided-list">
            {messages.map(({ from, text, worldMs, reply }, index) => (
              <li key={index} class="stack tight">
                <Untrusted label={`Asked at ${formatDuration(worldMs)}`}>
                  {from}: {text}
                </Untrusted>
                {reply ? (
                  <>
                    <p>
                      <ActorLabel actor={reply.by} seats={seats} /> answered after{" "}
                      {formatDuration(reply.worldMs - worldMs)}
                    </p>
                    <Untrusted>{reply.text}</Untrusted>
                  </>
                ) : (
                  <strong>Never answered</strong>
                )}
              </li>
            ))}
          </ul>
        </Panel>
      )}
    </>
  );
}
