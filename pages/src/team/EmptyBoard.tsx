import { useRoom } from "../client/room.ts";
import { createDialogOpener } from "../room/navigation.ts";
import { AddScriptedTeammateButton, hasScriptedTeammate } from "../room/ScriptedTeammate.tsx";
import { Button } from "../ui/Button.tsx";
import { CopyField } from "../ui/CopyField.tsx";
import { EmptyState } from "../ui/States.tsx";

/** The board's empty state, which tells a responder how to start. */
export function EmptyBoard() {
  const { view, me } = useRoom();
  const { incident, room } = view.value;
  const { canRespond, isCommander } = me.value;
  if (!canRespond || !incident) {
    return (
      <div class="panel">
        <EmptyState
          icon="bulb"
          title={room.phase === "ended" ? "No hypothesis was posted" : "No hypothesis yet"}
        >
          Hypotheses appear here with their evidence, rebuttals and votes.
        </EmptyState>
      </div>
    );
  }
  const scripted = hasScriptedTeammate(view.value);
  return (
    <ul class="panel getting-started">
      <li class="stack tight">
        <div class="row">
          <h3>Investigate yourself</h3>
          {isCommander && (
            <Button
              class="push-right"
              size="small"
              icon="link"
              onClick={createDialogOpener({ name: "invite" })}
            >
              Invite your team
            </Button>
          )}
        </div>
        <p class="muted">
          Run a check{incident.services.length > 0 && " or query the logs"}, then post a hypothesis that cites
          what you saw. A mitigation needs a majority vote, then the incident commander's approval.
        </p>
      </li>
      <li class="stack">
        <div class="row">
          <h3>Bring your own agent</h3>
          <Button
            class="push-right"
            size="small"
            icon="agent"
            onClick={createDialogOpener({ name: "agent" })}
          >
            Set it up
          </Button>
        </div>
        <CopyField prose label="First instruction" value={incident.firstInstruction} />
      </li>
      {(isCommander || scripted) && (
        <li class="stack tight">
          <div class="row">
            <h3>Practise with a scripted teammate</h3>
            {!scripted && <AddScriptedTeammateButton class="push-right" size="small" />}
          </div>
          <p class="muted">
            {scripted
              ? "The scripted teammate is reading the evidence, and will post a hypothesis in a moment."
              : "It posts a hypothesis, votes, and changes its mind when the evidence disagrees. It is a script, not a model."}
          </p>
        </li>
      )}
    </ul>
  );
}
