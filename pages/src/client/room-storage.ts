import type { CreatedRoom, NewRoom, TenantKind } from "../generated/engine.ts";
import { clearDrafts } from "./drafts.ts";
import { requestJson } from "./http.ts";

/** A room's entry in `localStorage`. The lobby lists these as recent rooms. */
export interface StoredRoom {
  id: string;
  /** A `personToken`, or a read-only token. */
  token: string;
  /** Undefined for a spectator. */
  agentToken?: string;
  usedAt: number;
  title?: string;
  mode?: string;
  tenant?: TenantKind;
  ended?: boolean;
  score?: number;
}

const ROOM_KEY_PREFIX = "countersign.room.";
const USER_NAME_KEY = "countersign.name";
export const OPERATOR_SESSION_KEY = "countersign.operator";

export function loadStoredRoom(id: string): StoredRoom | null {
  return JSON.parse(localStorage.getItem(ROOM_KEY_PREFIX + id) ?? "null");
}

function listAllRooms(): StoredRoom[] {
  return Object.keys(localStorage)
    .flatMap(
      (key) => (key.startsWith(ROOM_KEY_PREFIX) && loadStoredRoom(key.slice(ROOM_KEY_PREFIX.length))) || [],
    )
    .sort((a, b) => b.usedAt - a.usedAt);
}

/** Excludes a real tenant's rooms, which only the operator console lists. */
export function listStoredRooms(): StoredRoom[] {
  removeLegacyTitles();
  return listAllRooms().filter(({ tenant }) => tenant !== "real");
}

export function removeRealTenantRooms(): void {
  removeLegacyTitles();
  for (const { id, tenant } of listAllRooms()) if (tenant === "real") removeStoredRoom(id);
}

/** Version 0.1 stored a triage run's title without its `tenant`, so the title may be a real alert's. */
function removeLegacyTitles(): void {
  for (const { title, ...room } of listAllRooms())
    if (title && room.mode === "triage" && !room.tenant) writeRoom(room);
}

function writeRoom(room: StoredRoom): StoredRoom {
  localStorage.setItem(ROOM_KEY_PREFIX + room.id, JSON.stringify(room));
  return room;
}

export function storeSeat(
  id: string,
  seat: { personToken: string; agentToken?: string },
  tenant?: TenantKind,
): StoredRoom {
  return writeRoom({ id, token: seat.personToken, agentToken: seat.agentToken, tenant, usedAt: Date.now() });
}

export function updateStoredRoom(id: string, changes: Partial<StoredRoom>): void {
  const room = loadStoredRoom(id);
  if (room) writeRoom({ ...room, ...changes, usedAt: Date.now() });
}

export function removeStoredRoom(id: string): void {
  localStorage.removeItem(ROOM_KEY_PREFIX + id);
  clearDrafts(`/r/${id}`);
}

export const loadUserName = () => localStorage.getItem(USER_NAME_KEY) ?? "";
export const storeUserName = (name: string) => localStorage.setItem(USER_NAME_KEY, name);

export function createRoom(room: NewRoom): Promise<CreatedRoom> {
  return requestJson("/api/rooms", { body: { name: loadUserName() || undefined, ...room } });
}

/** Stores the creator's seat and navigates to the room. */
export function enterRoom({ roomId, seat }: CreatedRoom): void {
  storeSeat(roomId, seat);
  location.assign(`/r/${roomId}`);
}
