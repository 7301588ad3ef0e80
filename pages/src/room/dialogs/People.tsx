import { signIfLocked } from "../../client/passkey.ts";
import { useRoom } from "../../client/room.ts";
import { sortedEntries } from "../../client/room-state.ts";
import { storeUserName } from "../../client/room-storage.ts";
import { RenameLengths, type SeatView } from "../../generated/engine.ts";
import { ActorLabel, getSeatActor } from "../../ui/ActorLabel.tsx";
import { AsyncButton } from "../../ui/AsyncButton.tsx";
import { Field, Form } from "../../ui/Form.tsx";
import { Badge } from "../../ui/Panel.tsx";
import { isLeaving } from "../navigation.ts";
import { AddScriptedTeammateButton, hasScriptedTeammate } from "../ScriptedTeammate.tsx";

export function People() {
  const { view, me, call } = useRoom();
  const { canAct, canManage, seat } = me.value;
  const canAddTeammate = view.value.room.mode === "team" && !hasScriptedTeammate(view.value);
  const renameSeat = (name: string) => call("rename", { name }).then(() => storeUserName(name));
  return (
    <>
      <section class="stack">
        <SeatList />
        {canAct && canManage && canAddTeammate && (
          <div class="row">
            <AddScriptedTeammateButton />
          </div>
        )}
      </section>
      {canAct && (
        <section>
          <Form
            inline
            keepValues
            tone="plain"
            submitLabel="Rename"
            onSubmit={({ getText }) => renameSeat(getText("name"))}
          >
            <Field label="Your name">
              <input name="name" required maxLength={RenameLengths.name} defaultValue={seat?.name} />
            </Field>
          </Form>
        </section>
      )}
    </>
  );
}

export function SeatList() {
  const seats = sortedEntries(useRoom().view.value.seats).filter(([, seat]) => !seat.left);
  return (
    <ul class="divided-list" aria-label="Seats">
      {seats.map(([id, seat]) => (
        <SeatRow key={id} id={id} seat={seat} />
      ))}
    </ul>
  );
}

function SeatRow({ id: seatId, seat }: { id: string; seat: SeatView }) {
  const { view, me, call } = useRoom();
  const { commander, host, lock, approver, phase } = view.value.room;
  const { canAct, isCommander, id } = me.value;
  const [canManage, isMine] = [canAct && me.value.canManage, id === seatId];
  const presence = seat.connected ? "here" : seat.active ? "recently active" : "away";
  const removeSeat = async () => {
    isLeaving.value = isMine;
    await call("remove_seat", { seatId }).catch((error) => {
      isLeaving.value = false;
      throw error;
    });
  };
  const handOver = async () =>
    call("hand_over", { seatId, assertion: await signIfLocked(lock, seat.handOverChallenge) });
  return (
    <li class="row">
      <ActorLabel actor={getSeatActor(seatId, seat.kind)} />
      {commander === seatId && <Badge icon="sign">Incident commander</Badge>}
      {seat.kind === "facilitator" && <Badge>Facilitator</Badge>}
      {seat.agentSeen && seat.kind === "person" && (
        <Badge tone="agent" icon="agent">
          With an agent
        </Badge>
      )}
      <span class="muted small">
        {/* An ended room no longer records presence. */}
        {isMine ? "you" : phase !== "ended" && presence}
      </span>
      <span class="row push-right">
        {canManage && seat.kind === "person" && commander !== seatId && approver === "commander" && (
          <AsyncButton
            guarded
            size="small"
            confirmLabel={isCommander ? "Press again to hand over" : undefined}
            action={handOver}
          >
            Make incident commander
          </AsyncButton>
        )}
        {(canManage || (canAct && isMine)) && ![commander, host].includes(seatId) && (
          <AsyncButton size="small" tone="quiet" confirmLabel="Press again" action={removeSeat}>
            {isMine ? "Leave" : "Remove"}
          </AsyncButton>
        )}
      </span>
    </li>
  );
}
