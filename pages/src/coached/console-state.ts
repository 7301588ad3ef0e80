// The console's UI state.
import { batch, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** An evidence item or, if `evidence` is null, the logs. */
export interface EvidenceLocation {
  title: string;
  evidence: string | null;
}

export function createConsoleState(isFacilitator = false, hasDecisions = true) {
  const state = {
    workspaceTab: signal<"evidence" | "logs" | "activity" | "notes" | "facilitate">(
      isFacilitator ? "facilitate" : "evidence",
    ),
    responseTab: signal<"decisions" | "actions">(hasDecisions ? "decisions" : "actions"),
    evidence: signal<string | null>(null),
    search: signal(""),
    explained: signal(true),
    logFilter: signal(""),
    /** The user, host or address that the action list is filtered by. Each new object also selects it. */
    target: signal<{ name: string } | null>(null),
    /** What the agent opened while the user was typing. */
    skippedLocation: signal<EvidenceLocation | null>(null),
    /** Each new object moves focus to the named section. */
    focusRequest: signal<{ to: "coach" | "workspace" | "respond" | "proposals" } | null>(null),
    /** The control with this seat's latest receipt, until it has been scrolled into view. */
    receiptToReveal: signal<string | null>(null),
    showEvidence(evidence: string | null) {
      batch(() => {
        state.workspaceTab.value = evidence ? "evidence" : "logs";
        state.search.value = "";
        state.skippedLocation.value = null;
        if (evidence) state.evidence.value = evidence;
      });
    },
    pivot(name: string) {
      state.workspaceTab.value = "evidence";
      state.search.value = name;
    },
    showResponseTab(tab: "decisions" | "actions") {
      state.responseTab.value = tab;
      state.focusRequest.value = { to: "respond" };
    },
  };
  return state;
}

export type ConsoleState = ReturnType<typeof createConsoleState>;
export const ConsoleContext = createContext(createConsoleState());
export const useConsoleState = () => useContext(ConsoleContext);
