import { useRoom } from "../../client/room.ts";
import { ObservationViewer } from "../../observations/ObservationViewer.tsx";
import { ActorLabel } from "../../ui/ActorLabel.tsx";
import { AsyncButton } from "../../ui/AsyncButton.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Form } from "../../ui/Form.tsx";
import { formatDuration } from "../../ui/format.ts";
import { closeRoomDialog, openObservation, roomDialog } from "../navigation.ts";
import { ProcessChecklist } from "../ProcessChecklist.tsx";
import { ConnectAgent } from "./ConnectAgent.tsx";
import { Invite } from "./Invite.tsx";
import { People } from "./People.tsx";
import { RoomSettings } from "./RoomSettings.tsx";

const DIALOGS = {
  invite: ["Invite and share", Invite],
  agent: ["Connect an agent", ConnectAgent],
  people: ["People and agents", People],
  settings: ["Room settings", RoomSettings],
  checklist: ["Process checklist", ProcessChecklist],
  end: ["End the drill?", EndDrillForm],
} as const;

export function RoomDialogs() {
  const { observations, alert } = useRoom().view.value;
  const dialog = roomDialog.value;
  if (!dialog) return null;
  if (dialog.name === "observation") {
    return (
      <Dialog
        wide={!alert}
        title={observations[dialog.id]?.title ?? `Observation ${dialog.id}`}
        onClose={closeRoomDialog}
      >
        <ObservationSource id={dialog.id} />
        <ObservationViewer id={dialog.id} />
      </Dialog>
    );
  }
  const [title, Body] = DIALOGS[dialog.name];
  return (
    <Dialog key={dialog.name} title={title} onClose={closeRoomDialog}>
      <Body />
    </Dialog>
  );
}

function ObservationSource({ id }: { id: string }) {
  const { view, me, call } = useRoom();
  const { observations, situation, room } = view.value;
  const observation = observations[id];
  if (!observation) return null;
  const evidence = situation?.evidence.find((item) => item.id === observation.evidence);
  const runAgain = async (checkId: string) => {
    openObservation(await call("run_check", { checkId }));
  };
  return (
    <div class="row small">
      <span class="chip mono">{id}</span>
      <span class="muted">
        Read by <ActorLabel actor={observation.by} /> at {formatDuration(observation.worldMs)}{" "}
        {evidence && `from ${evidence.source}`}
      </span>
      {evidence && me.value.canRespond && room.mode === "team" && (
        <AsyncButton class="push-right" size="small" icon="retry" action={() => runAgain(evidence.id)}>
          Run again
        </AsyncButton>
      )}
    </div>
  );
}

function EndDrillForm() {
  const { call } = useRoom();
  return (
    <Form
      guarded
      submitLabel="End it for everyone"
      tone="danger"
      onSubmit={() => call("end_room", {})}
      onClose={closeRoomDialog}
    >
      <p>The incident is scored as it stands, and the debrief shows the answer. This cannot be undone.</p>
    </Form>
  );
}
