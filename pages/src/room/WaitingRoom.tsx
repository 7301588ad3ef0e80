import { useRoom } from "../client/room.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Button } from "../ui/Button.tsx";
import { Panel } from "../ui/Panel.tsx";
import { InviteLink } from "./dialogs/Invite.tsx";
import { SeatList } from "./dialogs/People.tsx";
import { AnswerKeyPanel } from "./FacilitatorPanel.tsx";
import { createDialogOpener } from "./navigation.ts";

export function WaitingRoom() {
  const { view, me, call } = useRoom();
  const { isOwner, seat } = me.value;
  const { room, incident } = view.value;
  return (
    <main class="page waiting-room stack">
      <div class="stack tight">
        <p class="eyebrow">Waiting room · about {incident?.parMinutes} minutes</p>
        <h2>{isOwner ? "Gather your team, then start the clock" : "The incident has not started yet"}</h2>
        <p class="muted">
          {isOwner
            ? "Send the invite, and make one responder the incident commander. Only they can approve a mitigation."
            : "The briefing appears here when the clock starts."}
        </p>
      </div>
      {isOwner && <InviteLink />}
      <Panel title="Who is here">
        <SeatList />
      </Panel>
      {seat?.kind === "facilitator" && <AnswerKeyPanel />}
      <div class="row">
        {isOwner && (
          <AsyncButton guarded tone="primary" size="large" icon="play" action={() => call("start_clock", {})}>
            Start the clock
          </AsyncButton>
        )}
        {isOwner && !room.commander && <span class="muted">There is no incident commander yet.</span>}
        {seat?.hasVote && (
          <Button size="large" icon="agent" onClick={createDialogOpener({ name: "agent" })}>
            Set up your agent meanwhile
          </Button>
        )}
      </div>
    </main>
  );
}
