import { useRoom } from "../client/room.ts";
import { useConsoleState } from "./console-state.ts";

/** The user's action runs immediately, unless it needs the commander's approval or passkey. */
export function useSubmission(immediateLabel: string) {
  const [{ view, me }, consoleState] = [useRoom(), useConsoleState()];
  const { isCommander } = me.value;
  const needsPasskey = isCommander && view.value.room.lock.required;
  return {
    label: needsPasskey ? "Review and sign" : isCommander ? immediateLabel : "Request approval",
    /** Moves focus to the approval card that now awaits the commander's passkey. */
    focusApproval() {
      if (needsPasskey) consoleState.focusRequest.value = { to: "proposals" };
    },
  };
}
