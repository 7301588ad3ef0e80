// The account's WebSocket. It reconnects unless the server closes it with a terminal code.
import { ReconnectingWebSocket } from "../client/reconnecting-websocket.ts";
import type { FromViewer, ToViewer } from "../generated/replay.ts";
import { getAccountId } from "./account.ts";

export type DisconnectReason = "offline" | "unauthorized" | "replaced";

const TERMINAL_CLOSE_CODES: Record<number, DisconnectReason> = { 4401: "unauthorized", 4429: "replaced" };

export interface ViewerConnection {
  send(frame: FromViewer): void;
  close(): void;
}

export function connectViewer(
  token: string,
  onFrame: (frame: ToViewer) => void,
  onDisconnect: (reason: DisconnectReason) => void,
): ViewerConnection {
  let unsent: FromViewer[] = [];
  const path = `/api/viewers/${encodeURIComponent(getAccountId(token))}/ws`;
  const socket = new ReconnectingWebSocket<ToViewer, FromViewer>(path, {
    onOpen() {
      for (const frame of [{ type: "hello", token } as const, ...unsent.splice(0)]) socket.send(frame);
    },
    onMessage(frame) {
      socket.resetBackoff();
      onFrame(frame);
    },
    onClose(code = 0) {
      onDisconnect(TERMINAL_CLOSE_CODES[code] ?? "offline");
      return !TERMINAL_CLOSE_CODES[code];
    },
  });
  return {
    send(frame) {
      if (!socket.send(frame)) unsent = [...unsent.filter(({ type }) => type !== frame.type), frame];
    },
    close: () => socket.close(),
  };
}
