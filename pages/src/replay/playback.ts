// The replay's clock. `position` is a signal, so each frame re-renders only the components that read it.
import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { TimedStep } from "./timeline.ts";

/** A hidden tab or iframe gets no animation frames, but its replay must still finish. */
const HIDDEN_TICK_MS = 250;

export interface PlaybackOptions {
  /** True by default. */
  autoPlay?: boolean;
  loop?: boolean;
  /** Starts paused at the last step. */
  startAtEnd?: boolean;
  /** Called each time playback reaches the end. Never called while looping. */
  onFinished?: () => void;
}

export type Playback = ReturnType<typeof usePlayback>;

export function usePlayback(steps: TimedStep[], options: PlaybackOptions) {
  const duration = steps.at(-1)?.end ?? 0;
  const position = useSignal(options.startAtEnd ? duration : 0);
  const playing = useSignal(duration > 0 && !options.startAtEnd && (options.autoPlay ?? true));
  const looping = useSignal(options.loop ?? false);
  const speed = useSignal(1);
  /** Indexes of the step in progress and of the last step whose node was reached. Both start at -1. */
  const current = useComputed(() => steps.findLastIndex(({ start }) => start < position.value));
  const reached = useComputed(() => steps.findLastIndex(({ arrival }) => arrival <= position.value));
  const ended = useComputed(() => position.value >= duration);
  const onFinished = useRef(options.onFinished);
  onFinished.current = options.onFinished;

  useEffect(() => {
    if (!playing.value) return;
    let lastTime = performance.now();
    const advance = () => {
      if (!playing.value) return;
      const now = performance.now();
      const next = position.value + (now - lastTime) * speed.value;
      lastTime = now;
      position.value = looping.value ? next % duration : Math.min(next, duration);
      if (looping.value || next < duration) return;
      playing.value = false;
      onFinished.current?.();
    };
    let frame = requestAnimationFrame(function handleFrame() {
      advance();
      frame = requestAnimationFrame(handleFrame);
    });
    const timer = setInterval(advance, HIDDEN_TICK_MS);
    return () => {
      cancelAnimationFrame(frame);
      clearInterval(timer);
    };
  }, [playing.value]);

  function seekTo(to: number) {
    playing.value = false;
    position.value = to;
  }

  return {
    duration,
    position,
    playing,
    looping,
    speed,
    current,
    reached,
    ended,
    seekTo,
    goTo(index: number) {
      seekTo(index < 0 ? 0 : (steps[index]?.arrival ?? duration));
    },
    toggle() {
      if (ended.value) position.value = 0;
      playing.value = duration > 0 && !playing.value;
    },
  };
}
