import { useLayoutEffect, useRef } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import type { RoomState } from "../client/room-state.ts";
import { announce } from "../ui/announcer.ts";

const MAX_URGENT_LINES = 3;

/**
 * Announces other actors' activity to screen readers. Approvals and simulation events are never throttled.
 */
export function useAnnouncements(): void {
  const { view, me } = useRoom();
  const announcedSeq = useRef(view.peek().seq);
  const announceNewItems = ({ feed, seats, seq }: RoomState) => {
    const startIndex = feed.findLastIndex((item) => item.seq <= announcedSeq.current) + 1;
    const urgent: string[] = [];
    for (const { by, kind, text } of feed.slice(startIndex)) {
      if (by.origin === "human" && by.seat === me.peek().id) continue;
      const name = by.seat && seats[by.seat]?.name;
      const prefix = name ? `${name}${by.origin === "agent" ? ", agent," : ""} ` : "";
      if (kind === "approval" || kind === "world") urgent.push(prefix + text);
      else announce(prefix + text);
    }
    // Joined, because each announcement would replace the previous one before it was read.
    if (urgent.length) announce(urgent.slice(-MAX_URGENT_LINES).join(" "), { urgent: true });
    announcedSeq.current = seq;
  };
  useLayoutEffect(() => view.subscribe(announceNewItems), []);
}
