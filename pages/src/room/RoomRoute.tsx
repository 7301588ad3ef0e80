import "./room.css";
import { useEffect, useMemo, useState } from "preact/hooks";
import { consumeLinkSecrets, type LinkSecrets } from "../client/links.ts";
import { createLiveRoom, RoomContext, useRoom } from "../client/room.ts";
import { RoomConnection } from "../client/room-connection.ts";
import {
  loadStoredRoom,
  OPERATOR_SESSION_KEY,
  removeStoredRoom,
  type StoredRoom,
  storeSeat,
  updateStoredRoom,
} from "../client/room-storage.ts";
import { registerTools } from "../client/webmcp.ts";
import { TeamRoom } from "../team/TeamRoom.tsx";
import { lazyComponent } from "../ui/lazy.tsx";
import { Page, useTitle } from "../ui/Page.tsx";
import { Loading } from "../ui/States.tsx";
import { countPendingDecisions } from "./ApprovalCard.tsx";
import { useAnnouncements } from "./announcements.ts";
import { checklistRequested, debriefOpen } from "./navigation.ts";
import { RoomClosed } from "./RoomClosed.tsx";
import { RoomHeader } from "./RoomHeader.tsx";

const JoinRoom = lazyComponent(async () => (await import("./JoinRoom.tsx")).JoinRoom);
const CoachedRoom = lazyComponent(async () => (await import("../coached/CoachedRoom.tsx")).CoachedRoom);
const TriageRoom = lazyComponent(async () => (await import("../triage/TriageRoom.tsx")).TriageRoom);
const RoomDebrief = lazyComponent(async () => (await import("../debrief/RoomDebrief.tsx")).RoomDebrief);

function findStoredSeat(id: string, secrets: LinkSecrets): StoredRoom | null {
  const stored = loadStoredRoom(id);
  if (secrets.recover || secrets.passkey !== undefined) return null;
  if (stored?.agentToken) return stored;
  if (secrets.watch) return storeSeat(id, { personToken: secrets.watch });
  return secrets.invite ? null : stored;
}

export function RoomRoute({ id }: { id: string }) {
  const [secrets] = useState(consumeLinkSecrets);
  const [seat, setSeat] = useState(() => findStoredSeat(id, secrets));
  // An invite or an operator's session can replace a stored seat that is no longer valid, once.
  const [canRejoin, setCanRejoin] = useState(
    Boolean(secrets.invite || localStorage.getItem(OPERATOR_SESSION_KEY)),
  );
  useEffect(
    () => addEventListener("hashchange", () => /=|passkey/.test(location.hash) && location.reload()),
    [],
  );
  if (seat)
    return (
      <ConnectedRoom
        key={seat.token}
        seat={seat}
        onAccessDenied={canRejoin ? () => setSeat(null) : undefined}
      />
    );
  const handleJoin = (seat: StoredRoom) => {
    history.replaceState(null, "");
    setCanRejoin(false);
    setSeat(seat);
  };
  return <JoinRoom id={id} secrets={secrets} onJoin={handleJoin} />;
}

function ConnectedRoom({ seat, onAccessDenied }: { seat: StoredRoom; onAccessDenied?(): void }) {
  const connection = useMemo(() => new RoomConnection(seat.id, seat.token), []);
  const [status, ready] = [connection.status.value, connection.view.value !== null];
  const room = useMemo(() => (ready ? createLiveRoom(connection, seat.agentToken ?? null) : null), [ready]);
  useEffect(() => {
    if (status !== "revoked" && status !== "gone") return;
    // Another tab may have stored a newer token.
    if (loadStoredRoom(seat.id)?.token === seat.token) removeStoredRoom(seat.id);
    if (status === "revoked" && !ready) onAccessDenied?.();
  }, [status]);

  if (status === "revoked" || status === "gone") return <RoomClosed status={status} />;
  if (!room) {
    return (
      <Page narrow>
        <h1 class="visually-hidden">Room</h1>
        <Loading
          label={status === "offline" ? "The room cannot be reached. Trying again" : "Opening the room"}
        />
      </Page>
    );
  }
  return (
    <RoomContext.Provider value={room}>
      <RoomScreen />
    </RoomContext.Provider>
  );
}

/** Each mode renders its own `RoomHeader` and `main`. For the debrief they are rendered here. */
function RoomScreen() {
  const { id, agentToken, view } = useRoom();
  const { room, incident, alert } = view.value;
  const { mode, tenant } = room;
  const ended = room.phase === "ended";
  // A real alert's title must not outlive the session, in storage or in the browser's history.
  const title = tenant === "real" ? undefined : (incident?.title ?? alert?.heading.title.untrusted);
  const pendingCount = countPendingDecisions(useRoom());
  useTitle(pendingCount ? `(${pendingCount}) Your decision` : (title ?? alert?.heading.id));
  useAnnouncements();
  useEffect(
    () => void (agentToken && registerTools(id, agentToken, () => view.peek().room.stateVersion)),
    [],
  );
  useEffect(() => updateStoredRoom(id, { mode, tenant, ended, title }), [ended]);
  // If the drill ends while the page is open, the board stays visible to show the recovery.
  const [endedOnMount] = useState(ended);
  const showsDebrief = debriefOpen.value ?? (mode === "coached" || (endedOnMount && !checklistRequested));

  if (mode === "triage") return <TriageRoom />;
  if (ended && showsDebrief) {
    return (
      <>
        <RoomHeader inDebrief />
        <main>
          <RoomDebrief />
        </main>
      </>
    );
  }
  return mode === "team" ? <TeamRoom /> : <CoachedRoom />;
}
