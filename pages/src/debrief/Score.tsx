import type { Award, CategoryScore, Debrief } from "../generated/engine.ts";
import { formatDuration } from "../ui/format.ts";
import { Badge } from "../ui/Panel.tsx";
import { CATEGORY_LABELS, formatPoints } from "./labels.ts";

export function PointsBadge({ points }: { points: number }) {
  return <Badge tone={points < 0 ? "fault" : points > 0 ? "good" : "neutral"}>{formatPoints(points)}</Badge>;
}

export function Score({ debrief, onShow }: { debrief: Debrief; onShow(award: Award): void }) {
  return (
    <div class="panel">
      {debrief.categories.map((score) => {
        const awards = debrief.awards.filter((award) => award.category === score.category);
        return (
          <div key={score.category} class="score-category">
            <div class="stack tight">
              <h3 class="row">
                {CATEGORY_LABELS[score.category]}
                <span class="push-right tabular-nums">
                  {score.maximum ? score.points : formatPoints(score.points)}
                  {score.maximum > 0 && <span class="muted"> / {score.maximum}</span>}
                </span>
              </h3>
              <ScoreBar score={score} />
            </div>
            {awards.length === 0 && (
              <p class="muted">{score.maximum ? "Nothing earned." : "Nothing lost."}</p>
            )}
            <ul>
              {awards.map((award, index) => (
                <li key={index}>
                  <button type="button" class="score-award" onClick={() => onShow(award)}>
                    <PointsBadge points={award.points} />
                    <span>
                      <strong>{award.title}</strong> · <span class="muted">{award.reason}</span>
                    </span>
                    <time class="muted small">
                      {formatDuration(award.worldMs)} · event {award.seq}
                    </time>
                  </button>
                </li>
              ))}
            </ul>
          </div>
        );
      })}
    </div>
  );
}

/** The harm category has no maximum, so it is scaled to 100 points. */
function ScoreBar({ score: { points, maximum } }: { score: CategoryScore }) {
  const fraction = Math.min(1, Math.abs(points) / (maximum || 100));
  return (
    <span class="score-bar">
      <span class={points < 0 ? "lost" : undefined} style={{ width: `${fraction * 100}%` }} />
    </span>
  );
}
