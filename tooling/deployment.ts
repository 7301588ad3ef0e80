import { readFileSync } from "node:fs";
import { generateMissingSecrets, mergeSettings, type Settings } from "./settings.ts";
import { findFreePort, startServer, type Topology } from "./wrangler.ts";

export interface DeploymentOptions extends Topology {
  /** Settings for each Worker. Omitted secrets are generated, and nothing is read from the environment. */
  vars?: Partial<Settings>;
  /** For a setting that must contain the deployment's own address: call `findFreePort()` first. */
  port?: number;
}

interface DeploymentInfo {
  /** On `localhost`, because passkeys refuse an IP address. No trailing slash. */
  url: string;
  adminSecret: string;
  targetToken: string;
  logFile: string;
}

export interface Deployment extends DeploymentInfo {
  /** The output of wrangler and the Workers so far. */
  readLogs(): string;
  /** Kills the runtime with SIGKILL, then starts it on the same port and storage. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** Runs a private copy of the built Workers under `wrangler dev`, until `stop` or process exit. */
export async function startDeployment({
  vars = {},
  port,
  ...topology
}: DeploymentOptions = {}): Promise<Deployment> {
  const settings = mergeSettings(generateMissingSecrets(vars), vars);
  const { url, logFile, readLogs, restart, stop } = await startServer({
    ...topology,
    settings,
    port: port ?? (await findFreePort()),
  });
  return {
    url,
    adminSecret: settings.room.ADMIN_SECRET ?? "",
    targetToken: settings.target.TARGET_TOKEN ?? "",
    logFile,
    readLogs,
    restart,
    stop,
  };
}

/** The environment in which a child process's `getSharedDeployment` returns `deployment`. */
export function getSharedDeploymentEnv(deployment: Deployment): NodeJS.ProcessEnv {
  return { ...process.env, COUNTERSIGN_TEST_DEPLOYMENT: JSON.stringify(deployment) };
}

let sharedDeployment: Promise<Deployment> | undefined;

/** The deployment with default settings that `npm test` started, or else one for this process. */
export function getSharedDeployment(): Promise<Deployment> {
  sharedDeployment ??= resolveSharedDeployment();
  return sharedDeployment;
}

async function resolveSharedDeployment(): Promise<Deployment> {
  const inherited = process.env.COUNTERSIGN_TEST_DEPLOYMENT;
  const info: DeploymentInfo = inherited ? JSON.parse(inherited) : await startDeployment();
  return {
    ...info,
    readLogs: () => readFileSync(info.logFile, "utf8"),
    restart: () =>
      Promise.reject(new Error("Other tests use this deployment. Restart one from startDeployment().")),
    // The process that started the deployment stops it.
    stop: () => Promise.resolve(),
  };
}
