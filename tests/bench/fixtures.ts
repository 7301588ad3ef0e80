// The deployments that the benchmark runs against. Each part gets a new runtime, with no rooms from another.
import { cpSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withOutputsLocked } from "../../tooling/build-cache.ts";
import { type Deployment, type DeploymentOptions, startDeployment } from "../../tooling/deployment.ts";
import { getWorkerDirectory, projectRoot } from "../../tooling/project.ts";
import {
  formatDotenv,
  generateMissingSecrets,
  mergeSettings,
  type Settings,
} from "../../tooling/settings.ts";
import { expectOk, type Site, sendRequest } from "../support/room.ts";

type DeploymentCallback<T> = (site: Deployment) => Promise<T>;

/** Totals since the Worker started. */
export interface ProbeCounters {
  workerRequests: number;
  objectsCreated: number;
  objectRequests: number;
  alarms: number;
  socketMessages: number;
  rowsWritten: number;
  /** The total size of the objects' databases, each as of its latest request. */
  storedBytes: number;
  wasmBytes: number;
}

const benchWorkers = join(import.meta.dirname, "workers");

export async function withTempDirectory<T>(callback: (directory: string) => Promise<T>): Promise<T> {
  using directory = mkdtempDisposableSync(join(tmpdir(), "countersign-bench-"));
  return await callback(directory.path);
}

export async function withDeployment<T>(
  callback: DeploymentCallback<T>,
  options?: DeploymentOptions,
): Promise<T> {
  const site = await startDeployment(options);
  try {
    return await callback(site);
  } finally {
    await site.stop();
  }
}

/** The product and the floor, in one runtime and on one port. */
export function withFloor<T>(callback: DeploymentCallback<T>): Promise<T> {
  return withTempDirectory((directory) => {
    cpSync(benchWorkers, directory, { recursive: true });
    return withDeployment(callback, { entrypoint: "extra", extraConfigs: [join(directory, "floor.toml")] });
  });
}

/** The built room and target Workers wrapped in `workers/probe.js`, without the Pages Worker. */
export function withProbes<T>(callback: DeploymentCallback<T>): Promise<T> {
  return withTempDirectory(async (directory) => {
    const vars = mergeSettings(generateMissingSecrets({}), {});
    const extraConfigs: string[] = [];
    await withOutputsLocked(() => {
      extraConfigs.push(
        createProbedCopy("room", directory, vars),
        createProbedCopy("target", directory, vars),
      );
    });
    return withDeployment(callback, { entrypoint: "extra", extraConfigs, vars });
  });
}

/** `target` reads the target Worker's counters. `hold` keeps new objects in memory until `release`. */
export async function queryProbe(site: Site, command: "counts" | "target" | "hold" | "release" = "counts") {
  return expectOk(await sendRequest<ProbeCounters>(site, "GET", `/probe/${command}`));
}

function createProbedCopy(worker: "room" | "target", directory: string, vars: Settings): string {
  const [source, destination] = [join(projectRoot, getWorkerDirectory(worker)), join(directory, worker)];
  for (const path of ["entry.js", "pkg"])
    cpSync(join(source, path), join(destination, path), { recursive: true });
  cpSync(join(benchWorkers, "probe.js"), join(destination, "probe.js"));
  const config = readFileSync(join(source, "wrangler.toml"), "utf8")
    .replace(/"countersign-(room|target)"/g, '"probed-$1"')
    .replace('"entry.js"', '"probed.js"');
  const classes = [...config.matchAll(/class_name = "(\w+)"/g)].map(([, name]) => name);
  const entry = [
    'import * as product from "./entry.js";',
    'import { initSync } from "./pkg/index.js";',
    'import { wrapDurableObject, wrapWorker } from "./probe.js";',
    ...classes.map((name) => `export const ${name} = wrapDurableObject(product.${name});`),
    "export default wrapWorker(product.default, initSync().memory);",
  ];
  writeFileSync(join(destination, "probed.js"), entry.join("\n"));
  writeFileSync(join(destination, ".dev.vars"), formatDotenv(vars[worker]), { mode: 0o600 });
  writeFileSync(join(destination, "wrangler.toml"), config);
  return join(destination, "wrangler.toml");
}
