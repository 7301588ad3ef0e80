import { relative } from "node:path";
import { rebuildIfStale } from "./build-cache.ts";
import { buildCli, getSourceDirectories } from "./cargo.ts";
import { runCommand, ScriptError } from "./command.ts";
import { getNpmBinPath, getWorkerDirectory, projectRoot, workers } from "./project.ts";

const buildScript = "tooling/build.ts";

function buildWorker(crate: string): Promise<void> {
  const sources = getSourceDirectories(crate).map((directory) => `${relative(projectRoot, directory)}/**`);
  const inputs = [...sources, "scenarios/**", "Cargo.toml", "Cargo.lock", buildScript];
  return rebuildIfStale(`${crate}/pkg`, inputs, (outputDirectory) => {
    const flags = "--release --target web --mode no-install --no-typescript --no-pack --out-name index";
    runCommand("wasm-pack", [
      "--log-level",
      "warn",
      "build",
      crate,
      ...flags.split(" "),
      "--out-dir",
      outputDirectory,
    ]);
  });
}

function buildPage(): Promise<void> {
  const inputs = ["pages/**", "pages/public/.assetsignore", "package-lock.json", buildScript];
  return rebuildIfStale("pages/dist", inputs, (outputDirectory) => {
    runCommand(getNpmBinPath("vite"), [
      "build",
      "pages",
      "--outDir",
      outputDirectory,
      "--emptyOutDir",
      "--logLevel",
      "warn",
    ]);
  });
}

const builders = new Map<string, () => void | Promise<void>>([
  ...workers.map(getWorkerDirectory).map((crate) => [crate, () => buildWorker(crate)] as const),
  ["pages", buildPage],
  ["cli", buildCli],
]);

export const allParts = [...builders.keys()];
/** The parts that a running deployment needs. */
export const servedParts = allParts.filter((part) => part !== "cli");

export async function buildParts(parts: string[]): Promise<void> {
  const steps = parts.map((part) => {
    const builder = builders.get(part);
    if (!builder) throw new ScriptError(`Unknown build part "${part}". Choose from: ${allParts.join(", ")}.`);
    return builder;
  });
  for (const step of steps) await step();
}
