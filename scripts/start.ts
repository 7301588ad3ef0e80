// npm start
import { createReadStream, statSync, watchFile } from "node:fs";
import { resolve } from "node:path";
import { buildParts, servedParts } from "../tooling/build.ts";
import { runScript, ScriptError } from "../tooling/command.ts";
import { projectRoot } from "../tooling/project.ts";
import {
  checkPublicOrigin,
  ensureLocalSettings,
  mergeSettings,
  readEnvironmentSettings,
} from "../tooling/settings.ts";
import { findFreePort, startServer } from "../tooling/wrangler.ts";

async function resolvePort(): Promise<number> {
  const text = process.env.PORT || "8787";
  const port = Number(text);
  if (!/^\d+$/.test(text) || port > 65535)
    throw new ScriptError(`PORT is "${text}". Give a number up to 65535.`);
  return findFreePort(port).catch((error: NodeJS.ErrnoException) => {
    throw new ScriptError(
      `Port ${port} is not free (${error.code}). Choose another: PORT=${port + 1} npm start`,
    );
  });
}

/** Prints everything appended to `logFile` from now on. */
function tailLog(logFile: string): void {
  let offset = statSync(logFile).size;
  watchFile(logFile, { interval: 250 }, ({ size }) => {
    if (size <= offset) return;
    createReadStream(logFile, { start: offset, end: size - 1 }).pipe(process.stdout);
    offset = size;
  });
}

await runScript(async () => {
  const port = await resolvePort();
  const settings = mergeSettings(ensureLocalSettings(), readEnvironmentSettings(process.env));
  const publicOrigin = settings.room.PUBLIC_ORIGIN;
  if (publicOrigin) checkPublicOrigin(publicOrigin);
  await buildParts(servedParts);

  // The `exit` handler stops the server and deletes its copy of the secrets.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
  const server = await startServer({
    settings,
    port,
    storageDirectory: resolve(projectRoot, process.env.STATE_DIR || ".wrangler/state"),
  });
  tailLog(server.logFile);
  console.log(`\nCountersign is ready at ${server.url}${publicOrigin ? ` for ${publicOrigin}` : ""}\n`);

  await server.waitForExit();
  throw new ScriptError(`wrangler exited unexpectedly. Its last output:\n${server.readLogs().slice(-2000)}`);
});
