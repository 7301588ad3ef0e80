// Generates load on a room or a floor object. The same code times both, and parses no JSON while timing.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Room, type Seat, type Site, sampleHypothesis } from "../support/room.ts";
import { runSequentially, sum } from "./metrics.ts";

export interface RoomSize {
  seats: number;
  spectators: number;
  hypotheses: number;
  rebuttals: number;
}

export const TYPICAL_SIZE: RoomSize = { seats: 6, spectators: 0, hypotheses: 5, rebuttals: 10 };

const TIMEOUT_MS = 60_000;
const BURST_SIZE = 240;
const EVIDENCE = "Requests wait 5 s for a connection while the database is idle, on all four instances. ";

export class BenchSocket {
  /** The size of all frames received, before any compression. */
  byteCount = 0;
  frameCount = 0;
  readonly #socket: WebSocket;
  readonly #waiters = new Set<{ matches(frame: string): boolean; settle(frame: string | Error): void }>();

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.onmessage = ({ data }) => {
      this.byteCount += Buffer.byteLength(data);
      this.frameCount++;
      for (const waiter of this.#waiters) if (waiter.matches(data)) waiter.settle(data);
    };
    socket.onclose = ({ code }) => {
      for (const waiter of this.#waiters) waiter.settle(new Error(`A socket closed with ${code}`));
    };
  }

  static async open(site: Site, path: string): Promise<BenchSocket> {
    const socket = new WebSocket(site.url.replace("http", "ws") + path);
    await once(socket, "open");
    return new BenchSocket(socket);
  }

  /** Authenticates with `token`, and waits for the view. */
  static async connectToRoom({ site, id }: Room, token: string): Promise<BenchSocket> {
    const socket = await BenchSocket.open(site, `/api/rooms/${id}/ws`);
    socket.send(JSON.stringify({ token }));
    await withTimeout(socket.waitForFrame((frame) => frame.startsWith('{"view"')));
    return socket;
  }

  send(text: string): void {
    this.#socket.send(text);
  }

  waitForFrame(matches: (frame: string) => boolean): Promise<string> {
    return new Promise((resolve, reject) => {
      const waiter = {
        matches,
        settle: (frame: string | Error) => {
          this.#waiters.delete(waiter);
          if (frame instanceof Error) reject(frame);
          else resolve(frame);
        },
      };
      this.#waiters.add(waiter);
    });
  }

  /** Sends the frame that the page would send, including an idempotency key, and asserts success. */
  async callTool(name: string, args: object): Promise<void> {
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.send(JSON.stringify({ id, name, args: { ...args, idempotencyKey: id } }));
    const reply = await this.waitForFrame((frame) => frame.includes(id));
    assert.ok(reply.includes('"ok":true'), `${name} failed: ${reply}`);
  }

  close(): void {
    this.#socket.close(1000);
  }
}

export class SocketGroup {
  /** The seats' sockets, then the spectators'. */
  readonly sockets: BenchSocket[];
  readonly #size: RoomSize;
  #voteCount = 0;

  constructor(sockets: BenchSocket[], size: RoomSize) {
    this.sockets = sockets;
    this.#size = size;
  }

  /** What the seats have received so far, their own results included. */
  get bytesPerSeat(): number {
    return sum(this.sockets.slice(0, this.#size.seats).map((socket) => socket.byteCount)) / this.#size.seats;
  }

  getSeatSocket(index: number): BenchSocket {
    const socket = this.sockets[index % this.#size.seats];
    assert.ok(socket);
    return socket;
  }

  /** Milliseconds from sending a vote until the last socket receives it. Also waits for the result. */
  async timeVote(): Promise<number> {
    const { voter, args } = this.#createNextVote();
    const expectedText = `"choice":"${args.choice}"`;
    const arrivals = this.sockets.map((socket) =>
      socket.waitForFrame((frame) => frame.includes(expectedText)),
    );
    const started = performance.now();
    const acknowledged = voter.callTool("vote", args);
    const elapsed = Promise.all(arrivals).then(() => performance.now() - started);
    return (await withTimeout(Promise.all([elapsed, acknowledged])))[0];
  }

  timeVotes(count: number): Promise<number[]> {
    return runSequentially(count, () => this.timeVote());
  }

  /** Appends `count` votes to the log, sent in concurrent bursts. */
  async appendVotes(count: number): Promise<void> {
    for (let remaining = count; remaining > 0; remaining -= BURST_SIZE) {
      const votes = Array.from({ length: Math.min(remaining, BURST_SIZE) }, () => this.#createNextVote());
      await withTimeout(Promise.all(votes.map(({ voter, args }) => voter.callTool("vote", args))));
    }
    // A pong follows all earlier patches, so the next timed vote cannot match one of them.
    await this.pingAll();
  }

  async pingAll(): Promise<void> {
    for (const socket of this.sockets) socket.send("ping");
    await withTimeout(
      Promise.all(this.sockets.map((socket) => socket.waitForFrame((frame) => frame === "pong"))),
    );
  }

  close(): void {
    for (const socket of this.sockets) socket.close();
  }

  /** Every seat votes yes on every hypothesis, then no, and so on, so that each vote changes the board. */
  #createNextVote() {
    const { seats, hypotheses } = this.#size;
    const count = this.#voteCount++;
    const round = Math.floor(count / seats);
    const choice = Math.floor(round / hypotheses) % 2 ? "no" : "yes";
    return { voter: this.getSeatSocket(count), args: { targetId: `h${(round % hypotheses) + 1}`, choice } };
  }
}

export interface TeamRoom {
  room: Room;
  seats: Seat[];
  group: SocketGroup;
}

export async function connectToFloor(site: Site, size = TYPICAL_SIZE): Promise<SocketGroup> {
  const path = `/floor/${randomUUID()}`;
  return new SocketGroup(
    await runSequentially(size.seats + size.spectators, () => BenchSocket.open(site, path)),
    size,
  );
}

/** Creates a storefront room with every socket connected and the board populated. */
export async function createTeamRoom(site: Site, size = TYPICAL_SIZE): Promise<TeamRoom> {
  const room = await Room.create(site);
  const seats = [
    room.creator,
    ...(await runSequentially(size.seats - 1, (index) => room.addSeat(`Responder ${index + 2}`))),
  ];
  const spectators = await runSequentially(size.spectators, () => room.addSpectator());
  const sockets: BenchSocket[] = [];
  for (const { token } of [...seats.map((seat) => seat.person), ...spectators]) {
    sockets.push(await BenchSocket.connectToRoom(room, token));
  }
  const group = new SocketGroup(sockets, size);
  const evidence = EVIDENCE.repeat(2);
  await runSequentially(size.hypotheses, (index) =>
    group.getSeatSocket(index).callTool("propose_hypothesis", {
      ...sampleHypothesis,
      title: `${sampleHypothesis.title} (${index + 1})`,
      evidence,
    }),
  );
  await runSequentially(size.rebuttals, (index) =>
    group
      .getSeatSocket(index + 1)
      .callTool("counter_hypothesis", { hypothesisId: `h${(index % size.hypotheses) + 1}`, evidence }),
  );
  return { room, seats, group };
}

export const countEvents = async ({ room }: TeamRoom) => (await room.creator.person.getView()).seq + 1;

/** Creates a typical room, and adds votes until its log has `eventCount` events. */
export async function createRoomWithEvents(site: Site, eventCount: number): Promise<TeamRoom> {
  const teamRoom = await createTeamRoom(site);
  await teamRoom.group.appendVotes(eventCount - (await countEvents(teamRoom)));
  assert.ok((await countEvents(teamRoom)) >= eventCount, "a vote was not logged");
  return teamRoom;
}

export async function createEndedRoom(site: Site, eventCount: number): Promise<Room> {
  const { room, group } = await createRoomWithEvents(site, eventCount - 1);
  await group.getSeatSocket(0).callTool("end_room", {});
  group.close();
  return room;
}

export function withTimeout<T>(promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Timed out after ${TIMEOUT_MS} ms`)), TIMEOUT_MS);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
