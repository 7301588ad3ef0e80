// npm run faults -- [--kills N] [--seed S]
import { parseArgs } from "node:util";
import { logMessage, runScript, ScriptError } from "../../tooling/command.ts";
import { runFaultInjection } from "./fault-run.ts";
import { KILL_POINTS } from "./runtime-killer.ts";

await runScript(async () => {
  const { values } = parseArgs({
    options: { kills: { type: "string", default: "100" }, seed: { type: "string", default: "1" } },
  });
  const [kills, seed] = [Number(values.kills), Number(values.seed)];
  if (!Number.isInteger(kills) || !Number.isInteger(seed) || kills < 1) {
    throw new ScriptError("--kills must be a positive integer, and --seed an integer.");
  }

  let killCount = 0;
  const { counter, problems } = await runFaultInjection({
    killCount: kills,
    seed,
    roomsPerMode: 2,
    onKill: ({ target }) =>
      logMessage(`kill ${++killCount} of ${kills}, ${target ? KILL_POINTS[target.point] : "at random"}`),
  });
  for (const [label, count] of [...counter].sort()) console.log(`${String(count).padStart(7)}  ${label}`);
  if (problems.length > 0) throw new ScriptError(`${problems.length} problems:\n${problems.join("\n")}`);
  logMessage("nothing was lost, repeated or done without approval");
});
