import { useState } from "preact/hooks";
import { RETENTION_DAYS } from "../generated/engine.ts";
import { Page } from "../ui/Page.tsx";
import { isLeaving } from "./navigation.ts";
import { OperatorSignInHint } from "./OperatorSignInHint.tsx";

const MESSAGES = {
  gone: ["This room no longer exists", `Its owner deleted it, or it went unused for ${RETENTION_DAYS} days.`],
  left: ["You left the room", "To join again, open its invite link."],
  revoked: [
    "You no longer have access",
    "Your seat or link was revoked, or your seat was moved to another device. Ask the room owner for a new invite.",
  ],
};

/** Shown once the server has closed the room's socket permanently. */
export function RoomClosed({ status }: { status: "gone" | "revoked" }) {
  // Read once: the `remove_seat` call may get no reply, and its timeout resets `isLeaving`.
  const [reason] = useState<keyof typeof MESSAGES>(
    status === "revoked" && isLeaving.peek() ? "left" : status,
  );
  const [title, text] = MESSAGES[reason];
  return (
    <Page narrow title={title}>
      <h1>{title}</h1>
      <p class="muted">{text}</p>
      {reason === "revoked" && <OperatorSignInHint />}
      <a class="button primary" href="/">
        Go to the lobby
      </a>
    </Page>
  );
}
