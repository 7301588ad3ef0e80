const PING_INTERVAL_MS = 30_000;
const RESPONSE_TIMEOUT_MS = 10_000;
const MAX_BACKOFF_MS = 8_000;

interface Listener<Incoming> {
  onOpen(): void;
  onMessage(frame: Incoming): void;
  /** Returns whether to reconnect. `code` is undefined after a timeout or when the browser goes offline. */
  onClose(code?: number): boolean;
}

/** A WebSocket of JSON frames that reconnects when it closes or its ping times out. */
export class ReconnectingWebSocket<Incoming, Outgoing> {
  #socket: WebSocket | undefined;
  #failureCount = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #closed = new AbortController();

  constructor(
    readonly path: string,
    readonly listener: Listener<Incoming>,
  ) {
    const { signal } = this.#closed;
    addEventListener("online", () => this.#socket || this.#connect(), { signal });
    addEventListener("offline", () => this.#socket && this.#handleDisconnect(), { signal });
    this.#connect();
  }

  /** Returns false, without sending, unless the socket is open. */
  send(frame: Outgoing): boolean {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(frame));
    return true;
  }

  /** Call this once the server has accepted the connection. */
  resetBackoff(): void {
    this.#failureCount = 0;
  }

  close(): void {
    this.#discardSocket();
    this.#closed.abort();
  }

  #connect(): void {
    const socket = new WebSocket(location.origin.replace("http", "ws") + this.path);
    this.#socket = socket;
    this.#setTimer(RESPONSE_TIMEOUT_MS, () => this.#handleDisconnect());
    socket.onopen = () => this.listener.onOpen();
    socket.onclose = ({ code }) => this.#handleDisconnect(code);
    socket.onmessage = ({ data }) => {
      this.#setTimer(PING_INTERVAL_MS, () => {
        socket.send("ping");
        this.#setTimer(RESPONSE_TIMEOUT_MS, () => this.#handleDisconnect());
      });
      if (data !== "pong") this.listener.onMessage(JSON.parse(data));
    };
  }

  #handleDisconnect(code?: number): void {
    this.#discardSocket();
    // Jitter prevents all of a room's clients from reconnecting at the same time.
    const backoffMs = Math.min(MAX_BACKOFF_MS, 250 * 2 ** this.#failureCount++) * (0.5 + Math.random() / 2);
    if (this.listener.onClose(code)) this.#setTimer(backoffMs, () => this.#connect());
    else this.close();
  }

  #discardSocket(): void {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = undefined;
  }

  #setTimer(ms: number, callback: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, ms);
  }
}
