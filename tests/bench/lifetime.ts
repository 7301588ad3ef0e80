// Benchmarks long logs, waking, idling, and the memory that abandoned rooms retain.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Room, type Site, sampleHypothesis } from "../support/room.ts";
import { queryProbe, withProbes } from "./fixtures.ts";
import {
  formatNumber,
  interleaveBatches,
  type Metric,
  measureMs,
  median,
  runConcurrently,
  runSequentially,
  sum,
} from "./metrics.ts";
import { createRoomWithEvents, createTeamRoom, type TeamRoom } from "./room-load.ts";

const LONG_LOG_EVENTS = 50_000;
/** The runtime evicts an object after ten idle seconds. */
const EVICTION_MS = 12_000;
const WAKE_COUNT = 3;
/** The interval that the page uses. */
const PING_INTERVAL_MS = 30_000;
const MB = 1e6;

export const measureLongLog = (): Promise<Metric[]> =>
  withProbes(async (site) => {
    const longRoom = await createRoomWithEvents(site, LONG_LOG_EVENTS);
    return [await measureVoteLatency(site, longRoom), ...(await measureWakeLatency(site, longRoom))];
  });

async function measureVoteLatency(site: Site, longRoom: TeamRoom): Promise<Metric> {
  // Each batch gets a new room, so that the short log stays short.
  const timeShortLogVotes = async () => {
    const { group } = await createRoomWithEvents(site, 100);
    const times = await group.timeVotes(30);
    group.close();
    return times;
  };
  const [longMs, shortMs] = await interleaveBatches(
    { warmUp: 2, rounds: 20 },
    () => longRoom.group.timeVotes(30),
    timeShortLogVotes,
  );
  return {
    key: "longLogRatio",
    label: "A vote at 50,000 events against one at 100, p50",
    value: median(longMs) / median(shortMs),
    unit: "×",
    goal: { atMost: 1.1 },
    detail: `${formatNumber(median(longMs))} ms against ${formatNumber(median(shortMs))}`,
  };
}

/** The runtime evicts the object while the isolate stays warm. The times include the round trip. */
async function measureWakeLatency(site: Site, { room, group }: TeamRoom): Promise<Metric[]> {
  const timeAfterEviction = async (wake: () => Promise<unknown>) => {
    const times = await runSequentially(WAKE_COUNT, async () => {
      await group.pingAll();
      await sleep(EVICTION_MS);
      const { objectsCreated } = await queryProbe(site);
      const cold = await measureMs(wake);
      assert.ok((await queryProbe(site)).objectsCreated > objectsCreated, "the room had not been evicted");
      return { cold, warm: await measureMs(wake) };
    });
    const [cold, warm] = [times.map(({ cold }) => cold), times.map(({ warm }) => warm)];
    const detail = `The median of ${cold.map(formatNumber).join(", ")}; ${formatNumber(median(warm))} ms when awake`;
    return { value: median(cold), unit: "ms", goal: { under: 50 }, detail };
  };
  const byVote = await timeAfterEviction(() => group.timeVote());
  const byView = await timeAfterEviction(() => room.creator.person.get(""));
  return [
    { key: "wakeByVoteMs", label: "Waking 50,000 events, until 6 seats have a vote", ...byVote },
    { key: "wakeByViewMs", label: "Waking 50,000 events, until HTTP gives the view", ...byView },
  ];
}

export const measureIdle = (): Promise<Metric[]> =>
  withProbes(async (site) => {
    const { group } = await createTeamRoom(site);
    await group.timeVote();
    const before = await queryProbe(site);
    await sleep(PING_INTERVAL_MS);
    await group.pingAll();
    await sleep(1000);
    const after = await queryProbe(site);
    await group.timeVote();
    const afterWake = await queryProbe(site);
    assert.ok(afterWake.rowsWritten > after.rowsWritten, "the probe does not see writes");
    const counters = ["objectRequests", "socketMessages", "alarms", "rowsWritten", "objectsCreated"] as const;
    return [
      {
        key: "idleActivity",
        label: "Requests, timers and writes in an idle room",
        value: sum(counters.map((counter) => after[counter] - before[counter])),
        unit: "",
        goal: { atMost: 0 },
        detail: "Over 31 s on a live clock, with 6 sockets that ping as the page does",
      },
      {
        key: "idleHibernations",
        label: "Times it hibernated",
        value: afterWake.objectsCreated - after.objectsCreated,
        unit: "",
        goal: { atLeast: 1 },
        detail: "The next vote, on the same sockets, ran in a new object",
      },
    ];
  });

export const measureMemory = (): Promise<Metric[]> =>
  withProbes(async (site) => {
    const readMegabytes = async () => (await queryProbe(site)).wasmBytes / MB;
    const atStart = await readMegabytes();
    await queryProbe(site, "hold");
    await runConcurrently(500, async () => {
      const { group } = await createTeamRoom(site);
      await group.appendVotes(30);
      group.close();
    });
    const loaded = await readMegabytes();
    await queryProbe(site, "release");
    // Abandonment is the harder case: the Worker is never told that the room is unused.
    const createAndAbandonRoom = async () =>
      (await Room.create(site)).creator.agent.callTool("propose_hypothesis", sampleHypothesis);
    const samples = await runSequentially(10, () =>
      runConcurrently(500, createAndAbandonRoom).then(readMegabytes),
    );
    const [halfway = Number.NaN, last = Number.NaN] = [samples[4], samples[9]];
    const commonFields = { unit: "MB", goal: { under: 64 } };
    return [
      {
        key: "wasmLoadedMb",
        label: "Wasm memory with 500 rooms loaded",
        value: loaded,
        ...commonFields,
        detail: `Each with 6 seats, the usual board and 30 votes; ${formatNumber(atStart)} MB with none`,
      },
      { key: "wasmAfterMb", label: "After 5,000 more were opened and left", value: last, ...commonFields },
      {
        key: "wasmGrowthMb",
        label: "Growth over the last 2,500 of them",
        value: last - halfway,
        unit: "MB",
        goal: { atMost: 0 },
        detail: `After each 500: ${samples.map((sample) => sample.toFixed(1)).join(", ")}`,
      },
    ];
  });
