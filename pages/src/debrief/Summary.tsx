// The top of a debrief: the outcome, the response times, the best action and the first mistake.
import { useEffect, useRef } from "preact/hooks";
import type { Award, Debrief } from "../generated/engine.ts";
import { Button } from "../ui/Button.tsx";
import { formatDuration } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { Badge } from "../ui/Panel.tsx";
import { formatElapsed, RESPONSE_TIMES } from "./labels.ts";
import { PointsBadge } from "./Score.tsx";

export function OutcomeSummary({ debrief }: { debrief: Debrief }) {
  const { score, resolved, bestEnding } = debrief;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // Takes focus after in-page navigation, but not on a fresh page load.
    if (document.activeElement !== document.body) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div class="outcome" data-resolved={resolved || undefined}>
      <div class="outcome-score" role="img" aria-label={`Score: ${score} out of 100`}>
        <svg viewBox="0 0 36 36" aria-hidden="true">
          <circle cx="18" cy="18" r="16.5" />
          {score > 0 && (
            <circle cx="18" cy="18" r="16.5" pathLength={100} stroke-dasharray={`${score} 100`} />
          )}
        </svg>
        <strong>{score}</strong>
        <span class="muted small">of 100</span>
      </div>
      <div class="stack tight">
        <p class="eyebrow">Debrief · {debrief.title}</p>
        <h2 ref={heading} tabIndex={-1}>
          {debrief.ending}
        </h2>
        <p class="outcome-text">{debrief.endingText}</p>
        <div class="row">
          <Badge tone={resolved ? "good" : "fault"} icon={resolved ? "check" : "warning"}>
            {bestEnding
              ? "Best ending"
              : resolved
                ? "Resolved, but a better ending was possible"
                : "Not resolved"}
          </Badge>
          {debrief.parent && <Badge icon="retry">Retry from event {debrief.parent.seq}</Badge>}
          <span class="muted small">
            Variant {debrief.variant} · {debrief.seedChosen ? "chosen" : "random"} seed {debrief.seed}
          </span>
        </div>
      </div>
    </div>
  );
}

export function ResponseTimes({ debrief }: { debrief: Debrief }) {
  return (
    <dl class="debrief-times panel">
      {RESPONSE_TIMES.map(({ key, label, meaning }) => (
        <div key={key}>
          <dt class="label">{label}</dt>
          <dd class={debrief.times[key] === null ? "muted" : undefined}>
            {formatElapsed(debrief.times[key])}
          </dd>
          <dd class="muted small">{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

interface KeyMomentsProps {
  debrief: Debrief;
  onShow(award: Award): void;
  onRewind(award: Award): void;
}

export function KeyMoments({
  debrief: { strongestMove, firstWrongTurn },
  onShow,
  onRewind,
}: KeyMomentsProps) {
  const moments = [
    {
      title: "Best action",
      icon: "bolt",
      award: strongestMove,
      emptyText: "No action earned points. An action counts once the evidence for it has been read.",
    },
    {
      title: "First mistake",
      icon: "flag",
      award: firstWrongTurn,
      emptyText: "None. No action did any harm.",
    },
  ] as const;
  return (
    <div class="debrief-pair">
      {moments.map(({ title, icon, award, emptyText }) => (
        <section key={title} class="panel debrief-card" aria-label={title}>
          <h3 class="eyebrow row">
            <Icon name={icon} /> {title}{" "}
            {award && <time class="push-right">at {formatDuration(award.worldMs)}</time>}
          </h3>
          {award ? (
            <>
              <p class="debrief-lead">
                {award.title} <PointsBadge points={award.points} />
              </p>
              <p class="muted">{award.reason}</p>
              <div class="row screen-only">
                <Button size="small" onClick={() => onShow(award)}>
                  Show on the timeline
                </Button>
                {award.points < 0 && (
                  <Button size="small" icon="retry" onClick={() => onRewind(award)}>
                    Rewind to just before
                  </Button>
                )}
              </div>
            </>
          ) : (
            <p class="muted">{emptyText}</p>
          )}
        </section>
      ))}
    </div>
  );
}
