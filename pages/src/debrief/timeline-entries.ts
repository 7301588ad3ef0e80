// The timeline's rows: simulation events and logged events, merged by time.
import type { Actor, Award, FeedItem } from "../generated/engine.ts";
import type { FinishedRun } from "./finished-run.ts";

export interface TimelineEntry {
  happenedMs: number;
  /** Null if the responders never found out. */
  learnedMs: number | null;
  by: Actor;
  text: string;
  quote?: string | null;
  /** Undefined for a simulation event that has no log entry. */
  seq?: number;
  kind?: FeedItem["kind"];
  awards: Award[];
}

const SYSTEM_ACTOR: Actor = { origin: "system" };

export function buildTimeline({ debrief, patches }: FinishedRun): TimelineEntry[] {
  const logged = patches
    .flatMap((patch) => patch.feed ?? [])
    .map(({ ms, ...item }): TimelineEntry => ({ ...item, happenedMs: ms, learnedMs: ms, awards: [] }));
  const simulated = debrief.truths.map(
    (event): TimelineEntry => ({ ...event, by: SYSTEM_ACTOR, awards: [] }),
  );
  for (const award of debrief.awards) {
    const kind = award.category === "evidence" ? "evidence" : award.by ? "action" : "world";
    const simulatedEntry = simulated.find(
      ({ happenedMs, text }) => happenedMs === award.worldMs && text === award.reason,
    );
    const entry =
      simulatedEntry ??
      logged.findLast((candidate) => candidate.seq === award.seq && candidate.kind === kind);
    if (entry) {
      entry.seq = award.seq;
      entry.awards.push(award);
    } else {
      const { worldMs, seq, reason } = award;
      logged.push({
        happenedMs: worldMs,
        learnedMs: worldMs,
        by: SYSTEM_ACTOR,
        text: reason,
        seq,
        awards: [award],
      });
    }
  }
  // On a tie the logged event comes first, because the simulation reacts to it.
  return [...logged, ...simulated].sort((a, b) => a.happenedMs - b.happenedMs);
}

/** The alert's position on the axis. */
export const ALERT_X_PERCENT = 32;

/** Time before the alert can span hours, so it uses a square-root scale. */
export function createTimeAxis(entries: TimelineEntry[], totalMs: number): (ms: number) => number {
  const earliest = Math.min(-1, entries[0]?.happenedMs ?? 0);
  return (ms) =>
    ms < 0
      ? ALERT_X_PERCENT * (1 - Math.sqrt(ms / earliest))
      : ALERT_X_PERCENT + (100 - ALERT_X_PERCENT) * Math.min(1, ms / Math.max(1, totalMs));
}
