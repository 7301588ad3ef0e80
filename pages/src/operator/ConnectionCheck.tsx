import { useState } from "preact/hooks";
import type { Connection } from "../generated/operators.ts";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { Badge, Panel } from "../ui/Panel.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { requestOperatorJson } from "./session.ts";

export function ConnectionCheck() {
  const [attempt, setAttempt] = useState(0);
  const retryButton = (
    <Button size="small" icon="retry" onClick={() => setAttempt(attempt + 1)}>
      Check again
    </Button>
  );
  return (
    <Panel title="Connection" actions={retryButton}>
      <Probes key={attempt} />
    </Panel>
  );
}

function Probes() {
  const { value, error } = useAsyncValue(() => requestOperatorJson<Connection>("/connection"), []);
  if (!value) return error ? <ErrorMessage error={error} /> : <Loading label="Asking Vision One" />;
  return (
    <>
      <p class="mono">{value.host}</p>
      <ul class="stack tight">
        {value.probes.map(({ what, problem }) => (
          <li key={what} class="row">
            {what}
            <span class="push-right">
              <Badge tone={problem ? "fault" : "good"} icon={problem ? "warning" : "check"}>
                {problem ? "Failed" : "Works"}
              </Badge>
            </span>
            {problem && <bdi class="muted small">{problem}</bdi>}
          </li>
        ))}
      </ul>
      <p class="muted small">The check only reads, so it cannot tell whether the key may write.</p>
    </>
  );
}
