import { useState } from "preact/hooks";
import { sendRequest } from "../../client/http.ts";
import { buildRoomLink } from "../../client/links.ts";
import { enrolPasskey, signWithPasskey } from "../../client/passkey.ts";
import { useRoom } from "../../client/room.ts";
import { removeStoredRoom } from "../../client/room-storage.ts";
import { type Pass, RETENTION_DAYS } from "../../generated/engine.ts";
import { AsyncButton } from "../../ui/AsyncButton.tsx";
import { CopyField } from "../../ui/CopyField.tsx";
import { lazyComponent } from "../../ui/lazy.tsx";
import { ErrorMessage } from "../../ui/States.tsx";
import { useRoomSettings } from "./settings.ts";

const QrCode = lazyComponent(async () => (await import("../../ui/QrCode.tsx")).QrCode);

export function RoomSettings() {
  const { view, me } = useRoom();
  if (view.value.room.tenant === "real") {
    return (
      <p>
        This room acts on a real tenant. Every approval needs an operator's passkey, and only an operator can
        delete it.
      </p>
    );
  }
  return (
    <>
      <PasskeyLock />
      {me.value.canManage && <RecoveryLink />}
      <Retention />
    </>
  );
}

function PasskeyLock() {
  const { id, view, me, call } = useRoom();
  const { room, incident } = view.value;
  const { required, credentialId, enrolChallenge, unlockChallenge } = room.lock;
  const canChangeLock = me.value.isCommander && me.value.canAct;
  const label = `${incident?.title ?? "Room"} ${id.slice(0, 6)}`;
  const lockRoom = async () =>
    call("lock_to_passkey", { enrolment: await enrolPasskey(enrolChallenge, label) });
  const unlockRoom = async () =>
    call("unlock", { assertion: await signWithPasskey(unlockChallenge, credentialId) });
  return (
    <section class="stack">
      <h3>Passkey approvals</h3>
      <p class="muted">
        {credentialId
          ? "This room is locked. Approving, unlocking and handing over each need the incident commander's passkey."
          : required
            ? "This room is locked, and its incident commander must enrol a passkey before approving."
            : "A browser agent can press Approve, so a click does not prove that a person approved. If the incident commander locks the room, every approval needs their passkey. So does unlocking it."}
      </p>
      {canChangeLock && credentialId && (
        <div class="phone-sign-in">
          <QrCode text={buildRoomLink(id, "passkey")} label="QR code of this room's sign-in page" />
          <p>
            <strong>Approve from your phone.</strong> Scan this and sign in with the same passkey. The code
            holds only the room's address.
          </p>
        </div>
      )}
      {canChangeLock && (
        <div class="row">
          <AsyncButton
            guarded
            icon="lock"
            tone={credentialId ? "plain" : "primary"}
            action={credentialId ? unlockRoom : lockRoom}
          >
            {credentialId ? "Unlock" : required ? "Enrol a passkey" : "Lock to a passkey"}
          </AsyncButton>
        </div>
      )}
    </section>
  );
}

function RecoveryLink() {
  const { id, requestJson } = useRoom();
  const [recovery, setRecovery] = useState<Pass | null>(null);
  return (
    <section class="stack">
      <h3>Recovery link</h3>
      <p class="muted">
        Your seat is stored in this browser. This link moves it to another device, once. Keep it secret.
      </p>
      {recovery && (
        <CopyField label="Your recovery link" value={buildRoomLink(id, "recover", recovery.token)} />
      )}
      <div class="row">
        <AsyncButton
          icon="link"
          action={() => requestJson<Pass>("/recovery", { method: "POST" }).then(setRecovery)}
        >
          Create a recovery link
        </AsyncButton>
      </div>
    </section>
  );
}

function Retention() {
  const [{ id, token, me }, { settings, error, updateSettings }] = [useRoom(), useRoomSettings()];
  if (!settings) return <ErrorMessage error={error} />;
  const { deletedAt } = settings;
  const deleteRoom = async () => {
    await sendRequest(`/api/rooms/${id}`, { method: "DELETE", token });
    removeStoredRoom(id);
    location.assign("/");
  };
  return (
    <section class="stack">
      <h3>Retention</h3>
      <p class="muted">
        {deletedAt
          ? `A room is deleted ${RETENTION_DAYS} days after its last use. For this one that is ${new Date(deletedAt).toLocaleDateString("en", { dateStyle: "long" })}.`
          : "This room is kept until someone deletes it."}
      </p>
      {me.value.canManage && (
        <div class="row">
          <AsyncButton guarded action={() => updateSettings({ keep: Boolean(deletedAt) })}>
            {deletedAt ? "Keep it" : "Stop keeping it"}
          </AsyncButton>
          {me.value.isOwner && (
            <AsyncButton
              tone="danger"
              confirmLabel="Press again to delete it for everyone"
              action={deleteRoom}
            >
              Delete it now
            </AsyncButton>
          )}
        </div>
      )}
    </section>
  );
}
