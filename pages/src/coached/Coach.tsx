// The agent's captions, the scripted next step, and hints.
import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import type { Guidance } from "../generated/engine.ts";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Button } from "../ui/Button.tsx";
import { formatCount } from "../ui/format.ts";
import { Badge } from "../ui/Panel.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";
import { useConsoleState } from "./console-state.ts";
import { useOpenEvidence } from "./evidence.ts";
import { Hint } from "./Hint.tsx";
import { canSpeak, soundEnabled } from "./speech.ts";
import "./coach.css";

export function Coach() {
  const { view, me } = useRoom();
  const [hintsOpen, setHintsOpen] = useState(false);
  const lines = sortedEntries(view.value.guidance);
  const latest = lines.at(-1)?.[1];
  return (
    <section class="panel coach stack" aria-label="Coach" tabIndex={-1}>
      <div class="row">
        <h2>{latest ? <ActorLabel actor={latest.by} /> : "Next step"}</h2>
        {!latest && <Badge icon="system">Scripted coach</Badge>}
        {latest && latest.tone !== "calm" && <Badge tone="agent">{latest.tone}</Badge>}
        {me.value.canRespond && (
          <div class="row push-right">
            {canSpeak && me.value.seat?.agentSeen && (
              <Button
                size="small"
                icon="chat"
                aria-pressed={soundEnabled.value}
                onClick={() => (soundEnabled.value = !soundEnabled.value)}
              >
                Read aloud
              </Button>
            )}
            <Button
              size="small"
              icon="bulb"
              aria-expanded={hintsOpen}
              onClick={() => setHintsOpen(!hintsOpen)}
            >
              Hints
            </Button>
          </div>
        )}
      </div>
      {latest ? <Caption line={latest} /> : <NextStep />}
      {latest && (
        <details>
          <summary class="muted small">
            {lines.length > 1 ? `${formatCount(lines.length - 1, "earlier line")}, and the` : "The"} scripted
            next step
          </summary>
          <div class="stack">
            <NextStep />
            {lines
              .slice(0, -1)
              .reverse()
              .map(([id, line]) => (
                <Caption key={id} line={line} />
              ))}
          </div>
        </details>
      )}
      {hintsOpen && <HintPicker />}
    </section>
  );
}

export function Caption({ line }: { line: Guidance }) {
  return (
    <p class="caption">
      <Untrusted label="Written by an agent">
        <span lang={line.language}>{line.message}</span>
      </Untrusted>
    </p>
  );
}

function NextStep() {
  const { view, me } = useRoom();
  const [consoleState, openEvidence] = [useConsoleState(), useOpenEvidence()];
  const { situation } = view.value;
  if (!situation) return null;
  const { text, evidence, decision } = situation.nextStep;
  const item = situation.evidence.find(({ id }) => id === evidence);
  const goToNextStep = async () => {
    if (!item) return consoleState.showResponseTab(decision ? "decisions" : "actions");
    await openEvidence(item);
    consoleState.focusRequest.value = { to: "workspace" };
  };
  return (
    <div class="next-step">
      <p>{text}</p>
      {me.value.canRespond && (
        <AsyncButton size="small" icon="right" action={goToNextStep}>
          {item ? "Open it" : decision ? "Go to the decision" : "Go to the actions"}
        </AsyncButton>
      )}
    </div>
  );
}

function HintPicker() {
  const { view, call } = useRoom();
  const topics = view.value.incident?.hintTopics ?? [];
  const [selected, setSelected] = useState<string>();
  const latest = Object.values(view.value.hints).toSorted((a, b) => b.seq - a.seq)[0]?.topic;
  const topic = selected ?? latest;
  return (
    <div class="coach-hints stack">
      <div class="row">
        <AsyncButton size="small" action={() => call("request_hint", {}).then(() => setSelected(undefined))}>
          I am stuck
        </AsyncButton>
        <span class="muted small">or ask about</span>
        {topics.map((option) => (
          <button
            key={option}
            type="button"
            class="chip"
            aria-pressed={option === topic}
            onClick={() => setSelected(option)}
          >
            {option}
          </button>
        ))}
        <span class="muted small push-right">Hints are free</span>
      </div>
      {topic && <Hint key={topic} topic={topic} />}
    </div>
  );
}
