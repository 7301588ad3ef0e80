import type { Unit } from "../generated/engine.ts";

/** `4:05`, or `1:04:05` from an hour on. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const pad = (value: number) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}

/** The time of day in the scenario, in UTC. */
export function formatScenarioTime(startsAt: string, worldMs: number): string {
  return new Date(Date.parse(startsAt) + worldMs).toISOString().slice(11, 19);
}

/** `2026-06-01 10:05:42 UTC`. */
export const formatUtcSeconds = (time: number) =>
  `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;

/** `Jun 1, 10:05 AM`, in the user's time zone. */
export const formatLocalTime = (time: number) =>
  new Date(time).toLocaleString("en", { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

export function formatMetric(value: number, unit: Unit): string {
  const formatNumber = (amount: number, digits: number) =>
    amount.toLocaleString("en", { maximumFractionDigits: digits });
  if (unit === "ratio") return `${formatNumber(value / 100, 1)}%`;
  if (unit === "ms")
    return value < 1000 ? `${formatNumber(value, 0)} ms` : `${formatNumber(value / 1000, 1)} s`;
  return formatNumber(value, 0);
}

export const formatPercent = (fraction: number) => `${Math.round(fraction * 100)}%`;
export const formatCount = (amount: number, singular: string, plural = `${singular}s`) =>
  `${amount} ${amount === 1 ? singular : plural}`;
