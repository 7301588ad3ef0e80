import { ActionBadge } from "../room/action-status.tsx";
import { formatCount } from "../ui/format.ts";
import { formatActionName } from "./labels.ts";
import { useRun } from "./run.ts";

/** Failed and unknown writes, which would otherwise be far down the action list. */
export function UnresolvedActions() {
  const { actions } = useRun().run;
  const isSettledLater = (index: number, value: string) =>
    actions
      .slice(index + 1)
      .some((later) => later.value === value && ["confirmed", "skipped"].includes(later.status));
  const unresolved = actions.filter(
    ({ status, value }, index) => ["failed", "unknown"].includes(status) && !isSettledLater(index, value),
  );
  if (!unresolved.length) return null;
  return (
    <section class="panel unresolved-actions stack tight" aria-label="Actions to check">
      <h2>{formatCount(unresolved.length, "action")} to check in Vision One</h2>
      {unresolved.map((action) => (
        <p key={action.approvalId} class="action-header small">
          <span class="truncated">
            {formatActionName(action)} <bdi class="mono">{action.value}</bdi>
          </span>
          <ActionBadge action={action} />
        </p>
      ))}
    </section>
  );
}
