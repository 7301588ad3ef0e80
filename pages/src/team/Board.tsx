import "./board.css";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { Button } from "../ui/Button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { EmptyBoard } from "./EmptyBoard.tsx";
import { HypothesisForm } from "./forms.tsx";
import { HypothesisCard } from "./HypothesisCard.tsx";
import { OpenDecisions } from "./OpenDecisions.tsx";

/** The hypotheses, in creation order, so that existing cards do not move when one is added. */
export function Board() {
  const { view, me } = useRoom();
  const form = useDisclosure<"new">();
  const hypotheses = sortedEntries(view.value.hypotheses);
  const onlyScriptedHypothesis =
    me.value.canRespond && hypotheses.length === 1 && hypotheses[0]?.[1].by.origin === "system";
  return (
    <section class="stack" aria-label="Hypotheses">
      <div class="row board-header">
        <h2>Hypotheses</h2>
        <span class="muted small">{hypotheses.length}</span>
        {me.value.canRespond && (
          <Button class="push-right" size="small" icon="plus" {...form.getButtonProps("new")}>
            New hypothesis
          </Button>
        )}
      </div>
      {onlyScriptedHypothesis && (
        <p class="muted board-hint">
          Is the scripted teammate right? Run a check or two. Then rebut it, post your own hypothesis with a
          citation, and propose a mitigation.
        </p>
      )}
      {form.openName && me.value.canRespond && (
        <div class="panel panel-body">
          <HypothesisForm onClose={form.close} />
        </div>
      )}
      {hypotheses.map(([id, hypothesis]) => (
        <HypothesisCard key={id} id={id} hypothesis={hypothesis} />
      ))}
      {!hypotheses.length && !form.openName && <EmptyBoard />}
      <OpenDecisions />
    </section>
  );
}
