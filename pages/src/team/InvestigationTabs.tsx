import { useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import type { EvidenceView } from "../generated/engine.ts";
import { LogQueryForm } from "../room/LogQueryForm.tsx";
import { createDialogOpener, openObservation } from "../room/navigation.ts";
import { KnownFacts } from "../room/Situation.tsx";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { formatDuration } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { EmptyState, ErrorMessage } from "../ui/States.tsx";
import { Tabs } from "../ui/Tabs.tsx";

export function InvestigationTabs() {
  const { incident, situation, observations } = useRoom().view.value;
  const [tab, setTab] = useState("checks");
  if (!situation) return null;
  const tabs = [
    { id: "checks", label: "Checks" },
    ...(incident?.services.length ? [{ id: "logs", label: "Logs" }] : []),
    { id: "observations", label: "Observed", note: Object.keys(observations).length },
    { id: "facts", label: "Facts" },
  ];
  return (
    <Tabs class="panel" label="Evidence" tabs={tabs} current={tab} onChange={setTab}>
      {tab === "checks" && (
        <ul class="item-list">
          {situation.evidence.map((evidence) => (
            <CheckRow key={evidence.id} evidence={evidence} />
          ))}
        </ul>
      )}
      {tab === "logs" && <LogsTab />}
      {tab === "observations" && <ObservationsTab />}
      {tab === "facts" && <KnownFacts />}
    </Tabs>
  );
}

function CheckRow({ evidence: { id, title, about, observation } }: { evidence: EvidenceView }) {
  const { me, call, token } = useRoom();
  const task = useAsyncTask();
  const runCheck = () =>
    task.busy || task.run(() => call("run_check", { checkId: id }).then(openObservation));
  return (
    <li>
      <button
        type="button"
        disabled={observation ? !token : !me.value.canRespond}
        onClick={observation ? createDialogOpener({ name: "observation", id: observation }) : runCheck}
      >
        <span>
          <strong>{title}</strong>
          <span class="muted small">{about}</span>
        </span>
        {task.busy ? (
          <span class="spinner" />
        ) : observation ? (
          <span class="chip mono">{observation}</span>
        ) : (
          me.value.canRespond && (
            <span class="item-run">
              <Icon name="play" /> Run
            </span>
          )
        )}
      </button>
      <ErrorMessage error={task.error} />
    </li>
  );
}

function LogsTab() {
  const { view, me } = useRoom();
  if (me.value.canRespond) return <LogQueryForm defaultWindow="15m" onResult={openObservation} />;
  const title = view.value.room.phase === "ended" ? "The drill has ended" : "Only responders query the logs";
  return <EmptyState title={title}>Earlier results are under Observed.</EmptyState>;
}

function ObservationsTab() {
  const { view, token } = useRoom();
  const observations = sortedEntries(view.value.observations).reverse();
  if (!observations.length)
    return (
      <EmptyState title="No observations yet">Each check and log query is kept here, to be cited.</EmptyState>
    );
  return (
    <ul class="item-list">
      {observations.map(([id, { title, by, worldMs }]) => (
        <li key={id}>
          <button type="button" disabled={!token} onClick={createDialogOpener({ name: "observation", id })}>
            <span>
              <strong>{title}</strong>
              <span class="muted small">
                <ActorLabel actor={by} /> at {formatDuration(worldMs)}
              </span>
            </span>
            <span class="chip mono">{id}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
