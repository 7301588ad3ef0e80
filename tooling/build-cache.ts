import { createHash } from "node:crypto";
import {
  existsSync,
  globSync,
  mkdirSync,
  mkdtempDisposableSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { logMessage } from "./command.ts";
import { projectRoot } from "./project.ts";

const cacheDirectory = join(projectRoot, ".wrangler/build");
const lockPath = join(cacheDirectory, "lock");
/** The lock is held for one rename or one copy, so an older lock belongs to a dead process. */
const STALE_LOCK_MS = 30_000;

/** Prevents reading an output directory while another process replaces it. */
export async function withOutputsLocked(action: () => void): Promise<void> {
  mkdirSync(cacheDirectory, { recursive: true });
  // A recursive mkdir returns the path only to the caller that created it.
  while (!mkdirSync(lockPath, { recursive: true })) {
    const acquiredAt = statSync(lockPath, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - acquiredAt > STALE_LOCK_MS) rmSync(lockPath, { recursive: true, force: true });
    await sleep(20);
  }
  try {
    action();
  } finally {
    rmSync(lockPath, { recursive: true, force: true });
  }
}

function hashFiles(patterns: string[]): string {
  const hash = createHash("sha256");
  const exclude = ["*/pkg", "pages/dist"];
  for (const path of globSync(patterns, { cwd: projectRoot, exclude }).sort()) {
    const file = join(projectRoot, path);
    if (statSync(file, { throwIfNoEntry: false })?.isFile())
      hash.update(`${path}\0`).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/**
 * Rebuilds `directory` if any file matching `inputs` has changed. `buildInto` fills a temporary directory,
 * which replaces the old one only once it is complete.
 */
export async function rebuildIfStale(
  directory: string,
  inputs: string[],
  buildInto: (outputDirectory: string) => void,
): Promise<void> {
  const destination = join(projectRoot, directory);
  const hashFile = join(cacheDirectory, `${directory.replaceAll("/", "-")}.inputs`);
  const inputHash = hashFiles(inputs);
  if (existsSync(destination) && existsSync(hashFile) && readFileSync(hashFile, "utf8") === inputHash) return;

  logMessage(`building ${directory}`);
  mkdirSync(cacheDirectory, { recursive: true });
  using tempDirectory = mkdtempDisposableSync(join(cacheDirectory, "work-"));
  buildInto(join(tempDirectory.path, "new"));
  await withOutputsLocked(() => {
    if (existsSync(destination)) renameSync(destination, join(tempDirectory.path, "old"));
    renameSync(join(tempDirectory.path, "new"), destination);
    writeFileSync(hashFile, inputHash);
  });
}
