import { dirname, join } from "node:path";
import { captureOutput, runCommand } from "./command.ts";
import { projectRoot } from "./project.ts";

export interface Crate {
  name: string;
  manifest_path: string;
  dependencies: { name: string; kind: "dev" | "build" | null; path?: string }[];
  targets: { name: string; kind: string[] }[];
}

interface Workspace {
  packages: Crate[];
}

let cachedWorkspace: Workspace | undefined;

function loadWorkspace(): Workspace {
  cachedWorkspace ??= JSON.parse(
    captureOutput("cargo", ["metadata", "--no-deps", "--format-version=1"]),
  ) as Workspace;
  return cachedWorkspace;
}

export const listCrates = () => loadWorkspace().packages;

/** Whether a crate uses the Workers runtime, and so builds only for wasm32. */
export const runsOnWorkers = (crate: Crate) => crate.dependencies.some(({ name }) => name === "worker");

export const hasTarget = (crate: Crate, kind: string, name: string) =>
  crate.targets.some((target) => target.name === name && target.kind.includes(kind));

/** The directories of a crate and of its transitive workspace dependencies. */
export function getSourceDirectories(name: string): string[] {
  const crate = listCrates().find((candidate) => candidate.name === name);
  if (!crate) return [];
  const pathDependencies = crate.dependencies.filter(({ path, kind }) => path && kind !== "dev");
  return [
    ...new Set([
      dirname(crate.manifest_path),
      ...pathDependencies.flatMap(({ name }) => getSourceDirectories(name)),
    ]),
  ];
}

/** The path of the `countersign` binary that `npm run build` produces. */
export const getCliPath = () =>
  join(process.env.CARGO_TARGET_DIR ?? join(projectRoot, "target"), "debug/countersign");

export function buildCli(): void {
  runCommand("cargo", ["build", "--quiet", "--package", "countersign"]);
}
