import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { logMessage, runCommand, ScriptError } from "./command.ts";

const executableNames = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

function findOnPath(programs: string[]): string | undefined {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return programs.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
}

export function getChromiumPath(): string {
  const path = process.env.CHROMIUM || findOnPath(executableNames);
  if (path && existsSync(path)) return path;
  throw new ScriptError(
    "The browser tests need Chromium or Chrome, version 155 or later. Install it (on Debian: " +
      "`sudo apt-get install chromium`), or set CHROMIUM to the full path of its executable.",
  );
}

/** Installs Debian's Chromium if it is missing and this process is root, as in a container. */
export function ensureChromium(): void {
  if (
    !process.env.CHROMIUM &&
    !findOnPath(executableNames) &&
    process.getuid?.() === 0 &&
    findOnPath(["apt-get"])
  ) {
    logMessage("installing Chromium");
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    runCommand("apt-get", ["update", "-qq"], { env });
    runCommand("apt-get", ["install", "-y", "-qq", "chromium"], { env });
  }
  getChromiumPath();
}
