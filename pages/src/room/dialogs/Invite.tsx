import { useState } from "preact/hooks";
import { buildRoomLink } from "../../client/links.ts";
import { useRoom } from "../../client/room.ts";
import type { Pass } from "../../generated/engine.ts";
import { AsyncButton } from "../../ui/AsyncButton.tsx";
import { CopyField } from "../../ui/CopyField.tsx";
import { ErrorMessage, Loading } from "../../ui/States.tsx";
import { useRoomSettings } from "./settings.ts";

export function InviteLink() {
  const [{ id }, { settings, error }] = [useRoom(), useRoomSettings()];
  if (settings?.invite)
    return <CopyField label="Invite link" value={buildRoomLink(id, "invite", settings.invite)} />;
  return error ? <ErrorMessage error={error} /> : <Loading />;
}

export function Invite() {
  const [{ id, requestJson }, { updateSettings }] = [useRoom(), useRoomSettings()];
  const [readOnlyLink, setReadOnlyLink] = useState<Pass | "revoked" | null>(null);
  return (
    <>
      <section class="stack">
        <InviteLink />
        <p class="muted">
          Anyone who has it can take a seat or watch. Replacing it keeps those who are already here.
        </p>
        <div class="row">
          <AsyncButton guarded icon="retry" action={() => updateSettings({ newInvite: true })}>
            Replace the invite
          </AsyncButton>
        </div>
      </section>
      <section class="stack">
        <h3>Read-only links</h3>
        <p class="muted">
          For a shared screen or a stakeholder. It shows the room and its debrief, and cannot change anything.
        </p>
        {readOnlyLink === "revoked" ? (
          <p role="status">Every read-only link and spectator has lost access.</p>
        ) : (
          readOnlyLink && (
            <CopyField label="Read-only link" value={buildRoomLink(id, "watch", readOnlyLink.token)} />
          )
        )}
        <div class="row">
          <AsyncButton
            icon="eye"
            action={() => requestJson<Pass>("/links", { method: "POST" }).then(setReadOnlyLink)}
          >
            Create a read-only link
          </AsyncButton>
          <AsyncButton
            tone="danger"
            confirmLabel="Press again to revoke"
            action={() => updateSettings({ revokeLinks: true }).then(() => setReadOnlyLink("revoked"))}
          >
            Revoke them all
          </AsyncButton>
        </div>
      </section>
    </>
  );
}
