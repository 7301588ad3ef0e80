import { signal } from "@preact/signals";

type RoomDialog =
  | { name: "invite" | "agent" | "people" | "settings" | "checklist" | "end" }
  | { name: "observation"; id: string };

/** The open dialog, rendered by `RoomHeader`. */
export const roomDialog = signal<RoomDialog | null>(null);

export function closeRoomDialog(): void {
  roomDialog.value = null;
}

export const createDialogOpener = (dialog: RoomDialog) => () => {
  roomDialog.value = dialog;
};

/** Opens the observation that a tool call created. */
export function openObservation({ observationId }: Record<string, unknown>): void {
  roomDialog.value = { name: "observation", id: String(observationId) };
}

/** Set while the user removes their own seat. The server closes the socket as it does for any removal. */
export const isLeaving = signal(false);

/** Whether an ended room shows its debrief or its board. Null until the user chooses. */
export const debriefOpen = signal<boolean | null>(null);

export function showDebrief(open: boolean): void {
  debriefOpen.value = open;
  scrollTo(0, 0);
}

/** `?judge=1` opens the room on its process checklist. */
export const checklistRequested = new URLSearchParams(location.search).get("judge") === "1";
