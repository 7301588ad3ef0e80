import { Panel } from "../ui/Panel.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";
import { formatUtcMinutes } from "./labels.ts";
import { useRun } from "./run.ts";
import { SeverityLabel } from "./SeverityLabel.tsx";

export function AlertPanel() {
  const { heading, note } = useRun().alert;
  return (
    <Panel title="Alert" note={<span class="mono">{heading.id}</span>}>
      <dl class="alert-facts">
        <div>
          <dt>Severity</dt>
          <dd>
            <SeverityLabel severity={heading.severity} />
          </dd>
        </div>
        <div>
          <dt>Score</dt>
          <dd>{heading.score}</dd>
        </div>
        <div>
          <dt>Raised</dt>
          <dd>{formatUtcMinutes(heading.createdAt)}</dd>
        </div>
      </dl>
      {heading.description.untrusted && <Untrusted>{heading.description.untrusted}</Untrusted>}
      {note && <Untrusted label="Note to the analyst">{note}</Untrusted>}
    </Panel>
  );
}
