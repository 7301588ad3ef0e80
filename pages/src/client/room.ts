import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Call, SeatView } from "../generated/engine.ts";
import { RequestError } from "./errors.ts";
import { type RequestOptions, requestJson, saveFile, sendRequest } from "./http.ts";
import type { ConnectionStatus, RoomConnection } from "./room-connection.ts";
import type { RoomState } from "./room-state.ts";
import type { TurnPreview } from "./turn-preview.ts";

type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type CallName = KeysOf<Call>;
type CallArgs<Name extends CallName> = Extract<Call, Record<Name, unknown>>[Name];

/** The current user's seat. It only selects which controls to show: the server enforces permissions. */
interface CurrentSeat {
  id: string | null;
  seat: SeatView | null;
  /** Has a seat in a room that has not ended. */
  canAct: boolean;
  /** `canAct`, and is a responder rather than the facilitator. */
  canRespond: boolean;
  isCommander: boolean;
  /** Is the facilitator or, in a room without one, the commander. */
  isOwner: boolean;
  /** `isCommander` or `isOwner`. */
  canManage: boolean;
}

export interface Room {
  id: string;
  /** Null for a record that was opened from a file. */
  token: string | null;
  agentToken: string | null;
  view: ReadonlySignal<RoomState>;
  me: ReadonlySignal<CurrentSeat>;
  connectionStatus: ReadonlySignal<ConnectionStatus>;
  /** Null once `view` contains the finished turn, so the two are never rendered together. */
  turnPreview: ReadonlySignal<TurnPreview | null>;
  /** The server's wall-clock time, updated every second. */
  now: ReadonlySignal<number>;
  worldMs: ReadonlySignal<number>;
  /** Resolves with the result's `data` once `view` reflects the call, or throws `RequestError`. */
  call<Name extends CallName>(name: Name, args: CallArgs<Name>): Promise<Record<string, unknown>>;
  /** Requests a `path` under `/api/rooms/{id}` with this seat's token. */
  requestJson<T>(path: string, options?: RequestOptions): Promise<T>;
  download(path: string, fileName: string): Promise<void>;
}

export const RoomContext = createContext<Room | null>(null);

export function useRoom(): Room {
  const room = useContext(RoomContext);
  if (!room) throw new Error("This component needs a RoomContext");
  return room;
}

const secondTick = signal(0);
setInterval(() => secondTick.value++, 1000);

/** `connection` must have received its first view. */
export function createLiveRoom(connection: RoomConnection, agentToken: string | null): Room {
  const view = connection.view as ReadonlySignal<RoomState>;
  const now = computed(() => {
    // Also recomputed on each patch, so that no new event has a timestamp in the future.
    void [secondTick.value, view.value];
    return Date.now() + connection.clockSkewMs;
  });
  const worldMs = computed(() => {
    const { worldMs, runningSince } = view.value.room.clock;
    return worldMs + (runningSince === null ? 0 : Math.max(0, now.value - runningSince));
  });
  return {
    ...createRoomApi(connection.roomId, connection.token),
    agentToken,
    view,
    me: computed(() => getCurrentSeat(view.value, connection.seatId.value)),
    connectionStatus: connection.status,
    turnPreview: computed(() => {
      const preview = connection.turnPreview.value;
      const model = preview && view.value.models[preview.seat];
      return model?.status === "running" && model.turns === preview?.turn ? preview : null;
    }),
    now,
    worldMs,
    call: (name, args) => connection.call(name, args as object) as Promise<Record<string, unknown>>,
  };
}

/** A past state of a room, with no seat. With the live room's `token`, citations can still be opened. */
export function createReadOnlyRoom(view: ReadonlySignal<RoomState>, token: string | null = null): Room {
  const worldMs = computed(() => Math.max(view.value.room.clock.worldMs, view.value.feed.at(-1)?.ms ?? 0));
  const error = { code: "read_only", message: "This is the past.", recovery: "Retry from here instead." };
  return {
    ...createRoomApi(view.peek().room.id, token),
    agentToken: null,
    view,
    me: computed(() => getCurrentSeat(view.value, null)),
    connectionStatus: signal("live"),
    turnPreview: signal(null),
    now: computed(() => {
      const { clock } = view.value.room;
      return clock.runningSince === null ? 0 : clock.runningSince + worldMs.value - clock.worldMs;
    }),
    worldMs,
    call: () => Promise.reject(new RequestError(error)),
  };
}

function createRoomApi(
  id: string,
  token: string | null,
): Pick<Room, "id" | "token" | "requestJson" | "download"> {
  const base = `/api/rooms/${id}`;
  return {
    id,
    token,
    requestJson: (path, options) => requestJson(base + path, { token, ...options }),
    download: async (path, name) => saveFile(name, await (await sendRequest(base + path, { token })).blob()),
  };
}

function getCurrentSeat({ room, seats }: RoomState, id: string | null): CurrentSeat {
  const seat = (id && seats[id]) || null;
  const canAct = seat !== null && room.phase !== "ended";
  const isMe = (seatId: string | null) => id !== null && seatId === id;
  const [isCommander, isOwner] = [isMe(room.commander), isMe(room.host)];
  return {
    id,
    seat,
    canAct,
    canRespond: canAct && seat.hasVote,
    isCommander,
    isOwner,
    canManage: isCommander || isOwner,
  };
}
