import type { Debrief } from "../generated/engine.ts";
import { EvidenceRows } from "../observations/EvidenceContent.tsx";
import { Icon } from "../ui/Icon.tsx";

export function Lesson({ debrief }: { debrief: Debrief }) {
  const { cause, lesson, way, missed, undecided } = debrief;
  return (
    <>
      <div class="debrief-pair">
        <div class="panel debrief-card">
          <h3 class="eyebrow">What to remember</h3>
          <p class="debrief-lead">{lesson}</p>
          <h3 class="eyebrow">Root cause</h3>
          <p>{cause}</p>
        </div>
        <div class="panel debrief-card">
          <h3 class="eyebrow">Recommended response</h3>
          <ol class="debrief-solution">
            {way.map((step) => (
              <li key={step}>{step}</li>
            ))}
          </ol>
        </div>
      </div>
      <div class="panel debrief-card">
        <h3 class="eyebrow">Key evidence that was missed</h3>
        {missed.length === 0 && (
          <p class="debrief-check">
            <Icon name="check" /> None. Everything that proves the cause was read.
          </p>
        )}
        {missed.map(({ title, explanation, rows }) => (
          <details key={title} class="debrief-missed">
            <summary>
              <strong>{title}.</strong> <span class="muted">{explanation}</span>
            </summary>
            <EvidenceRows rows={rows} />
          </details>
        ))}
      </div>
      {undecided.length > 0 && (
        <div class="panel debrief-card">
          <h3 class="eyebrow">Decisions that were never made</h3>
          <ul class="divided-list" aria-label="Decisions that were never made">
            {undecided.map((prompt) => (
              <li key={prompt}>{prompt}</li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
