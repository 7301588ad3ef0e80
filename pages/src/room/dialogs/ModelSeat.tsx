import { fetchModelName } from "../../client/health.ts";
import { useRoom } from "../../client/room.ts";
import { sortedEntries } from "../../client/room-state.ts";
import type { ModelView } from "../../generated/engine.ts";
import { formatTokenUsage } from "../../triage/labels.ts";
import { StreamingModelOutput } from "../../triage/ModelOutput.tsx";
import { ActorLabel, getSeatActor } from "../../ui/ActorLabel.tsx";
import { AsyncButton } from "../../ui/AsyncButton.tsx";
import { useAsyncValue } from "../../ui/async-hooks.ts";
import { formatCount } from "../../ui/format.ts";
import { Badge } from "../../ui/Panel.tsx";
import { ErrorMessage, Loading } from "../../ui/States.tsx";
import { Untrusted } from "../../ui/Untrusted.tsx";
import { ActivityFeed } from "../ActivityFeed.tsx";

/** Adds the deployment's model to a drill, and shows its turns. A triage run already has it. */
export function ModelSeat() {
  const { view, me } = useRoom();
  const { models, room } = view.value;
  const latest = sortedEntries(models).at(-1);
  const canAddModel = (me.value.isCommander || me.value.isOwner) && latest?.[1].status !== "running";
  if (room.mode === "triage" || !(latest || canAddModel)) return null;
  return (
    <section class="stack" aria-label="This deployment's model">
      <h3>This deployment's model</h3>
      {latest && <ModelStatus seat={latest[0]} model={latest[1]} />}
      {canAddModel && <AddModel role={room.mode === "team" ? "responder" : "coach"} />}
    </section>
  );
}

function AddModel({ role }: { role: string }) {
  const { requestJson } = useRoom();
  const { value: model, error } = useAsyncValue(fetchModelName, []);
  if (model === undefined) return error ? <ErrorMessage error={error} /> : <Loading />;
  if (model === null) {
    return (
      <p class="muted">
        No model is configured, and the built-in rule-based analyst only triages alerts. To add one as a{" "}
        {role}, the deployment's owner sets <code class="mono">ANTHROPIC_API_KEY</code>, or{" "}
        <code class="mono">MODEL_BASE_URL</code> and <code class="mono">MODEL</code>.
      </p>
    );
  }
  return (
    <>
      <p class="muted">
        It takes a seat of its own, with the same tools as any agent, and can never approve. What it reads
        here goes to its provider.
      </p>
      <div class="row">
        <AsyncButton icon="agent" action={() => requestJson("/model", { method: "POST" })}>
          Add {model} as a {role}
        </AsyncButton>
      </div>
    </>
  );
}

function ModelStatus({
  seat,
  model: { status, idle, reason, turns, tokens },
}: {
  seat: string;
  model: ModelView;
}) {
  const statusLabel = {
    running: idle ? "Idle" : "Working",
    finished: "Finished",
    failed: "Stopped",
  }[status];
  return (
    <>
      <p class="row">
        <ActorLabel actor={getSeatActor(seat, "model")} />
        <Badge tone={status === "running" && !idle ? "agent" : "neutral"}>{statusLabel}</Badge>
        <span class="muted small tabular-nums">
          {formatCount(turns, "turn")}, {formatTokenUsage(tokens)}
        </span>
      </p>
      {reason && <Untrusted label="Why it stopped">{reason}</Untrusted>}
      <StreamingModelOutput />
      <details class="collapsible">
        <summary>What it has done</summary>
        <ActivityFeed filter={({ by }) => by.seat === seat} />
      </details>
    </>
  );
}
