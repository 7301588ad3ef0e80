// A room's WebSocket, and the view built from its patches.
import { applyPatch, type RoomState } from "../../pages/src/client/room-state.ts";
import type { Json, ToolResult } from "./room.ts";

const TIMEOUT_MS = 20_000;

export class RoomSocket {
  /** Every frame received, as text. */
  readonly frames: string[] = [];
  closeCode: number | undefined;
  readonly #socket: WebSocket;
  readonly #listeners = new Set<() => void>();
  readonly #results = new Map<unknown, ToolResult>();
  #view: RoomState | null;
  #callCount = 0;

  private constructor(socket: WebSocket, view: RoomState | null) {
    this.#socket = socket;
    this.#view = view;
    socket.addEventListener("message", ({ data }) => this.#handleMessage(data));
    socket.addEventListener("close", ({ code }) => {
      this.closeCode = code;
      this.#notifyListeners();
    });
  }

  /** Opens a socket without authenticating it. */
  static async open(url: string, roomId: string, cachedView?: RoomState): Promise<RoomSocket> {
    const socket = new WebSocket(`${url.replace(/^http/, "ws")}/api/rooms/${roomId}/ws`);
    const roomSocket = new RoomSocket(socket, cachedView ?? null);
    socket.addEventListener("open", () => roomSocket.#notifyListeners());
    await roomSocket.waitUntil(() => socket.readyState === WebSocket.OPEN);
    return roomSocket;
  }

  get hasView(): boolean {
    return this.#view !== null;
  }

  get view(): RoomState {
    if (!this.#view) throw new Error("The room has sent no view");
    return this.#view;
  }

  /** The payloads of the frames of one `kind` so far, such as `patch` or `error`. */
  getFrames(kind: string): Json[] {
    return this.frames.flatMap((frame) => (frame === "pong" ? [] : (JSON.parse(frame)[kind] ?? [])));
  }

  /** Text and bytes are sent unchanged, and anything else as JSON. */
  send(frame: string | Uint8Array<ArrayBuffer> | object): void {
    this.#socket.send(
      typeof frame === "string" || frame instanceof Uint8Array ? (frame as string) : JSON.stringify(frame),
    );
  }

  /** Calls a tool or control. Its patch has arrived by the time the promise resolves. */
  tryCallTool(name: string, args: object = {}): Promise<ToolResult> {
    const id = ++this.#callCount;
    this.send({ id, name, args });
    return this.waitUntil(() => this.#results.get(id));
  }

  /** Resolves with the first truthy value of `predicate`, which is evaluated after each socket event. */
  waitUntil<T>(predicate: () => T, timeoutMs = TIMEOUT_MS): Promise<NonNullable<T>> {
    const { promise, resolve, reject } = Promise.withResolvers<NonNullable<T>>();
    const rejectWith = (cause: string) =>
      reject(
        new Error(
          `${cause} while waiting for ${predicate}. Last frame: ${this.frames.at(-1)?.slice(0, 300)}`,
        ),
      );
    const timer = setTimeout(() => rejectWith(`Timed out after ${timeoutMs} ms`), timeoutMs);
    const checkPredicate = () => {
      try {
        const value = predicate();
        if (value) resolve(value);
        else if (this.closeCode) rejectWith(`The socket closed with ${this.closeCode}`);
      } catch (error) {
        reject(error);
      }
    };
    this.#listeners.add(checkPredicate);
    checkPredicate();
    return promise.finally(() => {
      clearTimeout(timer);
      this.#listeners.delete(checkPredicate);
    });
  }

  /** Resolves with the close code. */
  waitForClose(): Promise<number> {
    return this.waitUntil(() => this.closeCode);
  }

  close(): void {
    this.#socket.close(1000);
  }

  #handleMessage(text: string): void {
    this.frames.push(text);
    const frame = text === "pong" ? {} : JSON.parse(text);
    if (frame.view) this.#view = applyPatch(null, frame.view);
    if (frame.patch) this.#view = applyPatch(this.#view, frame.patch);
    if (frame.result) this.#results.set(frame.result.id, frame.result.result);
    this.#notifyListeners();
  }

  #notifyListeners(): void {
    for (const listener of this.#listeners) listener();
  }
}
