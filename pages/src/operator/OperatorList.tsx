import type { Desk } from "../generated/operators.ts";
import { formatUtcMinutes } from "../triage/labels.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Panel } from "../ui/Panel.tsx";
import { signChange } from "./session.ts";

export function OperatorList({ overview }: { overview: Desk }) {
  const isLastOperator = overview.operators.filter(({ revokedAt }) => !revokedAt).length === 1;
  const selfWarning = isLastOperator
    ? "You are the last operator. Nobody will be able to sign in, approve or undo anything until the holder of the admin secret enrols another."
    : "You will be signed out, and your passkey will stop working.";
  return (
    <Panel title="Operators">
      <ul class="divided-list">
        {overview.operators.map(({ id, name, enrolledAt, revokedAt }) => (
          <li key={id} class="row">
            <p class="operator-subject">
              <bdi>
                {name} {id === overview.me && <span class="muted">(you)</span>}
              </bdi>
              <span class="muted small">
                {revokedAt
                  ? `Revoked ${formatUtcMinutes(revokedAt)}`
                  : `Enrolled ${formatUtcMinutes(enrolledAt)}`}
              </span>
            </p>
            {!revokedAt && (
              <AsyncButton
                size="small"
                icon="lock"
                confirmLabel={`Revoke ${name}`}
                warning={id === overview.me ? selfWarning : undefined}
                action={() => signChange(overview, { revoke: id })}
              >
                Revoke
              </AsyncButton>
            )}
          </li>
        ))}
      </ul>
      <p class="muted small">Only the holder of the deployment's admin secret can make an enrolment link.</p>
    </Panel>
  );
}
