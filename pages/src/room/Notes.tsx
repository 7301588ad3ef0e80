import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { AddNoteLengths } from "../generated/engine.ts";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { Field, Form } from "../ui/Form.tsx";
import { Badge } from "../ui/Panel.tsx";
import { EmptyState } from "../ui/States.tsx";

export function Notes() {
  const { view, me, call } = useRoom();
  const notes = sortedEntries(view.value.notes).reverse();
  return (
    <div class="stack">
      {me.value.canAct && (
        <Form
          tone="plain"
          submitLabel="Add note"
          draftName="note"
          onSubmit={({ getText }) =>
            call("add_note", { text: getText("text"), followUp: getText("followUp") !== "" })
          }
        >
          <Field label="Note" hint="Goes into the report">
            <textarea name="text" required maxLength={AddNoteLengths.text} rows={2} />
          </Field>
          <label class="choice small">
            <input type="checkbox" name="followUp" /> This is a follow-up action
          </label>
        </Form>
      )}
      {!notes.length && <EmptyState title="No notes yet" />}
      <ul class="divided-list">
        {notes.map(([id, { by, text, followUp }]) => (
          <li key={id} class="stack tight">
            <p class="row small">
              <ActorLabel actor={by} /> {followUp && <Badge icon="flag">Follow-up</Badge>}
            </p>
            <p dir="auto">{text}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}
