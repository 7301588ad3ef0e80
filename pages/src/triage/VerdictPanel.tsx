import type { GivenVerdict, Verdict } from "../generated/engine.ts";
import { Citations, listObservationRefs } from "../observations/Citations.tsx";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Button } from "../ui/Button.tsx";
import { formatPercent } from "../ui/format.ts";
import { Untrusted } from "../ui/Untrusted.tsx";
import { createRunDialogOpener } from "./dialogs.ts";
import { CLASSIFICATION_LABELS, formatUtcTime, SEVERITY_LABELS } from "./labels.ts";
import { scrollToApproval } from "./PendingApprovals.tsx";
import { useRun } from "./run.ts";
import { SeverityLabel } from "./SeverityLabel.tsx";
import { TechniqueLink } from "./TechniqueLink.tsx";

/** The current verdict, followed by those that it replaced. */
export function VerdictPanel() {
  const { run, me, call } = useRun();
  const currentJson = JSON.stringify(run.verdict);
  const current = run.verdicts.findLast(({ verdict }) => JSON.stringify(verdict) === currentJson);
  if (!current) return <NoVerdict />;
  const { classification, severity, confidence } = current.verdict;
  const [label, meaning] = CLASSIFICATION_LABELS[classification];
  const others = run.verdicts.filter((item) => item !== current).reverse();
  return (
    <section class={`panel verdict is-${classification}`} aria-label="Verdict">
      <div class="verdict-header">
        <div>
          <p class="eyebrow">
            {others.length && current.by.origin === "human" ? "Amended verdict" : "Verdict"}
          </p>
          <h2>{label}</h2>
          <p class="muted small">{meaning}</p>
        </div>
        <dl class="alert-facts">
          <div>
            <dt>Severity</dt>
            <dd>
              <SeverityLabel severity={severity} />
            </dd>
          </div>
          <div>
            <dt>Confidence</dt>
            <dd>{formatPercent(confidence)}</dd>
          </div>
        </dl>
      </div>
      <VerdictDetails verdict={current.verdict} />
      <div class="row">
        <span class="muted small verdict-author">
          <VerdictAuthor entry={current} />
        </span>
        {me.value.canRespond && (
          <div class="row">
            <Button size="small" onClick={createRunDialogOpener({ name: "amend" })}>
              Amend…
            </Button>
            <AsyncButton
              guarded
              size="small"
              icon="upload"
              action={() => call("write_back", {}).then(scrollToApproval)}
            >
              Write back
            </AsyncButton>
          </div>
        )}
      </div>
      {others.map((other) => (
        <details key={other.at} class="collapsible verdict-replaced small">
          <summary>
            Replaced: {CLASSIFICATION_LABELS[other.verdict.classification][0]},{" "}
            {SEVERITY_LABELS[other.verdict.severity]}, {formatPercent(other.verdict.confidence)}{" "}
            <span class="muted">
              <VerdictAuthor entry={other} />
            </span>
          </summary>
          <VerdictDetails verdict={other.verdict} />
        </details>
      ))}
    </section>
  );
}

function VerdictAuthor({ entry: { by, at } }: { entry: GivenVerdict }) {
  return (
    <>
      <ActorLabel actor={by} /> <time>{formatUtcTime(at)}</time>
    </>
  );
}

function VerdictDetails({ verdict: { summary, techniques, cites } }: { verdict: Verdict }) {
  const cited = listObservationRefs(useRun().view.value).filter(({ id }) => cites.includes(id));
  return (
    <div class="stack">
      <Untrusted>{summary}</Untrusted>
      <dl class="verdict-evidence">
        {techniques.length > 0 && (
          <div>
            <dt>ATT&CK</dt>
            <dd class="row">
              {techniques.map((id) => (
                <TechniqueLink key={id} id={id} />
              ))}
            </dd>
          </div>
        )}
        <div>
          <dt>Evidence</dt>
          <dd class="verdict-citations">
            <Citations cites={cited} />
          </dd>
        </div>
      </dl>
    </div>
  );
}

function NoVerdict() {
  const { run, me } = useRun();
  if (run.status === "running") return null;
  return (
    <section class="panel verdict is-failed" aria-label="Verdict">
      <div>
        <p class="eyebrow">No verdict</p>
        <h2>The run stopped early</h2>
      </div>
      {run.reason && <Untrusted label="Why">{run.reason}</Untrusted>}
      <div class="row">
        <p class="muted verdict-author">A person must give the verdict.</p>
        {me.value.canRespond && (
          <Button tone="decide" icon="sign" onClick={createRunDialogOpener({ name: "amend" })}>
            Give the verdict yourself
          </Button>
        )}
      </div>
    </section>
  );
}
