// Clients on an unreliable network. They drop responses, send duplicates, and retry with the same idempotency
// key.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { RoomState } from "../../pages/src/client/room-state.ts";
import type { RoomClient, RoomSocket, ToolResult } from "../support/room.ts";
import type { Counter } from "./counter.ts";
import type { SeededRandom } from "./random.ts";

const RETRY_TIMEOUT_MS = 180_000;
const TRANSIENT_ERROR_CODES = ["internal", "unavailable", "rate_limited"];

/** A command and its result, as recorded by its sender. */
export interface SentCommand {
  seat: string;
  origin: "human" | "agent";
  name: string;
  args: Record<string, unknown>;
  result: ToolResult;
}

/** State shared by the clients of one room. */
export interface ClientContext {
  random: SeededRandom;
  counter: Counter;
  sent: SentCommand[];
}

export async function retryUntilSuccess<T>(description: string, operation: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + RETRY_TIMEOUT_MS;
  for (;;) {
    try {
      return await operation();
    } catch (cause) {
      if (Date.now() > deadline) throw new Error(`Timed out waiting for ${description}: ${cause}`);
      await sleep(300);
    }
  }
}

/** A person or a spectator on a socket, or an agent over HTTP. */
export class FlakyClient {
  readonly roomClient: RoomClient;
  readonly #seat: string;
  readonly #origin: SentCommand["origin"];
  readonly #context: ClientContext;
  #socket: RoomSocket | undefined;
  #isDisconnected = false;

  constructor(roomClient: RoomClient, seat: string, origin: SentCommand["origin"], context: ClientContext) {
    this.roomClient = roomClient;
    this.#seat = seat;
    this.#origin = origin;
    this.#context = context;
  }

  async callTool(name: string, args: SentCommand["args"] = {}): Promise<ToolResult> {
    const { random, counter, sent } = this.#context;
    const idempotentArgs = { ...args, idempotencyKey: randomUUID() };
    const result = await retryUntilSuccess(name, async () => {
      const transport = this.#origin === "human" ? await this.ensureSocket() : this.roomClient;
      const fault = random.pickFault({ dropped: 10, duplicated: 20 });
      if (fault) counter.increment(`messages ${fault}`);
      const copies = Array.from({ length: fault === "duplicated" ? 2 : 1 }, () =>
        transport.tryCallTool(name, idempotentArgs),
      );
      const outcomes = Promise.allSettled(copies);
      if (fault === "dropped") {
        this.disconnect();
        throw new Error("The reply was dropped.");
      }
      const results = (await outcomes).flatMap((outcome) =>
        outcome.status === "fulfilled" ? [outcome.value] : [],
      );
      const result = results.find(({ ok }) => ok) ?? results[0];
      if (!result) this.disconnect();
      assert.ok(
        result && !TRANSIENT_ERROR_CODES.includes(result.error?.code ?? ""),
        JSON.stringify(result?.error),
      );
      return result;
    });
    sent.push({ seat: this.#seat, origin: this.#origin, name, args, result });
    return result;
  }

  /** Returns the open socket, or reconnects and requests only the missed patches. */
  async ensureSocket(): Promise<RoomSocket> {
    if (this.#socket && !this.#socket.closeCode && !this.#isDisconnected) return this.#socket;
    const socket = await this.roomClient.openSocket(this.#socket?.view);
    if (this.#socket) this.#context.counter.increment("sockets resumed");
    [this.#socket, this.#isDisconnected] = [socket, false];
    return socket;
  }

  /** The view built from this client's patches, and the server's view at the same `seq`. */
  getViewPair(): Promise<[RoomState, RoomState]> {
    return retryUntilSuccess("a stable view", async () => {
      const socket = await this.ensureSocket();
      const serverView = await this.roomClient.getView();
      // Any result, even an error, arrives after all earlier patches.
      await socket.tryCallTool("nothing").catch((cause) => {
        this.disconnect();
        throw cause;
      });
      const clientView = socket.view;
      assert.equal((await this.roomClient.getView()).seq, serverView.seq);
      return [clientView, serverView];
    });
  }

  disconnect(): void {
    this.#isDisconnected = true;
    this.#socket?.close();
  }
}
