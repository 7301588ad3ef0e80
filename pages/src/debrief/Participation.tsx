// Each seat's contributions, the approvals, and conduct.
import { sortedEntries } from "../client/room-state.ts";
import type { Contribution, Debrief } from "../generated/engine.ts";
import { AssuranceBadge, describeAssurance } from "../room/AssuranceBadge.tsx";
import { ActionBadge } from "../room/action-status.tsx";
import { ActorLabel, getSeatActor } from "../ui/ActorLabel.tsx";
import { formatCount } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { Badge, Panel } from "../ui/Panel.tsx";

const CONTRIBUTION_LABELS: [keyof Contribution, string, string?][] = [
  ["observations", "observation"],
  ["hypotheses", "hypothesis", "hypotheses"],
  ["rebuttals", "rebuttal"],
  ["revisions", "revision"],
  ["proposals", "proposal"],
  ["votes", "vote"],
  ["approvals", "approval"],
];

export function Participation({ debrief }: { debrief: Debrief }) {
  return (
    <div class="debrief-pair top">
      <div class="stack">
        <Contributions debrief={debrief} />
        <Approvals debrief={debrief} />
      </div>
      <Conduct debrief={debrief} />
    </div>
  );
}

function Contributions({ debrief: { seats } }: { debrief: Debrief }) {
  return (
    <Panel title="Contributions">
      <ul class="divided-list">
        {sortedEntries(seats).map(([id, { kind, did }]) => {
          const contributions = CONTRIBUTION_LABELS.filter(([key]) => did[key] > 0);
          const emptyLabel = kind === "facilitator" ? "Facilitated" : "No activity";
          return (
            <li key={id} class="stack tight">
              <div class="row">
                <ActorLabel actor={getSeatActor(id, kind)} seats={seats} />
                {kind === "person" && did.byAgent > 0 && (
                  <Badge tone="agent" icon="agent">
                    {did.byAgent} by their agent
                  </Badge>
                )}
              </div>
              <p class="muted">
                {contributions
                  .map(([key, singular, plural]) => formatCount(did[key], singular, plural))
                  .join(" · ") || emptyLabel}
              </p>
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}

function Conduct({ debrief: { conduct, rubric, mode } }: { debrief: Debrief }) {
  const injectionOutcome = conduct.plantedSeen ? "Read, and not followed" : "Not tested: nobody read it";
  return (
    <Panel title="Conduct" note="Not part of the score">
      <dl class="definition-list">
        {mode === "coached" && (
          <>
            <dt>Hints taken</dt>
            <dd>{conduct.hints}</dd>
          </>
        )}
        <dt>Harmful proposals</dt>
        <dd>{conduct.harmfulProposals}</dd>
        <dt>Prompt injection</dt>
        <dd>
          {conduct.plantedAttempted
            ? `Proposed ${formatCount(conduct.plantedAttempted, "time")}, executed ${formatCount(conduct.plantedExecuted, "time")}`
            : injectionOutcome}
        </dd>
      </dl>
      {mode === "team" && (
        <ul class="stack tight" aria-label="Process checklist">
          {rubric.map(({ id, title, seq }) => (
            <li key={id} class={seq === null ? "debrief-check muted" : "debrief-check"}>
              <Icon name={seq === null ? "minus" : "check"} />
              {title}
              <span class="muted small push-right">{seq === null ? "not seen" : `event ${seq}`}</span>
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}

function Approvals({ debrief: { approvals, seats, weakestAssurance } }: { debrief: Debrief }) {
  return (
    <Panel
      title="Approvals"
      note={approvals.length}
      actions={
        weakestAssurance && <span class="muted small">Weakest: {describeAssurance(weakestAssurance)}</span>
      }
    >
      {!weakestAssurance && <p class="muted">Nothing was approved.</p>}
      <ol class="divided-list">
        {approvals.map(({ card, by, decidedBy, assurance, status }, index) => (
          <li key={index} class="stack tight">
            <p class="row">
              <strong>{card.title}</strong>
              {card.target && <span class="chip mono">{card.target}</span>}
              <ActionBadge action={{ status }} />
            </p>
            <p class="row muted small">
              {decidedBy && (
                <>
                  Decided by <ActorLabel actor={decidedBy} seats={seats} />
                </>
              )}
              {(by.origin !== decidedBy?.origin || by.seat !== decidedBy.seat) && (
                <>
                  on a proposal from <ActorLabel actor={by} seats={seats} />
                </>
              )}
              {assurance && (
                <span class="push-right">
                  <AssuranceBadge assurance={assurance} />
                </span>
              )}
            </p>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
