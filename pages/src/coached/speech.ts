// Text to speech through the Web Speech API. Off by default.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";

export const canSpeak = "speechSynthesis" in globalThis;
export const soundEnabled = signal(false);

/** Speaks `text` while sound is enabled, and cancels when either changes. */
export function useSpeech(text: string | undefined, lang = "en"): void {
  const enabled = soundEnabled.value;
  useEffect(() => {
    if (!enabled || !text || !canSpeak) return;
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang }));
    return () => speechSynthesis.cancel();
  }, [enabled, text, lang]);
}

export function useSpokenGuidance(): void {
  const latest = sortedEntries(useRoom().view.value.guidance).at(-1)?.[1];
  useSpeech(latest?.message, latest?.language);
}
