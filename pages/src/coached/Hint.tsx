import { useRoom } from "../client/room.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { GlossaryText } from "./Glossary.tsx";

const STEPS = [
  { name: "Where to look", buttonLabel: "Hint: where to look" },
  { name: "The concept", buttonLabel: "Next hint: the concept" },
  { name: "The reasoning", buttonLabel: "Last hint: the reasoning" },
];

interface Props {
  /** A topic, or a decision's id. */
  topic: string;
  /** The hint does not depend on the simulation's state, so it cannot be requested again. */
  isStatic?: boolean;
}

/** The hint steps given so far, and a button for the next. */
export function Hint({ topic, isStatic }: Props) {
  const { view, me, call } = useRoom();
  const steps = view.value.hints[topic]?.steps ?? [];
  const buttonLabel = STEPS[steps.length]?.buttonLabel ?? (isStatic ? null : "Get an updated hint");
  return (
    <div class="hint stack tight">
      <ol aria-live="polite">
        {steps.map((step, index) => (
          <li key={step}>
            <span class="eyebrow">{STEPS[index]?.name}</span> <GlossaryText text={step} />
          </li>
        ))}
      </ol>
      {me.value.canRespond && buttonLabel && (
        <AsyncButton tone="quiet" size="small" icon="bulb" action={() => call("request_hint", { topic })}>
          {buttonLabel}
        </AsyncButton>
      )}
    </div>
  );
}
