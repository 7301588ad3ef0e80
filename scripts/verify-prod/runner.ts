// Runs journeys concurrently, prints their results in order, and counts them.
import type { NewRoom } from "../../pages/src/generated/engine.ts";
import {
  assertApiError,
  expectOk,
  getSiteCredentials,
  Room,
  type Site,
  sendRequest,
} from "../../tooling/client/room.ts";

export interface Journey {
  title: string;
  run(context: JourneyContext): Promise<void>;
}

export interface JourneyContext {
  site: Site;
  /** Creates a room that `cleanUp` deletes. */
  createRoom(options?: NewRoom): Promise<Room>;
  /** Registers a room that was created another way for deletion by `cleanUp`. */
  trackRoom(room: Room): Room;
  /** A check that later ones do not depend on. */
  check(name: string, body: () => unknown): Promise<void>;
  /** A check whose failure aborts its journey. */
  checkOrAbort<T>(name: string, body: () => T | Promise<T>): Promise<T>;
  skip(name: string, reason: string): void;
}

/** A failure that has already been counted and logged. */
class ReportedError extends Error {}

export class JourneyRunner {
  passedCount = 0;
  failedCount = 0;
  skippedCount = 0;
  readonly #site: Site;
  readonly #rooms: Promise<Room | undefined>[] = [];

  constructor(site: Site) {
    this.#site = site;
  }

  /** Returns an error message if the deployment is unreachable or refuses to create a room. */
  async runPreflight(): Promise<string | undefined> {
    try {
      const body = { scenario: "storefront-outage" };
      const response = await sendRequest(this.#site, "POST", "/api/rooms", {
        ...getSiteCredentials(this.#site),
        body,
      });
      if (response.status === 201) this.#rooms.push(Promise.resolve(new Room(this.#site, response.body)));
      const code = response.body?.error?.code;
      if (code === "access_code_required")
        return "it requires an access code. Set ACCESS_CODE or ADMIN_SECRET.";
      if (code === "rate_limited") return "the room quota is exhausted. Set ADMIN_SECRET, or try later.";
    } catch (error) {
      return describeError(error);
    }
  }

  async runJourneys(journeys: Journey[]): Promise<void> {
    for (const lines of journeys.map((journey) => this.#runJourney(journey))) console.log(await lines);
  }

  async cleanUp(): Promise<void> {
    const rooms = (await Promise.all(this.#rooms.splice(0))).filter((room) => room !== undefined);
    const deleteRoom = async ({ id, creator }: Room) => {
      try {
        expectOk(await creator.person.send("DELETE", ""));
        assertApiError(await creator.person.send("GET", ""), "not_found", 404);
        return [];
      } catch (error) {
        return `${id}: ${describeError(error)}`;
      }
    };
    const run = ({ check }: JourneyContext) =>
      check(`the ${rooms.length} rooms that were created are deleted`, async () => {
        const failures = (await Promise.all(rooms.map(deleteRoom))).flat();
        if (failures.length > 0) throw new Error(failures.join("; "));
      });
    await this.runJourneys([{ title: "Cleaning up", run }]);
  }

  formatSummary(): string {
    return `${this.passedCount} passed, ${this.failedCount} failed${this.skippedCount ? `, ${this.skippedCount} skipped` : ""}`;
  }

  async #runJourney({ title, run }: Journey): Promise<string> {
    const lines = [title];
    const recordFailure = (name: string, error: unknown) => {
      this.failedCount++;
      lines.push(`  FAIL  ${name}: ${describeError(error)}`);
    };
    const checkOrAbort: JourneyContext["checkOrAbort"] = async (name, body) => {
      try {
        const value = await body();
        this.passedCount++;
        lines.push(`  ok    ${name}`);
        return value;
      } catch (error) {
        recordFailure(name, error);
        throw new ReportedError();
      }
    };
    const context: JourneyContext = {
      site: this.#site,
      createRoom: (options) => {
        const room = Room.create(this.#site, options);
        this.#rooms.push(room.catch(() => undefined));
        return room;
      },
      trackRoom: (room) => {
        this.#rooms.push(Promise.resolve(room));
        return room;
      },
      checkOrAbort,
      check: async (name, body) => void (await checkOrAbort(name, body).catch(() => {})),
      skip: (name, reason) => {
        this.skippedCount++;
        lines.push(`  skip  ${name}: ${reason}`);
      },
    };
    try {
      await run(context);
    } catch (error) {
      if (!(error instanceof ReportedError)) recordFailure("setting up the next check", error);
      lines.push("        Any later checks of this journey were not run.");
    }
    return lines.join("\n");
  }
}

function describeError(error: unknown): string {
  const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  const text = cause ? `${message} (${cause.message || cause.code})` : message;
  return text.replace(/[\s\p{Cc}]+/gu, " ").slice(0, 500);
}
