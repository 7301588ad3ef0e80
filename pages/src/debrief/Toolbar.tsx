// Sharing, printing and exporting a debrief, and repeating its drill.
import { useState } from "preact/hooks";
import { saveFile } from "../client/http.ts";
import { buildRoomLink } from "../client/links.ts";
import type { Room } from "../client/room.ts";
import { enterRoom, storeSeat, updateStoredRoom } from "../client/room-storage.ts";
import type { CreatedRoom, Debrief, Pass } from "../generated/engine.ts";
import { ExportButton, getExportFileName } from "../room/ExportButton.tsx";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { Button } from "../ui/Button.tsx";
import { CopyField } from "../ui/CopyField.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { type FinishedRun, getStateAt } from "./finished-run.ts";

export function Toolbar({ run, room }: { run: FinishedRun; room: Room | null }) {
  return (
    <div class="debrief-toolbar row screen-only">
      {room?.me.value.seat && (
        <div class="row">
          <ShareButton room={room} />
          <RepeatButton room={room} debrief={run.debrief} />
        </div>
      )}
      <div class="row debrief-exports">
        <Button icon="file" onClick={() => print()}>
          Print
        </Button>
        {room ? (
          <>
            <ExportButton kind="Markdown" />
            <ExportButton kind="JSON" />
            <ExportButton kind="Signed record" />
          </>
        ) : (
          <Button icon="download" onClick={() => saveReport(run)}>
            JSON
          </Button>
        )}
      </div>
    </div>
  );
}

/** Built on the client, because a record opened from a file has no room to request the report from. */
function saveReport({ debrief, patches }: FinishedRun): void {
  const report = JSON.stringify({ debrief, run: getStateAt(patches, Infinity) });
  saveFile(getExportFileName(debrief.scenario, debrief.roomId, "JSON"), new Blob([report]));
}

function ShareButton({ room: { id, requestJson } }: { room: Room }) {
  const [link, setLink] = useState<Pass>();
  return (
    <>
      <AsyncButton
        tone="primary"
        icon="link"
        action={() => requestJson<Pass>("/links", { method: "POST" }).then(setLink)}
      >
        Share a read-only link
      </AsyncButton>
      {link && (
        <Dialog title="Share this debrief" onClose={() => setLink(undefined)}>
          <CopyField label="Read-only link" value={buildRoomLink(id, "watch", link.token)} />
          <p class="muted">
            Whoever has it can read this room, answer included, and change nothing. The incident commander can
            revoke it under “Invite and share”.
          </p>
        </Dialog>
      )}
    </>
  );
}

function RepeatButton({
  room: { requestJson },
  debrief: { title, mode, seats },
}: {
  room: Room;
  debrief: Debrief;
}) {
  const solo = mode === "coached" && Object.keys(seats).length === 1;
  const [created, setCreated] = useState<CreatedRoom>();
  const repeatDrill = async () => {
    const next = await requestJson<CreatedRoom>("/again", { method: "POST" });
    if (solo) return enterRoom(next);
    storeSeat(next.roomId, next.seat);
    updateStoredRoom(next.roomId, { title, mode });
    setCreated(next);
  };
  return (
    <>
      <AsyncButton icon="retry" action={repeatDrill}>
        {solo ? "Play it again" : "Run it for another team"}
      </AsyncButton>
      {created && (
        <Dialog title="A new room is ready" onClose={() => setCreated(undefined)}>
          <p>
            It has the same scenario, seed and set-up. When it ends, compare the two runs at the end of either
            debrief.
          </p>
          <CopyField label="Invite for the other team" value={created.url} />
          <a class="button primary" href={`/r/${created.roomId}`}>
            Go to the new room
          </a>
        </Dialog>
      )}
    </>
  );
}
