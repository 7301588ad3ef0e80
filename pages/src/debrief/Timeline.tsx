// Each event with two times: when it occurred, and when the responders learned of it.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Award, Origin } from "../generated/engine.ts";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { Button } from "../ui/Button.tsx";
import { formatScenarioTime } from "../ui/format.ts";
import { EmptyState } from "../ui/States.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";
import type { FinishedRun } from "./finished-run.ts";
import { formatDelay } from "./labels.ts";
import { PointsBadge } from "./Score.tsx";
import { Section } from "./Section.tsx";
import { ALERT_X_PERCENT, buildTimeline, createTimeAxis, type TimelineEntry } from "./timeline-entries.ts";

const ORIGIN_FILTERS: [Origin | null, string][] = [
  [null, "All"],
  ["human", "People"],
  ["agent", "Agents"],
  ["system", "System"],
];

interface Props {
  run: FinishedRun;
  /** Each new object scrolls its award's row into view. */
  highlighted: { award: Award } | null;
  onRewind(seq: number): void;
}

export function Timeline({ run, highlighted, onRewind }: Props) {
  const { debrief } = run;
  const entries = useMemo(() => buildTimeline(run), [run]);
  const toPercent = createTimeAxis(entries, debrief.times.totalMs);
  const [filter, setFilter] = useState<{ origin: Origin | null; since: Props["highlighted"] }>();
  // Highlighting a row clears the filter, which could hide it.
  const origin = filter?.since === highlighted ? filter.origin : null;
  const filterByOrigin = (selected: Origin | null) =>
    entries.filter(({ by }) => !selected || by.origin === selected);
  const highlightedRow = useRef<HTMLLIElement>(null);
  useEffect(() => {
    highlightedRow.current?.scrollIntoView({ block: "center" });
    highlightedRow.current?.focus({ preventScroll: true });
  }, [highlighted]);

  const filters = ORIGIN_FILTERS.map(([id, label]) => (
    <Button
      key={label}
      size="small"
      aria-pressed={id === origin}
      onClick={() => setFilter({ origin: id, since: highlighted })}
    >
      {label} <span class="tabular-nums">{filterByOrigin(id).length}</span>
    </Button>
  ));
  return (
    <Section
      id="timeline"
      title="Timeline"
      description="When each event occurred, and when the responders detected it."
      actions={filters}
    >
      <div class="panel">
        <div class="timeline-entry timeline-header eyebrow" aria-hidden="true">
          <span>Occurred</span>
          <span>Event</span>
          <span>Detected</span>
          <span class="timeline-track">
            <span style={{ left: `${ALERT_X_PERCENT}%` }}>Alert</span>
          </span>
        </div>
        {filterByOrigin(origin).length === 0 && <EmptyState title="No events match this filter" />}
        <ol>
          {filterByOrigin(origin).map((entry) => {
            const { seq, by } = entry;
            const isHighlighted = highlighted !== null && entry.awards.includes(highlighted.award);
            return (
              <li
                key={entries.indexOf(entry)}
                ref={isHighlighted ? highlightedRow : undefined}
                class={`timeline-entry ${entry.kind ? by.origin : "simulated"}`}
                tabIndex={isHighlighted ? -1 : undefined}
                aria-current={isHighlighted || undefined}
              >
                <time class="muted small">{formatScenarioTime(debrief.startsAt, entry.happenedMs)}</time>
                <div class="stack tight">
                  <p>
                    {by.seat && <ActorLabel actor={by} seats={debrief.seats} />} {entry.text}{" "}
                    {entry.awards.map(({ points }, index) => (
                      <PointsBadge key={index} points={points} />
                    ))}
                  </p>
                  {entry.quote && <Untrusted>{entry.quote}</Untrusted>}
                </div>
                <DetectionTime entry={entry} startsAt={debrief.startsAt} />
                <TimelineTrack entry={entry} toPercent={toPercent} />
                {seq !== undefined && (
                  <Button
                    tone="quiet"
                    size="small"
                    icon="eye"
                    class="screen-only"
                    aria-label={`See the room at event ${seq}`}
                    title={`See the room at event ${seq}`}
                    onClick={() => onRewind(seq)}
                  />
                )}
              </li>
            );
          })}
        </ol>
      </div>
    </Section>
  );
}

function DetectionTime({
  entry: { happenedMs, learnedMs, kind },
  startsAt,
}: {
  entry: TimelineEntry;
  startsAt: string;
}) {
  if (kind) return <span class="timeline-detected" />;
  if (learnedMs === null) return <span class="timeline-detected small never">Never detected</span>;
  if (learnedMs <= happenedMs) return <span class="timeline-detected small muted">Detected immediately</span>;
  return (
    <span class="timeline-detected small">
      <span class="visually-hidden">Detected at </span>
      <time>{formatScenarioTime(startsAt, learnedMs)}</time>{" "}
      <span class="muted">{formatDelay(learnedMs - happenedMs)} later</span>
    </span>
  );
}

function TimelineTrack({
  entry: { happenedMs, learnedMs },
  toPercent,
}: {
  entry: TimelineEntry;
  toPercent(ms: number): number;
}) {
  const [from, to] = [toPercent(happenedMs), learnedMs === null ? 100 : toPercent(learnedMs)].map(
    (x) => `${x}%`,
  );
  return (
    <svg class="timeline-track" aria-hidden="true">
      <line class="alarm" x1={`${ALERT_X_PERCENT}%`} x2={`${ALERT_X_PERCENT}%`} y2="100%" />
      <line class={learnedMs === null ? "gap never" : "gap"} x1={from} x2={to} y1="18" y2="18" />
      {learnedMs !== null && learnedMs > happenedMs && <circle class="learned" cx={to} cy="18" r="4" />}
      <circle cx={from} cy="18" r="3.5" />
    </svg>
  );
}
