import { IconButton } from "./Icon.tsx";
import type { Playback } from "./playback.ts";
import type { Scene } from "./scene.ts";
import type { TimedStep } from "./timeline.ts";

const SPEEDS = [0.5, 1, 2, 4];
/** Shorter steps are not announced, because a screen reader would fall behind. */
const MIN_ANNOUNCED_MS = 1500;
const STEP_KEYS = new Map([
  ["ArrowLeft", -1],
  ["ArrowDown", -1],
  ["ArrowRight", 1],
  ["ArrowUp", 1],
]);

interface Props {
  scene: Scene;
  playback: Playback;
}

export function PlaybackControls({ scene, playback }: Props) {
  const { playing, looping, speed, reached, ended } = playback;
  const step = scene.steps[reached.value];
  const status = step ? `${reached.value + 1} of ${scene.steps.length}` : "Ready";
  const announcement = step ? `${status}: ${describeStep(scene, step)}` : status;
  const tooFast = playing.value && (looping.value || !step || step.dwell / speed.value < MIN_ANNOUNCED_MS);
  const toPercent = (time: number) => `${(100 * time) / playback.duration}%`;
  return (
    <div class="replay-controls">
      <div class="replay-buttons">
        <IconButton icon="back" label="Previous step" onClick={() => playback.goTo(reached.value - 1)} />
        <IconButton
          icon={playing.value ? "pause" : "play"}
          label={playing.value ? "Pause" : ended.value ? "Play again" : "Play"}
          onClick={playback.toggle}
        />
        <IconButton icon="forward" label="Next step" onClick={() => playback.goTo(reached.value + 1)} />
      </div>
      <div class="replay-scrubber">
        <div class="replay-track">
          {scene.steps.map(({ side, start, end }, index) => (
            <span
              key={start}
              data-side={side}
              data-past={index <= playback.current.value ? "" : undefined}
              style={{ left: toPercent(start), width: toPercent(end - start) }}
            />
          ))}
        </div>
        <Playhead playback={playback} announcement={announcement} />
      </div>
      <span class="replay-count">{status}</span>
      <div class="replay-buttons">
        <select
          aria-label="Speed"
          value={speed.value}
          onChange={(event) => {
            speed.value = Number(event.currentTarget.value);
          }}
        >
          {SPEEDS.map((factor) => (
            <option key={factor} value={factor}>
              {factor}×
            </option>
          ))}
        </select>
        <IconButton
          icon="loop"
          label="Loop"
          pressed={looping.value}
          onClick={() => {
            looping.value = !looping.value;
          }}
        />
      </div>
      <span class="visually-hidden" aria-live="polite">
        {!tooFast && announcement}
      </span>
    </div>
  );
}

function Playhead({ playback, announcement }: { playback: Playback; announcement: string }) {
  return (
    <input
      type="range"
      aria-label="Position"
      aria-valuetext={announcement}
      max={playback.duration}
      value={Math.round(playback.position.value)}
      onInput={(event) => playback.seekTo(event.currentTarget.valueAsNumber)}
      onKeyDown={(event) => {
        const direction = STEP_KEYS.get(event.key);
        if (!direction) return;
        event.preventDefault();
        playback.goTo(playback.reached.value + direction);
      }}
    />
  );
}

function describeStep(scene: Scene, { side, nodeId, label, technique }: TimedStep): string {
  return [side, nodeId && scene.getNodeName(nodeId), label, technique].filter(Boolean).join(", ");
}
