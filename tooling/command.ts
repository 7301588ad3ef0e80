import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { basename } from "node:path";
import { projectRoot } from "./project.ts";

/** An expected failure. `runScript` prints its message without a stack trace. */
export class ScriptError extends Error {}

/** Runs `program` to completion, by default at the repository root with inherited stdio. */
export function runCommand(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  const result = spawnSync(program, args, {
    cwd: projectRoot,
    stdio: "inherit",
    maxBuffer: 64 * 1024 * 1024,
    ...options,
    encoding: "utf8",
  });
  if (result.status !== 0) {
    const reason = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
    throw new ScriptError(`\`${[basename(program), ...args].join(" ")}\` failed (${reason}).`);
  }
  return result.stdout ?? "";
}

/** Runs `program` and returns its stdout. Its stderr is inherited. */
export function captureOutput(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  return runCommand(program, args, { stdio: ["ignore", "pipe", "inherit"], ...options });
}

/** Writes to stderr, so that stdout holds only a command's result. */
export function logMessage(message: string): void {
  console.error(`countersign: ${message}`);
}

export async function runScript(script: () => void | Promise<void>): Promise<void> {
  try {
    await script();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    logMessage(error.message);
    process.exit(1);
  }
}
