import { useRoom } from "../client/room.ts";
import { Button } from "../ui/Button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { Panel } from "../ui/Panel.tsx";
import { AnswerForm } from "./forms.tsx";
import { listActiveHypotheses } from "./selectors.ts";

/** The scenario's decisions. A proposed answer is voted on like any mitigation. */
export function OpenDecisions() {
  const { view, me } = useRoom();
  const form = useDisclosure<string>();
  const { situation, room } = view.value;
  const open = situation?.decisions.filter((decision) => !decision.chosen) ?? [];
  if (!open.length || room.phase === "ended") return null;
  const { canRespond } = me.value;
  const hasHypothesis = listActiveHypotheses(view.value).length > 0;
  return (
    <Panel
      title="Open decisions"
      note={canRespond && !hasHypothesis ? "Post a hypothesis first" : open.length}
    >
      <ul class="divided-list">
        {open.map((decision) => (
          <li key={decision.id} class="stack">
            <div class="row decision-header">
              <p>{decision.prompt}</p>
              {canRespond && hasHypothesis && (
                <Button size="small" {...form.getButtonProps(decision.id)}>
                  Propose an answer
                </Button>
              )}
            </div>
            {form.openName === decision.id && <AnswerForm decision={decision} onClose={form.close} />}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
