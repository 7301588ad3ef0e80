import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import type { DecisionView } from "../generated/engine.ts";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft-hooks.ts";
import { ControlReceipt, findLatestControl } from "./ControlReceipt.tsx";
import { GlossaryText } from "./Glossary.tsx";
import { Hint } from "./Hint.tsx";
import { useSubmission } from "./submission.ts";
import "./respond.css";

export function DecisionList() {
  const decisions = useRoom().view.value.situation?.decisions ?? [];
  // A decision made after mounting keeps its position, so that its receipt appears where the user clicked.
  const [decidedOnMount] = useState(() => decisions.flatMap(({ id, chosen }) => (chosen ? [id] : [])));
  const rank = ({ id }: DecisionView) => Number(decidedOnMount.includes(id));
  return (
    <ul class="response-list">
      {decisions
        .toSorted((a, b) => rank(a) - rank(b))
        .map((decision) => (
          <DecisionItem key={decision.id} decision={decision} />
        ))}
    </ul>
  );
}

function DecisionItem({ decision: { id, prompt, options, chosen } }: { decision: DecisionView }) {
  const { view, me, call } = useRoom();
  const [draft, setSelected] = useDraft(`decision ${id}`, "");
  const selected = me.value.canRespond ? draft : "";
  const task = useAsyncTask();
  const submission = useSubmission("Decide");
  const { receipts, room } = view.value;
  const controls = options.map((option) => `action:${id}:${option.id}`);
  const submit = (optionId: string) =>
    task.run(() =>
      call("submit_decision", { decisionId: id, optionId, stateVersion: room.stateVersion }).then(
        submission.focusApproval,
      ),
    );
  return (
    <li class="stack">
      <h3 id={`decision-${id}`} class={chosen ? "muted" : undefined}>
        <GlossaryText text={prompt} />
      </h3>
      {chosen ? (
        <p>
          <span class="eyebrow">Decided</span> {options.find((option) => option.id === chosen)?.label}
        </p>
      ) : (
        <>
          <fieldset class="options" aria-labelledby={`decision-${id}`} disabled={!me.value.canRespond}>
            {options.map((option) => (
              <label key={option.id}>
                <input
                  type="radio"
                  name={id}
                  checked={option.id === selected}
                  onChange={() => setSelected(option.id)}
                />
                {option.label}
              </label>
            ))}
          </fieldset>
          {selected && (
            <Button guarded tone="decide" icon="sign" busy={task.busy} onClick={() => submit(selected)}>
              {submission.label}
            </Button>
          )}
          <Hint topic={id} isStatic />
        </>
      )}
      <ControlReceipt control={findLatestControl(receipts, controls)} error={task.error} />
    </li>
  );
}
