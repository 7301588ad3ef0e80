// npm run bench [-- --json] [-- --full] [-- --only NAME,...]
// A missed goal is a result. Only a part that could not be measured makes the command fail.
import { availableParallelism, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { logMessage, runScript, ScriptError } from "../../tooling/command.ts";
import { measureVerify } from "./cli.ts";
import { measureCost } from "./cost.ts";
import { growthParts } from "./growth.ts";
import { measureIdle, measureLongLog, measureMemory } from "./lifetime.ts";
import { formatTable, isGoalMissed, type Metric } from "./metrics.ts";
import { measurePageWeight, measureReplayViewer } from "./page.ts";
import { measureTokenLatency } from "./tokens.ts";
import { measureBusyRooms, measureCrowdedRoom, measureVote } from "./votes.ts";

const SECTIONS: Record<string, Record<string, () => Promise<Metric[]>>> = {
  Goals: {
    vote: measureVote,
    crowded: measureCrowdedRoom,
    busy: measureBusyRooms,
    "long-log": measureLongLog,
    idle: measureIdle,
    memory: measureMemory,
    tokens: measureTokenLatency,
    verify: measureVerify,
    weight: measurePageWeight,
  },
  "Growth: the time on a large input against a typical one": growthParts,
  "The replay viewer": { replay: measureReplayViewer },
  "One drill: four people, each with an agent": { cost: measureCost },
};
const PART_NAMES = Object.values(SECTIONS).flatMap(Object.keys);
/** Run only with `--full` or `--only`. */
const SLOW_PARTS = ["long-log", "idle", "memory"];
const USAGE = `Options: --json, --full (adds ${SLOW_PARTS.join(", ")}), --only ${PART_NAMES.join(",")}`;

function parseOptions() {
  try {
    const flag = { type: "boolean" } as const;
    return parseArgs({ options: { json: flag, full: flag, only: { type: "string" } } }).values;
  } catch (error) {
    throw new ScriptError(`${(error as Error).message}\n${USAGE}`);
  }
}

await runScript(async () => {
  const { json, full, only } = parseOptions();
  const selected = only?.split(",") ?? PART_NAMES.filter((name) => full || !SLOW_PARTS.includes(name));
  const unknown = selected.find((name) => !PART_NAMES.includes(name));
  if (unknown !== undefined) throw new ScriptError(`Unknown part "${unknown}".\n${USAGE}`);

  const [load = 0] = loadavg();
  const allMetrics: Metric[] = [];
  const failed: string[] = [];
  for (const [title, parts] of Object.entries(SECTIONS)) {
    const metrics: Metric[] = [];
    for (const [name, measure] of Object.entries(parts).filter(([name]) => selected.includes(name))) {
      const started = performance.now();
      try {
        metrics.push(...(await measure()));
        logMessage(`measured ${name} in ${Math.round((performance.now() - started) / 1000)} s`);
      } catch (error) {
        failed.push(name);
        logMessage(`could not measure ${name}: ${error instanceof Error ? error.stack : error}`);
      }
    }
    if (metrics.length > 0) console.log(`\n## ${title}\n\n${formatTable(metrics)}\n`);
    allMetrics.push(...metrics);
  }

  const missed = allMetrics.filter(isGoalMissed).map(({ key }) => key);
  const skipped = PART_NAMES.filter((name) => !selected.includes(name));
  console.log(`Missed ${missed.length} of ${allMetrics.filter(({ goal }) => goal).length} goals.`);
  // CPU contention adds the same delay to both sides, which pulls every ratio towards 1.
  console.log(`Load before the run: ${load.toFixed(1)} on ${availableParallelism()} cores.`);
  if (skipped.length > 0) console.log(`Not run: ${skipped.join(", ")}.`);
  if (failed.length > 0) console.log(`Could not be measured: ${failed.join(", ")}.`);
  if (json) {
    const values = Object.fromEntries(allMetrics.map(({ key, value }) => [key, Number(value.toFixed(3))]));
    console.log(JSON.stringify({ ...values, load, missed, failed, skipped }));
  }
  process.exitCode = failed.length > 0 ? 1 : 0;
});
