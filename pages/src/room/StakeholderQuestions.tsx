import { useRoom } from "../client/room.ts";
import { type RoomState, sortedEntries } from "../client/room-state.ts";
import { AnswerMessageLengths } from "../generated/engine.ts";
import { Field, Form } from "../ui/Form.tsx";
import { formatDuration } from "../ui/format.ts";
import { Panel } from "../ui/Panel.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";

export const listUnansweredMessages = ({ messages }: RoomState) =>
  sortedEntries(messages).filter(([, { reply }]) => !reply);

/** Each unanswered stakeholder message, with a reply form. */
export function StakeholderQuestions() {
  const { view, me, call, worldMs } = useRoom();
  return listUnansweredMessages(view.value).map(([messageId, message]) => (
    <Panel
      key={messageId}
      title="A stakeholder is asking"
      note={`for ${formatDuration(worldMs.value - message.worldMs)}`}
    >
      <Untrusted label={message.from}>{message.text}</Untrusted>
      {me.value.canRespond && (
        <Form
          inline
          submitLabel="Send"
          draftName={`reply ${messageId}`}
          onSubmit={({ getText }) => call("answer_message", { messageId, text: getText("text") })}
        >
          <Field label="Your answer">
            <input name="text" required maxLength={AnswerMessageLengths.text} />
          </Field>
        </Form>
      )}
    </Panel>
  ));
}
