// Benchmarks the release build of the CLI.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { getCliPath } from "../../tooling/cargo.ts";
import { runCommand } from "../../tooling/command.ts";
import { expectOk, type Room, sendRequest } from "../support/room.ts";
import { withDeployment, withTempDirectory } from "./fixtures.ts";
import { formatNumber, type Metric, measureMs, median, runSequentially } from "./metrics.ts";
import { createEndedRoom } from "./room-load.ts";

const EVENT_COUNT = 10_000;

/** Returns a function that runs the CLI and rejects on a non-zero exit code. */
export function buildReleaseCli(): (...args: string[]) => Promise<unknown> {
  runCommand("cargo", ["build", "--quiet", "--release", "--package", "countersign"]);
  return (...args) => promisify(execFile)(join(getCliPath(), "../../release/countersign"), args);
}

/** Saves an ended room's record, and returns the CLI arguments that verify it with the deployment's key. */
export async function saveRecord(room: Room, directory: string) {
  const response = await room.creator.person.send("GET", "/record");
  const eventCount: number = expectOk(response).events.length;
  const { publicKey } = expectOk(await sendRequest(room.site, "GET", "/.well-known/countersign-key"));
  const file = join(directory, `${room.id}.json`);
  writeFileSync(file, response.text);
  return { text: response.text, eventCount, verifyArgs: ["verify", file, `--key=${publicKey}`] };
}

export async function measureVerify(): Promise<Metric[]> {
  const runCli = buildReleaseCli();
  const { text, eventCount, ms } = await withTempDirectory(async (directory) => {
    const saved = await withDeployment(async (site) =>
      saveRecord(await createEndedRoom(site, EVENT_COUNT), directory),
    );
    return {
      ...saved,
      ms: median(await runSequentially(7, () => measureMs(() => runCli(...saved.verifyArgs)))),
    };
  });
  return [
    {
      key: "verifyEventsPerSecond",
      label: "countersign verify",
      value: (1000 * eventCount) / ms,
      unit: "events/s",
      goal: { atLeast: 100_000 },
      detail: `${formatNumber(eventCount)} events (${formatNumber(text.length / 1e6)} MB) in ${formatNumber(ms)} ms, start-up included`,
    },
  ];
}
