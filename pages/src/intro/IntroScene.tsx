// The intro of a coached case: acknowledge the alert, read the briefing, open the console.
import { useEffect, useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { Caption } from "../coached/Coach.tsx";
import { soundEnabled, useSpeech } from "../coached/speech.ts";
import type { Incident, Scene } from "../generated/engine.ts";
import { Metrics } from "../room/Metrics.tsx";
import { KnownFacts, OpenQuestions } from "../room/Situation.tsx";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { focusOnMount } from "../ui/Form.tsx";
import { formatScenarioTime } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { AlertScreen } from "./AlertScreen.tsx";
import { playAmbience } from "./sound.ts";
import { useOffice } from "./use-office.ts";
import "./intro.css";

export function IntroScene({ incident, scene }: { incident: Incident; scene: "alarm" | "briefing" }) {
  const { view, call } = useRoom();
  const [task, { office, showFlatView }] = [useAsyncTask(), useOffice()];
  const [lineIndex, setLineIndex] = useState(0);
  const [leaving, setLeaving] = useState(false);
  const [alarmActive, soundOn] = [scene === "alarm", soundEnabled.value];
  const time = formatScenarioTime(incident.startsAt, 0).slice(0, 5);
  const light = time >= "07:00" && time < "19:00" ? "day" : "night";
  const guidance = sortedEntries(view.value.guidance).at(-1)?.[1];
  const setScene = (next: Scene) => task.run(() => call("set_scene", { scene: next }));
  const isLastLine = lineIndex >= incident.briefing.length - 1;
  useEffect(() => (soundOn ? playAmbience(alarmActive) : undefined), [soundOn, alarmActive]);
  useSpeech(alarmActive ? undefined : incident.briefing[lineIndex]);

  const showsFacts = alarmActive || !view.value.situation?.questions.length;
  const panels = {
    centre: (
      <AlertScreen
        incident={incident}
        time={time}
        ringing={alarmActive}
        onAcknowledge={() => setScene("briefing")}
      />
    ),
    left: (
      <div class="intro-screen">
        <Metrics />
      </div>
    ),
    right: (
      <section class="intro-screen intro-notes" aria-label="Case notes">
        <h3 class="eyebrow">{showsFacts ? "Known so far" : "What you need to find out"}</h3>
        {showsFacts ? <KnownFacts /> : <OpenQuestions />}
      </section>
    ),
  };
  const advanceBriefing = () => {
    if (!isLastLine) setLineIndex(lineIndex + 1);
    else if (typeof office === "object") setLeaving(true);
    else setScene("console");
  };
  const briefing = !alarmActive && !leaving && (
    <section class="intro-briefing stack" aria-label="Briefing">
      <h3 class="eyebrow">{incident.speaker}</h3>
      <p id="intro-line" aria-live="polite">
        {incident.briefing[lineIndex]}
      </p>
      <div class="row">
        <span class="muted small tabular-nums">
          {lineIndex + 1} of {incident.briefing.length}
        </span>
        <div class="row push-right">
          {lineIndex > 0 && (
            <Button tone="quiet" onClick={() => setLineIndex(lineIndex - 1)}>
              Back
            </Button>
          )}
          <button
            ref={focusOnMount}
            type="button"
            class="button primary"
            aria-describedby="intro-line"
            onClick={advanceBriefing}
          >
            {isLastLine ? "Open the console" : "Next"} <Icon name="right" />
          </button>
        </div>
      </div>
    </section>
  );

  return (
    <div class={`intro ${office === "flat" ? "flat" : "three-d"}`} data-light={light}>
      <div class="intro-controls row">
        {typeof office === "object" && (
          <>
            <span class="small">Drag or use the arrow keys to look around</span>
            <Button size="small" onClick={showFlatView}>
              Flat view
            </Button>
          </>
        )}
        <Button size="small" aria-pressed={soundOn} onClick={() => (soundEnabled.value = !soundOn)}>
          Sound
        </Button>
        <Button size="small" onClick={() => setScene("console")}>
          Skip to the console
        </Button>
      </div>
      {office === "loading" && <Loading label="Loading the scene" />}
      {office === "flat" && (
        <div class="intro-flat">
          <time class="intro-time">{time}</time>
          {panels.centre}
          {briefing}
          {panels.left}
          {panels.right}
        </div>
      )}
      {typeof office === "object" && (
        <>
          <office.Office
            context={office.context}
            timeOfDay={time}
            light={light}
            panels={panels}
            alarmActive={alarmActive}
            lineIndex={lineIndex}
            leaving={leaving}
            onLeaveEnd={() => setScene("console").then(() => setLeaving(false))}
            onContextLost={showFlatView}
          />
          {briefing}
        </>
      )}
      <div class="intro-messages stack">
        {guidance && <Caption line={guidance} />}
        <ErrorMessage error={task.error} />
      </div>
    </div>
  );
}
