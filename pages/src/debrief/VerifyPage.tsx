// Verifies a run's record, and opens it as a debrief.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Verified } from "../generated/engine.ts";
import { describeAssurance } from "../room/AssuranceBadge.tsx";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { FileDrop } from "../ui/FileDrop.tsx";
import { Icon } from "../ui/Icon.tsx";
import { InlineCodeText } from "../ui/InlineCodeText.tsx";
import { Page } from "../ui/Page.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { type FinishedRun, verifyRecord } from "./finished-run.ts";
import { Report } from "./Report.tsx";
import "./verify.css";

const CHECKS = [
  ["The chain", "Each event carries the hash of the one before, so none can be changed, dropped or moved."],
  ["The signatures", "This deployment's key must have signed the log, and each passkey its own approval."],
  ["The score", "Every command is replayed in a new simulation, and must earn the same points."],
];

export function VerifyPage() {
  const [result, setResult] = useState<{ name: string; verified: Verified }>();
  const [openedRun, setOpenedRun] = useState<FinishedRun>();
  const task = useAsyncTask();
  const verifyFile = (file: File) =>
    task.run(async () => {
      setResult(undefined);
      setResult({ name: file.name, verified: await verifyRecord(file) });
    });

  if (result && openedRun) {
    return (
      <Page title={`Debrief: ${openedRun.debrief.title}`}>
        <h1 class="visually-hidden">A record's debrief</h1>
        <VerificationResult {...result}>
          <Button class="screen-only" icon="left" onClick={() => setOpenedRun(undefined)}>
            Back to the result
          </Button>
        </VerificationResult>
        <Report run={openedRun} room={null} />
      </Page>
    );
  }
  const { debrief, patches } = result?.verified ?? {};
  return (
    <Page title="Verify a record">
      <div class="verify stack">
        <h1>Verify a record</h1>
        <p class="muted">
          Every finished run can be saved as a signed record. Check one before you trust its score.
        </p>
        <FileDrop label="Drop a record, or choose one" accept=".json,application/json" onFile={verifyFile} />
        {task.busy && <Loading label="Verifying the record" />}
        <ErrorMessage error={task.error} />
        <div role="status" class="stack">
          {result && (
            <VerificationResult {...result}>
              {debrief && patches && (
                <Button tone="primary" onClick={() => setOpenedRun({ debrief, patches })}>
                  Open the debrief
                </Button>
              )}
              {result.verified.rescored && result.verified.scenario && !debrief && (
                <p class="muted small">Its debrief is too large to open from a file.</p>
              )}
            </VerificationResult>
          )}
        </div>
        {result?.verified.intact ? (
          <RecordDetails verified={result.verified} />
        ) : (
          <ul class="verify-checks">
            {CHECKS.map(([title, text]) => (
              <li key={title} class="stack tight">
                <strong>{title}</strong>
                <span class="muted">{text}</span>
              </li>
            ))}
          </ul>
        )}
        <p class="muted small">
          To check one offline, run <code class="mono">countersign verify FILE</code> with{" "}
          <a href="/.well-known/countersign-key">this deployment's public key</a>.
        </p>
      </div>
    </Page>
  );
}

function VerificationResult(props: { name: string; verified: Verified; children: ComponentChildren }) {
  const { valid, intact, rescored, score, reason, failedEvent } = props.verified;
  const title = valid
    ? "This record is valid"
    : intact
      ? "Intact, but not signed here"
      : "This record is not valid";
  const explanation = rescored
    ? `This deployment signed it, and replaying it gives the same ${score === null ? "decisions" : "score"}.`
    : "This deployment signed it. It was made under other rules, so it was not scored again.";
  return (
    <div class={`verify-outcome ${valid ? "good" : "fault"}`}>
      <Icon name={valid ? "shield" : "warning"} />
      <div>
        <h2>{title}</h2>
        <p>
          {valid ? explanation : <InlineCodeText text={reason ?? ""} />}{" "}
          {failedEvent != null && <strong>First failure: event {failedEvent}.</strong>}
        </p>
        <bdi class="muted small">{props.name}</bdi>
      </div>
      {props.children}
    </div>
  );
}

function RecordDetails({ verified }: { verified: Verified }) {
  const { scenario, library, scenarioHash, score, rescored, events, seedChosen, parent } = verified;
  const weakest = verified.weakestAssurance;
  const seed = seedChosen ? "Chosen, so the answer could have been known" : "Random and secret";
  const rows = {
    Run: !scenario && "The triage of an alert, which has no score",
    Scenario:
      scenario && `${scenario}, ${library ? "exactly as in the library" : "not one of the library's"}`,
    "Scenario's hash": scenarioHash && <span class="mono">{scenarioHash}</span>,
    Score: score !== null && `${score} of 100, ${rescored ? "recomputed" : "as recorded"}`,
    Events: events,
    Seed: seedChosen !== null && seed,
    Attempt: parent
      ? `A retry of room ${parent.roomId}, from event ${parent.seq}`
      : scenario && "Not a retry",
    "Weakest approval": weakest ? describeAssurance(weakest) : "None was given",
  };
  return (
    <dl class="definition-list panel debrief-card">
      {Object.entries(rows).flatMap(([label, value]) =>
        value ? [<dt key={label}>{label}</dt>, <dd key={`${label}:`}>{value}</dd>] : [],
      )}
    </dl>
  );
}
