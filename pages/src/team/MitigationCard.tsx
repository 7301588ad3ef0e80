import { useRoom } from "../client/room.ts";
import type { Mitigation } from "../generated/engine.ts";
import { isApprovalOpen } from "../room/ApprovalCard.tsx";
import { AssuranceBadge } from "../room/AssuranceBadge.tsx";
import { ActionBadge } from "../room/action-status.tsx";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Badge } from "../ui/Panel.tsx";
import { Receipt } from "../ui/Receipt.tsx";
import { Poll } from "./Poll.tsx";
import { findLatestApproval, isMitigationOpen } from "./selectors.ts";

export function MitigationCard({ id, mitigation }: { id: string; mitigation: Mitigation }) {
  const { view, me, call } = useRoom();
  const { tallies, room } = view.value;
  const { card, by, blastRadius, applied } = mitigation;
  const [closed, approval] = [!isMitigationOpen(view.value, mitigation), findLatestApproval(view.value, id)];
  const canRequestApproval =
    me.value.canRespond &&
    !closed &&
    tallies[id]?.result === "passed" &&
    !(approval && isApprovalOpen(approval));
  return (
    <section id={id} class="mitigation stack" aria-label={`Mitigation ${id}`} tabIndex={-1}>
      <div class="stack tight">
        <div class="row mitigation-header">
          <h4>
            <span class="board-id">{id}</span> <Icon name="bolt" /> {card.title}{" "}
            {card.target && <bdi class="mono">{card.target}</bdi>}
          </h4>
          <span class="row">
            {approval?.assurance && applied && <AssuranceBadge assurance={approval.assurance} />}
            {mitigation.superseded && <Badge>Proposed again</Badge>}
            {approval && <ActionBadge action={approval} />}
          </span>
        </div>
        <p class="muted">{card.consequence}</p>
        <p>
          <ActorLabel actor={by} /> <span class="muted">on the blast radius:</span> <bdi>{blastRadius}</bdi>
        </p>
        {approval?.reason && approval.decidedBy && (
          <p>
            <ActorLabel actor={approval.decidedBy} />{" "}
            <span class="muted">{approval.status === "declined" ? "declined:" : "approved:"}</span>{" "}
            <bdi>{approval.reason}</bdi>
          </p>
        )}
      </div>
      <Poll target={id} closed={closed}>
        {canRequestApproval && (
          <AsyncButton
            class="push-right"
            tone="primary"
            size="small"
            icon="sign"
            action={() =>
              call("request_human_confirm", { mitigationId: id, stateVersion: room.stateVersion })
            }
          >
            {approval ? "Request again" : "Request approval"}
          </AsyncButton>
        )}
      </Poll>
      {approval?.receipt && <Receipt receipt={approval.receipt} />}
    </section>
  );
}
