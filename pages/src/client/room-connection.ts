import { signal } from "@preact/signals";
import type { ClientFrame, ServerFrame } from "../generated/engine.ts";
import { type ErrorDetails, RequestError, UNREACHABLE } from "./errors.ts";
import { createUuid } from "./idempotency.ts";
import { ReconnectingWebSocket } from "./reconnecting-websocket.ts";
import { applyPatch, type RoomState } from "./room-state.ts";
import { appendPreview, type TurnPreview } from "./turn-preview.ts";

/** `revoked` and `gone` are terminal states. */
export type ConnectionStatus = "connecting" | "live" | "offline" | "revoked" | "gone";

type CallResult = { ok: true; data: unknown } | { ok: false; error: ErrorDetails };

const TERMINAL_CLOSE_CODES: Record<number, ConnectionStatus> = { 4001: "revoked", 4004: "gone" };
const TERMINAL_ERROR_CODES: Record<string, ConnectionStatus> = { unauthorized: "revoked", not_found: "gone" };
const CALL_TIMEOUT_MS = 20_000;

/** One room's WebSocket. After a reconnect it catches up by sequence number and resends pending calls. */
export class RoomConnection {
  readonly view = signal<RoomState | null>(null);
  readonly status = signal<ConnectionStatus>("connecting");
  readonly seatId = signal<string | null>(null);
  /** Stored here because preview frames can arrive before the component that renders them has loaded. */
  readonly turnPreview = signal<TurnPreview | null>(null);
  /** Server time minus browser time. */
  clockSkewMs = 0;

  readonly #socket: ReconnectingWebSocket<ServerFrame, ClientFrame>;
  readonly #pendingCalls = new Map<unknown, { frame: ClientFrame; settle(result: CallResult): void }>();

  /** If the next call repeats this one, it is a retry and reuses the idempotency key. */
  #timedOutCall: { request: string; id: string } | undefined;

  constructor(
    readonly roomId: string,
    readonly token: string,
  ) {
    this.#socket = new ReconnectingWebSocket(`/api/rooms/${roomId}/ws`, {
      onOpen: () => this.#socket.send({ token, since: this.view.value?.seq }),
      onMessage: (frame) => this.#handleFrame(frame),
      onClose: (code = 0) => {
        this.status.value = TERMINAL_CLOSE_CODES[code] ?? "offline";
        return !TERMINAL_CLOSE_CODES[code];
      },
    });
  }

  /** The idempotency key makes it safe to resend the call after a reconnect. */
  call(name: string, args: object): Promise<unknown> {
    const request = JSON.stringify([name, args]);
    const id = this.#timedOutCall?.request === request ? this.#timedOutCall.id : createUuid();
    this.#timedOutCall = undefined;
    const frame = { id, name, args: { ...args, idempotencyKey: id } };
    return new Promise((resolve, reject) => {
      const settle = (result: CallResult) => {
        clearTimeout(timer);
        this.#pendingCalls.delete(id);
        if (result.ok) resolve(result.data);
        else reject(new RequestError(result.error));
      };
      this.#pendingCalls.set(id, { frame, settle });
      const timer = setTimeout(() => {
        this.#timedOutCall = { request, id };
        settle({ ok: false, error: UNREACHABLE });
      }, CALL_TIMEOUT_MS);
      if (this.status.value === "live") this.#socket.send(frame);
    });
  }

  #handleFrame({ hello, view, patch, preview, result, error }: ServerFrame): void {
    if (hello) {
      this.#socket.resetBackoff();
      this.clockSkewMs = hello.now - Date.now();
      this.seatId.value = hello.seat;
      this.status.value = "live";
      for (const { frame } of this.#pendingCalls.values()) this.#socket.send(frame);
    }
    if (view) this.view.value = applyPatch(null, view);
    if (patch && this.view.value) this.view.value = applyPatch(this.view.value, patch);
    if (preview) this.turnPreview.value = appendPreview(this.turnPreview.value, preview);
    if (result) this.#pendingCalls.get(result.id)?.settle(result.result as CallResult);
    const terminalStatus = error && TERMINAL_ERROR_CODES[error.code];
    if (terminalStatus) {
      this.#socket.close();
      this.status.value = terminalStatus;
    }
  }
}
