// Makes the console follow the evidence that the user's agent opens, and the seat's latest receipt.
import { useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { type RoomState, sortedEntries } from "../client/room-state.ts";
import type { Actor } from "../generated/engine.ts";
import type { ConsoleState, EvidenceLocation } from "./console-state.ts";

export function useFollowAgent(consoleState: ConsoleState): void {
  const { view, me } = useRoom();
  const previous = useRef(view.peek());
  useSignalEffect(() => {
    const [before, after] = [previous.current, view.value];
    previous.current = after;
    const isMyAgent = ({ origin, seat }: Actor) => origin === "agent" && seat === me.peek().id;
    const location = findAgentLocation(before, after, isMyAgent);
    if (isTyping()) {
      if (location) consoleState.skippedLocation.value = location;
      return;
    }
    if (location) consoleState.showEvidence(location.evidence);
    for (const [control, receipt] of Object.entries(after.receipts)) {
      if (receipt.seq <= before.seq || receipt.by.seat !== me.peek().id || !control.startsWith("action:"))
        continue;
      const isAction = after.incident?.actions.some(({ id }) => control === `action:${id}`);
      consoleState.responseTab.value = isAction ? "actions" : "decisions";
      consoleState.receiptToReveal.value = control;
      if (isMyAgent(receipt.by)) consoleState.target.value = null;
    }
    if (
      listAdded(before.guidance, after.guidance).some((line) => isMyAgent(line.by) && line.relatedDecisionId)
    ) {
      consoleState.responseTab.value = "decisions";
    }
  });
}

const listAdded = <T>(before: Record<string, T>, after: Record<string, T>) =>
  sortedEntries(after).flatMap(([id, value]) => (id in before ? [] : [value]));

function findAgentLocation(
  before: RoomState,
  after: RoomState,
  isMyAgent: (by: Actor) => boolean,
): EvidenceLocation | undefined {
  const mentionedId = listAdded(before.guidance, after.guidance).findLast(({ by }) =>
    isMyAgent(by),
  )?.relatedArtifactId;
  const evidence = after.situation?.evidence.find(({ id }) => id === mentionedId);
  const opened = listAdded(before.observations, after.observations).findLast(({ by }) => isMyAgent(by));
  return opened ?? (evidence && { title: evidence.title, evidence: evidence.id });
}

/** A draft note counts as typing wherever the focus is. */
function isTyping(): boolean {
  const draft = document.querySelector<HTMLTextAreaElement>(".workspace textarea")?.value;
  return !!draft || (document.hasFocus() && !!document.activeElement?.matches(":read-write"));
}
