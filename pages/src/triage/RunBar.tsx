import { takeOperatorSeat } from "../operator/session.ts";
import { ActorLabel, getSeatActor } from "../ui/ActorLabel.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Badge } from "../ui/Panel.tsx";
import { createRunDialogOpener } from "./dialogs.ts";
import { CLASSIFICATION_LABELS, formatTokenUsage } from "./labels.ts";
import { listPendingActions } from "./PendingApprovals.tsx";
import { RealTenantBanner } from "./RealTenantBanner.tsx";
import { RunBadge } from "./RunBadge.tsx";
import { useRun } from "./run.ts";

/** The analyst, the run's status, its token usage, and the Stop button. */
export function RunStatus() {
  const { run, isRealTenant, me, call, analystSeat } = useRun();
  const pendingCount = listPendingActions(run).length;
  const stopWarning = `Stopping withdraws every request that awaits approval (${pendingCount} now). Completed actions stay in place.`;
  return (
    <div class="run-status row">
      <ActorLabel actor={getSeatActor(analystSeat, "model")} />
      <span class="row" role="status">
        <RunBadge status={run.status} />
        {run.verdict && (
          <span class="run-verdict">
            <Badge>{CLASSIFICATION_LABELS[run.verdict.classification][0]}</Badge>
          </span>
        )}
      </span>
      {!isRealTenant && <Badge>Simulated tenant</Badge>}
      {me.value.isCommander && run.status === "running" && (
        <AsyncButton
          size="small"
          icon="pause"
          confirmLabel="Press again to stop"
          warning={stopWarning}
          action={() => call("end_room", {})}
        >
          Stop the run
        </AsyncButton>
      )}
      {!run.ruleBased && <span class="muted small tabular-nums">{formatTokenUsage(run.tokens)}</span>}
    </div>
  );
}

export function RunControls() {
  const { run, isRealTenant, me, download } = useRun();
  const running = run.status === "running";
  const createDownloader = (path: string, suffix: string) => () => download(path, `${run.alertId}-${suffix}`);
  return (
    <div class="row">
      {me.value.isCommander && !running && !isRealTenant && (
        <Button size="small" icon="retry" onClick={createRunDialogOpener({ name: "again" })}>
          Run again…
        </Button>
      )}
      <AsyncButton size="small" icon="download" action={createDownloader("/report", "report.md")}>
        Report
      </AsyncButton>
      {!running && (
        <AsyncButton size="small" icon="download" action={createDownloader("/record", "record.json")}>
          Signed record
        </AsyncButton>
      )}
      <a class="button small" href={isRealTenant ? "/operator" : "/triage"}>
        {isRealTenant ? "Inbox" : "Another alert"} <Icon name="right" />
      </a>
    </div>
  );
}

export function RunTenantBanner() {
  const { id, me, run } = useRun();
  const { readOnly, ruleBased, analyst, operator } = run;
  return (
    <RealTenantBanner readOnly={readOnly} model={ruleBased ? null : analyst}>
      <p>Every approval is signed with {operator ? <bdi>{operator}'s</bdi> : "an operator's"} passkey.</p>
      {!me.value.isCommander && (
        <AsyncButton size="small" class="push-right" icon="flag" action={() => takeOperatorSeat(id, true)}>
          Become incident commander
        </AsyncButton>
      )}
    </RealTenantBanner>
  );
}
