// Compares votes with the floor (workers/floor.js): in a typical room, a full room, and many rooms at once.
import assert from "node:assert/strict";
import type { Site } from "../support/room.ts";
import { withFloor } from "./fixtures.ts";
import {
  formatNumber,
  interleaveBatches,
  type Metric,
  measureMs,
  median,
  quantile,
  runConcurrently,
  runSequentially,
} from "./metrics.ts";
import {
  connectToFloor,
  createTeamRoom,
  type RoomSize,
  type SocketGroup,
  TYPICAL_SIZE,
} from "./room-load.ts";

const VOTE_RUNS = 5;
const BUSY_ROOMS = 200;
const VOTES_PER_BUSY_BATCH = 3;

async function compareWithFloor(
  site: Site,
  size: RoomSize,
  plan: { warmUp: number; rounds: number; batch: number },
) {
  const [{ group }, floor] = [await createTeamRoom(site, size), await connectToFloor(site, size)];
  const createBatch = (sockets: SocketGroup) => () => sockets.timeVotes(plan.batch);
  await interleaveBatches({ warmUp: plan.warmUp, rounds: 0 }, createBatch(group), createBatch(floor));
  const bytesBefore = group.bytesPerSeat;
  const [productMs, floorMs] = await interleaveBatches(
    { ...plan, warmUp: 0 },
    createBatch(group),
    createBatch(floor),
  );
  const getRatio = (fraction: number) => ({
    value: quantile(productMs, fraction) / quantile(floorMs, fraction),
    unit: "× floor",
    detail: `${formatNumber(quantile(productMs, fraction))} ms against ${formatNumber(quantile(floorMs, fraction))}; ${formatNumber(productMs.length)} votes each`,
  });
  return { getRatio, bytes: { value: (group.bytesPerSeat - bytesBefore) / productMs.length, unit: "bytes" } };
}

/** Runtime instances differ by up to a tenth, so the median of several is reported. */
export async function measureVote(): Promise<Metric[]> {
  const plan = { warmUp: 60, rounds: 180, batch: 10 };
  const runs = await runSequentially(VOTE_RUNS, () =>
    withFloor((site) => compareWithFloor(site, TYPICAL_SIZE, plan)),
  );
  const getMedianRatio = (fraction: number) => {
    const ratios = runs.map(({ getRatio }) => getRatio(fraction));
    const values = ratios.map(({ value }) => value);
    const medianRatio = ratios.find(({ value }) => value === median(values));
    assert.ok(medianRatio);
    return {
      ...medianRatio,
      detail: `${medianRatio.detail}; the median of ${values.map(formatNumber).join(", ")}`,
    };
  };
  return [
    {
      key: "voteP50Ratio",
      label: "A vote reaches 6 seats, p50",
      ...getMedianRatio(0.5),
      goal: { atMost: 1.3 },
    },
    {
      key: "voteP99Ratio",
      label: "A vote reaches 6 seats, p99",
      ...getMedianRatio(0.99),
      goal: { atMost: 2 },
    },
    {
      key: "voteBytesPerSeat",
      label: "Sent to each seat for a vote",
      value: Math.max(...runs.map(({ bytes }) => bytes.value)),
      unit: "bytes",
      goal: { atMost: 400 },
      detail: "The mean, the voter's result included",
    },
  ];
}

export const measureCrowdedRoom = (): Promise<Metric[]> =>
  withFloor(async (site) => {
    const size = { ...TYPICAL_SIZE, seats: 50, spectators: 200 };
    const { getRatio, bytes } = await compareWithFloor(site, size, { warmUp: 10, rounds: 40, batch: 5 });
    const label = "A vote reaches 50 seats and 200 spectators, p50";
    return [
      { key: "crowdP50Ratio", label, ...getRatio(0.5), goal: { atMost: 1.3 } },
      { key: "crowdBytesPerSeat", label: "Sent to each of 50 seats", ...bytes, goal: { atMost: 400 } },
    ];
  });

/** Each room has one vote in flight at all times. An error or a closed socket fails the part. */
export const measureBusyRooms = (): Promise<Metric[]> =>
  withFloor(async (site) => {
    const rooms = await runConcurrently(BUSY_ROOMS, async () => (await createTeamRoom(site)).group);
    const floors = await runConcurrently(BUSY_ROOMS, () => connectToFloor(site));
    const createBatch = (groups: SocketGroup[]) => async () => [
      await measureMs(() => Promise.all(groups.map((group) => group.timeVotes(VOTES_PER_BUSY_BATCH)))),
    ];
    const [productMs, floorMs] = await interleaveBatches(
      { warmUp: 1, rounds: 6 },
      createBatch(rooms),
      createBatch(floors),
    );
    const formatRate = (ms: number[]) =>
      formatNumber((1000 * BUSY_ROOMS * VOTES_PER_BUSY_BATCH) / median(ms));
    return [
      {
        key: "busyRoomsRatio",
        label: `Commands a second in ${BUSY_ROOMS} rooms of 6, with no errors`,
        value: median(floorMs) / median(productMs),
        unit: "× floor",
        goal: { atLeast: 0.75 },
        detail: `${formatRate(productMs)} against ${formatRate(floorMs)}, the median of ${productMs.length} batches each`,
      },
    ];
  });
