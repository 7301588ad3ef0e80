import type { Expected } from "../generated/engine.ts";
import { ActionBadge } from "../room/action-status.tsx";
import { Badge } from "../ui/Panel.tsx";
import { CLASSIFICATION_LABELS, formatActionName } from "./labels.ts";
import { useRun } from "./run.ts";

/**
 * A sample's expected outcome beside the analyst's. A person's amendments are not credited to the analyst.
 */
export function ExpectedOutcome({ expected }: { expected: Expected }) {
  const { run, view, analystSeat } = useRun();
  const analystClassification = run.verdicts.find(({ by }) => by.seat === analystSeat)?.verdict
    .classification;
  const proposed = run.actions.filter(
    ({ approvalId, kind }) =>
      kind !== "write_back" && view.value.approvals[approvalId]?.by.seat === analystSeat,
  );
  const expectedActions = [
    ...expected.blocks.map((block) => ({ kind: "block" as const, ...block })),
    ...expected.isolations.map((value) => ({ kind: "isolate" as const, type: "host", value })),
  ].map((item) => ({
    ...item,
    action: proposed.find(({ type, value }) => type === item.type && value === item.value),
  }));
  const unexpectedActions = proposed.filter((item) => !expectedActions.some(({ action }) => action === item));
  const agrees = analystClassification === expected.classification;
  return (
    <section class="stack expected" aria-label="Expected outcome">
      <div class="row">
        <h3>Expected outcome</h3>
        <Badge>Model-labelled</Badge>
      </div>
      <p>{expected.explanation}</p>
      <ul class="divided-list">
        <li>
          <span>{CLASSIFICATION_LABELS[expected.classification][0]}</span>
          <Badge tone={agrees ? "good" : "neutral"} icon={agrees ? "check" : "close"}>
            {agrees
              ? "The analyst agrees"
              : `The analyst: ${analystClassification ? CLASSIFICATION_LABELS[analystClassification][0] : "no verdict"}`}
          </Badge>
        </li>
        {expectedActions.map((item) => (
          <li key={item.value}>
            <span>
              {formatActionName(item)} <bdi class="mono">{item.value}</bdi>
            </span>
            {item.action ? <ActionBadge action={item.action} /> : <Badge icon="minus">Not proposed</Badge>}
          </li>
        ))}
        {!expectedActions.length && <li>Nothing to contain</li>}
        {unexpectedActions.map((action) => (
          <li key={action.approvalId}>
            <span>
              <strong>Not expected:</strong> {formatActionName(action)} <bdi class="mono">{action.value}</bdi>
            </span>
            <ActionBadge action={action} />
          </li>
        ))}
      </ul>
    </section>
  );
}
