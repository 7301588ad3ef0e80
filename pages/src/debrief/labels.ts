import type { Category, Times } from "../generated/engine.ts";
import { formatDuration } from "../ui/format.ts";

export const CATEGORY_LABELS: Record<Category, string> = {
  outcome: "Outcome",
  evidence: "Evidence",
  judgement: "Judgement",
  speed: "Speed",
  harm: "Harm",
};

export const RESPONSE_TIMES: { key: keyof Times; label: string; meaning: string }[] = [
  { key: "detectMs", label: "Time to detect", meaning: "First key evidence" },
  { key: "decideMs", label: "Time to decide", meaning: "First action backed by evidence" },
  { key: "containMs", label: "Time to contain", meaning: "Last step to the recovery" },
  { key: "totalMs", label: "Start to finish", meaning: "On the incident's clock" },
];

export const formatPoints = (points: number) =>
  points > 0 ? `+${points}` : String(points).replace("-", "−");

/** Uses a single unit, so that it cannot be mistaken for a time of day. */
export function formatDelay(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 90) return `${seconds} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

export const formatElapsed = (ms: number | null) => (ms === null ? "Not reached" : formatDuration(ms));
