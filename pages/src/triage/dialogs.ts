import { signal } from "@preact/signals";
import type { Indicator } from "../generated/engine.ts";
import { closeRoomDialog } from "../room/navigation.ts";

type RunDialog = { name: "amend" | "isolate" | "again" } | { name: "block"; indicator?: Indicator };

/** The open triage dialog. Dialogs common to all rooms are in `roomDialog`. */
export const runDialog = signal<RunDialog | null>(null);

export const createRunDialogOpener = (dialog: RunDialog | null) => () => {
  closeRoomDialog();
  runDialog.value = dialog;
};
