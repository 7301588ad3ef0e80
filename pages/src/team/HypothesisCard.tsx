import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import type { Hypothesis } from "../generated/engine.ts";
import { Citations } from "../observations/Citations.tsx";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { Button } from "../ui/Button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { formatPercent } from "../ui/format.ts";
import { Badge } from "../ui/Panel.tsx";
import { MitigationForm, RebuttalForm, RevisionForm } from "./forms.tsx";
import { MitigationCard } from "./MitigationCard.tsx";
import { Poll } from "./Poll.tsx";

export function HypothesisCard({ id, hypothesis }: { id: string; hypothesis: Hypothesis }) {
  const { view, me } = useRoom();
  const form = useDisclosure<"rebut" | "revise" | "fix">();
  const { by, title, evidence, cites, confidence, openedAt, because, withdrawn } = hypothesis;
  const rebuttals = sortedEntries(view.value.rebuttals).filter(([, item]) => item.hypothesis === id);
  const mitigations = sortedEntries(view.value.mitigations).filter(([, item]) => item.hypothesis === id);
  const canEdit = me.value.canRespond && !withdrawn;
  return (
    <article
      id={id}
      class={`panel hypothesis ${withdrawn ? "withdrawn" : ""}`}
      aria-label={`Hypothesis ${id}`}
      tabIndex={-1}
    >
      <div class="hypothesis-body stack">
        <div class="hypothesis-header">
          <h3>
            <span class="board-id">{id}</span> <bdi>{title}</bdi>
          </h3>
          <p class="row small">
            <ActorLabel actor={by} />
            <Citations cites={cites} />
            {withdrawn && <Badge>Withdrawn</Badge>}
          </p>
          <p class="confidence tabular-nums">
            {openedAt !== null && (
              <del>
                <span class="visually-hidden">Originally </span>
                {formatPercent(openedAt)}
              </del>
            )}{" "}
            <strong>{formatPercent(confidence)}</strong> <span class="muted">confidence</span>
          </p>
        </div>
        <p dir="auto">{evidence}</p>
        {(rebuttals.length > 0 || because) && (
          <ul class="thread">
            {rebuttals.map(([key, rebuttal]) => (
              <li key={key} class="row">
                <p>
                  <ActorLabel actor={rebuttal.by} /> <span class="muted">rebuts:</span>{" "}
                  <bdi>{rebuttal.evidence}</bdi>
                </p>
                <Citations cites={rebuttal.cites} />
              </li>
            ))}
            {because && (
              <li>
                <span class="muted">{withdrawn ? "The author withdrew it:" : "The author revised it:"}</span>{" "}
                <bdi>{because}</bdi>
              </li>
            )}
          </ul>
        )}
        {!withdrawn && (
          <Poll target={id}>
            {canEdit && (
              <span class="row push-right hypothesis-buttons">
                <Button tone="quiet" size="small" {...form.getButtonProps("rebut")}>
                  Rebut
                </Button>
                {by.seat === me.value.id && (
                  <Button tone="quiet" size="small" {...form.getButtonProps("revise")}>
                    Revise
                  </Button>
                )}
                <Button tone="quiet" size="small" icon="plus" {...form.getButtonProps("fix")}>
                  Propose a mitigation
                </Button>
              </span>
            )}
          </Poll>
        )}
      </div>
      {canEdit && form.openName && (
        <div class="hypothesis-form">
          {form.openName === "rebut" && <RebuttalForm id={id} onClose={form.close} />}
          {form.openName === "revise" && (
            <RevisionForm id={id} hypothesis={hypothesis} onClose={form.close} />
          )}
          {form.openName === "fix" && <MitigationForm id={id} onClose={form.close} />}
        </div>
      )}
      {mitigations.map(([key, mitigation]) => (
        <MitigationCard key={key} id={key} mitigation={mitigation} />
      ))}
    </article>
  );
}
