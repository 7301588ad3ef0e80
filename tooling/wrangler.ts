import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  cpSync,
  existsSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withOutputsLocked } from "./build-cache.ts";
import { ScriptError } from "./command.ts";
import { getNpmBinPath, getWorkerDirectory, projectRoot, type Worker, workers } from "./project.ts";
import { formatDotenv, type Settings } from "./settings.ts";

export const wranglerEnvironment = {
  ...process.env,
  WRANGLER_SEND_METRICS: "false",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

export interface Topology {
  /**
   * The Worker that listens on the port. "target" and "agent" run that Worker alone. "extra" is the first of
   * `extraConfigs`, which can reach the Pages Worker by binding to the service `countersign`.
   */
  entrypoint?: "pages" | "target" | "agent" | "extra";
  /** Serves the Pages Worker with `wrangler pages dev` instead of `wrangler dev`. */
  pages?: boolean;
  /** Absolute paths of more wrangler configs to run in the same runtime. */
  extraConfigs?: string[];
}

export interface ServerOptions extends Topology {
  settings: Settings;
  port: number;
  /** Where Durable Objects are persisted. By default they are deleted when the server stops. */
  storageDirectory?: string;
}

export interface Server {
  url: string;
  logFile: string;
  /** The output of wrangler and the Workers so far. */
  readLogs(): string;
  /** Resolves when the current wrangler process exits, for any reason. */
  waitForExit(): Promise<void>;
  /** Kills the runtime with SIGKILL, then starts it on the same port and storage. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

const STARTUP_TIMEOUT_MS = 120_000;

/** Kills the process group when wrangler exits or stdin closes, which covers any exit of the parent. */
const supervisorScript = '{ "$@" </dev/null; kill -KILL 0; } & read -r _; kill -KILL 0';

/** Returns `port` if it is free and rejects otherwise. With 0, returns any free port. */
export async function findFreePort(port = 0): Promise<number> {
  const probe = createServer().listen(port, "127.0.0.1");
  await once(probe, "listening");
  const address = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return address.port;
}

/** Runs a private copy of the built Workers, isolated from rebuilds and from other servers. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const directory = mkdtempSync(join(tmpdir(), "countersign-"));
  const logFile = join(directory, "output.log");
  let child: ChildProcess | undefined;
  let exited = Promise.resolve();

  const readLogs = () => readFileSync(logFile, "utf8");
  const removeDirectory = () => rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  const killProcessGroup = () => child?.pid && isRunning(child) && process.kill(-child.pid, "SIGKILL");
  const onExit = () => {
    killProcessGroup();
    removeDirectory();
  };

  async function startWrangler() {
    const logOffset = readLogs().length;
    const started = spawnWrangler(directory, logFile, options);
    child = started;
    exited = once(started, "exit").then(() => {});
    await waitUntilReady(started, () => readLogs().slice(logOffset));
    // A running server must not keep this process's event loop alive.
    started.unref();
    (started.stdin as Socket).unref();
  }

  function waitForExit() {
    child?.ref();
    return exited;
  }

  async function killAndWait() {
    killProcessGroup();
    await waitForExit();
  }

  async function stopServer() {
    await killAndWait();
    process.off("exit", onExit);
    removeDirectory();
  }

  process.on("exit", onExit);
  try {
    writeFileSync(logFile, "");
    await withOutputsLocked(() => copyBuildOutputs(directory, options));
    await startWrangler();
  } catch (error) {
    await stopServer();
    throw error;
  }

  async function restartServer() {
    await killAndWait();
    // The runtime is wrangler's grandchild, and can hold the port a moment longer.
    for (let attempt = 0; attempt < 100 && !(await findFreePort(options.port).catch(() => 0)); attempt++)
      await sleep(50);
    await startWrangler();
  }

  return {
    url: `http://localhost:${options.port}`,
    logFile,
    readLogs,
    waitForExit,
    restart: restartServer,
    stop: stopServer,
  };
}

const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;

const getStandaloneWorker = ({ entrypoint }: Topology) =>
  entrypoint === "target" || entrypoint === "agent" ? entrypoint : undefined;

function listWorkers(topology: Topology): readonly Worker[] {
  const standalone = getStandaloneWorker(topology);
  return standalone ? [standalone] : workers;
}

function copyBuildOutputs(directory: string, options: ServerOptions): void {
  const copyPaths = (part: string, paths: string[]) => {
    for (const path of paths) {
      if (!existsSync(join(projectRoot, path)))
        throw new ScriptError(`${path} is missing. Run: npm run build -- ${part}`);
      cpSync(join(projectRoot, path), join(directory, path), { recursive: true });
    }
  };
  for (const worker of listWorkers(options)) {
    const workerDirectory = getWorkerDirectory(worker);
    copyPaths(workerDirectory, [
      `${workerDirectory}/wrangler.toml`,
      `${workerDirectory}/entry.js`,
      `${workerDirectory}/pkg`,
    ]);
    writeFileSync(join(directory, workerDirectory, ".dev.vars"), formatDotenv(options.settings[worker]), {
      mode: 0o600,
    });
  }
  if (!getStandaloneWorker(options)) {
    copyPaths("pages", ["wrangler.toml", "pages/wrangler.toml", "pages/public/_worker.js", "pages/dist"]);
  }
}

function spawnWrangler(directory: string, logFile: string, options: ServerOptions): ChildProcess {
  const cwd = options.pages ? join(directory, "pages") : directory;
  const pagesConfigs = getStandaloneWorker(options) ? [] : ["wrangler.toml"];
  const projectConfigs = [
    ...pagesConfigs,
    ...listWorkers(options).map((worker) => join(directory, getWorkerDirectory(worker), "wrangler.toml")),
  ];
  const extraConfigs = options.extraConfigs ?? [];
  // Only the first config gets the port.
  const configs =
    options.entrypoint === "extra"
      ? [...extraConfigs, ...projectConfigs]
      : [...projectConfigs, ...extraConfigs];
  const args = [
    ...(options.pages ? ["pages", "dev"] : ["dev"]),
    ...configs.flatMap((config) => ["-c", config]),
    ...["--ip", "127.0.0.1", "--port", String(options.port), "--inspector-port", "0"],
    ...["--persist-to", options.storageDirectory ?? join(directory, "storage")],
  ];
  const env = {
    ...wranglerEnvironment,
    COUNTERSIGN_ALL_WORKERS: "true",
    // Wrangler's service registry is machine-wide by default, and every copy uses the same service names.
    WRANGLER_REGISTRY_PATH: join(directory, "registry"),
    WRANGLER_LOG_PATH: join(directory, "debug.log"),
    // Readiness is read from the output.
    WRANGLER_LOG: "log",
  };
  const logDescriptor = openSync(logFile, "a");
  const child = spawn(
    "sh",
    ["-c", supervisorScript, "sh", process.execPath, getNpmBinPath("wrangler"), ...args],
    {
      cwd,
      env,
      detached: true,
      stdio: ["pipe", logDescriptor, logDescriptor],
    },
  );
  closeSync(logDescriptor);
  return child;
}

async function waitUntilReady(child: ChildProcess, readOutput: () => string): Promise<void> {
  const deadline = Date.now() + STARTUP_TIMEOUT_MS;
  while (!readOutput().includes("Ready on ")) {
    if (!isRunning(child) || Date.now() > deadline)
      throw new ScriptError(`wrangler did not start:\n${readOutput()}`);
    await sleep(50);
  }
}
