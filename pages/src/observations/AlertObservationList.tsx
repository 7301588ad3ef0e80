import "./alert-observations.css";
import type { AlertObservation } from "../generated/engine.ts";
import { createRunDialogOpener } from "../triage/dialogs.ts";
import { formatUtcMinutes, formatUtcTime, ORIGIN_LABELS } from "../triage/labels.ts";
import { useRun } from "../triage/run.ts";
import { SeverityLabel } from "../triage/SeverityLabel.tsx";
import { TechniqueLink } from "../triage/TechniqueLink.tsx";
import { Button } from "../ui/Button.tsx";
import { Badge } from "../ui/Panel.tsx";
import { ObservedValue } from "./ObservedValue.tsx";

/** An observation with its parent detection or its child fields. */
export function RelatedAlertObservations({ id }: { id: string }) {
  const { observations } = useRun().alert;
  const parent = observations.find((item) => item.id === id)?.of;
  const visible = observations.filter((item) => item.id === id || item.id === parent || item.of === id);
  return <AlertObservationList observations={visible} citedIds={[id]} />;
}

interface Props {
  observations: AlertObservation[];
  citedIds: string[];
  search?: string;
}

export function AlertObservationList({ observations, citedIds, search }: Props) {
  return (
    <ol class="alert-observations">
      {observations.map((item) => (
        <li key={item.id} class={`is-${item.kind}`}>
          {citedIds.includes(item.id) ? (
            <mark class="mono">
              {item.id}
              <span class="visually-hidden">, cited</span>
            </mark>
          ) : (
            <span class="mono muted">{item.id}</span>
          )}
          {item.kind === "entity" || item.kind === "field" ? (
            <FieldValue observation={item} search={search} />
          ) : (
            <Detection {...item} />
          )}
        </li>
      ))}
    </ol>
  );
}

function Detection({ kind, value, on, at, risk, techniques, context }: AlertObservation) {
  return (
    <div class="stack tight">
      <h3 dir="auto">{value.untrusted}</h3>
      <p class="row muted small">
        {risk && <SeverityLabel severity={risk} />}
        {at && (
          <time dateTime={at} title={formatUtcMinutes(at)}>
            {formatUtcTime(at)}
          </time>
        )}
        {on && <bdi class="mono">{on.untrusted}</bdi>}
        {techniques?.map((id) => (
          <TechniqueLink key={id} id={id} />
        ))}
        {kind === "intelligence_match" && <Badge>Threat intelligence</Badge>}
        {context && <Badge>Nearby, not in this alert</Badge>}
      </p>
    </div>
  );
}

function FieldValue({ observation, search }: { observation: AlertObservation; search?: string }) {
  const { name, value, type, origin, addresses, clipped } = observation;
  const { canRespond } = useRun().me.value;
  return (
    <div class="observation-value">
      <p class="row muted small">
        {name}
        {addresses && <span class="mono">{addresses.join(", ")}</span>}
        {clipped && <Badge>Truncated</Badge>}
      </p>
      <ObservedValue compact text={value.untrusted} untrusted={origin !== "sensor"} search={search} />
      {type && (
        <p class="row">
          {origin && <Badge icon={origin === "sensor" ? "eye" : undefined}>{ORIGIN_LABELS[origin]}</Badge>}
          {canRespond && !clipped && (
            <Button
              class="push-right"
              size="small"
              tone="quiet"
              aria-label={`Block ${value.untrusted}`}
              onClick={createRunDialogOpener({ name: "block", indicator: { type, value: value.untrusted } })}
            >
              Block…
            </Button>
          )}
        </p>
      )}
    </div>
  );
}
