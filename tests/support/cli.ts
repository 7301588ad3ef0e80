import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getCliPath } from "../../tooling/cargo.ts";

export interface ProcessResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface SpawnOptions {
  cwd: string;
  env?: Record<string, string>;
}

export interface RunningProcess {
  child: ChildProcess;
  /** The output so far. */
  output: Omit<ProcessResult, "code">;
  exit: Promise<ProcessResult>;
}

/** Creates a directory outside the checkout, which is deleted when this process exits. */
export function createTempDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), "countersign-cli-"));
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Spawns the built CLI. It inherits only PATH from the environment. */
export const spawnCli = (args: string[], options: SpawnOptions) => spawnProcess(getCliPath(), args, options);

export const runCli = (args: string[], options: SpawnOptions) => spawnCli(args, options).exit;

/** Spawns the CLI on a pseudo-terminal, which Python's standard library provides. */
export function spawnCliInTerminal(args: string[], options: SpawnOptions): RunningProcess {
  const script = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
  return spawnProcess("python3", ["-c", script, getCliPath(), ...args], options);
}

export async function waitForCondition(predicate: () => unknown, description: string): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!predicate()) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${description}`);
    await sleep(25);
  }
}

function spawnProcess(program: string, args: string[], { cwd, env }: SpawnOptions): RunningProcess {
  const child = spawn(program, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  return { child, output, exit: once(child, "close").then(([code]) => ({ code, ...output })) };
}
