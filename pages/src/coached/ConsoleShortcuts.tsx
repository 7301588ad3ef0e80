import { useRef } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import type { Guidance } from "../generated/engine.ts";
import { Button } from "../ui/Button.tsx";
import { useIsOnScreen } from "../ui/use-on-screen.ts";
import { useConsoleState } from "./console-state.ts";
import { usePendingItems } from "./Proposals.tsx";

/** In the one-column layout the sections are far apart, and a proposal or message can arrive off screen. */
export function ConsoleShortcuts() {
  const [{ focusRequest }, { pendingCount }] = [useConsoleState(), usePendingItems()];
  const unread = useUnreadGuidance();
  if (!useRoom().me.value.canAct) return null;
  return (
    <nav class="console-shortcuts" aria-label="Parts of the console">
      {unread && (
        <Button class="console-unread" icon="chat" onClick={() => (focusRequest.value = { to: "coach" })}>
          New message from the coach
        </Button>
      )}
      <Button icon="search" onClick={() => (focusRequest.value = { to: "workspace" })}>
        Investigate
      </Button>
      <Button icon="bolt" onClick={() => (focusRequest.value = { to: "respond" })}>
        Respond
      </Button>
      {pendingCount > 0 && (
        <Button tone="decide" onClick={() => (focusRequest.value = { to: "proposals" })}>
          {pendingCount} waiting
        </Button>
      )}
    </nav>
  );
}

/** The agent's latest message, if the coach panel has not been on screen since it arrived. */
function useUnreadGuidance(): Guidance | undefined {
  const [id, guidance] = sortedEntries(useRoom().view.value.guidance).at(-1) ?? [];
  const readId = useRef(id);
  if (useIsOnScreen(".coach")) readId.current = id;
  return readId.current === id ? undefined : guidance;
}
