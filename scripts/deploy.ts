// npm run deploy -- [--dry-run]
import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildParts, servedParts } from "../tooling/build.ts";
import { captureOutput, logMessage, runCommand, runScript, ScriptError } from "../tooling/command.ts";
import { getNpmBinPath, getWorkerDirectory, projectRoot, type Worker, workers } from "../tooling/project.ts";
import {
  appendVars,
  checkPublicOrigin,
  getSecretsToUpload,
  mapWorkers,
  mergeSettings,
  readEnvironmentSettings,
  readVars,
  type Settings,
  type Vars,
} from "../tooling/settings.ts";
import { wranglerEnvironment as env } from "../tooling/wrangler.ts";

const wrangler = getNpmBinPath("wrangler");
const project = "countersign";
const branch = "main";
const pagesOptions = { cwd: join(projectRoot, "pages"), env };
const secretsBackupFile = ".deploy.vars";

const getConfigArgs = (worker: Worker) => ["--config", `${getWorkerDirectory(worker)}/wrangler.toml`];

function findPagesDomain(): string | undefined {
  const projects: Vars[] = JSON.parse(
    captureOutput(wrangler, ["pages", "project", "list", "--json"], pagesOptions),
  );
  const domains = projects.find((entry) => entry["Project Name"] === project)?.["Project Domains"];
  return domains?.split(", ").find((domain) => domain.endsWith(".pages.dev"));
}

/** Creates the Pages project if needed. The domain is queried because Cloudflare suffixes a taken name. */
function ensurePagesOrigin(): string {
  let domain = findPagesDomain();
  if (!domain) {
    // Without --force, wrangler may deploy a Worker in place of a new Pages project.
    runCommand(
      wrangler,
      ["pages", "project", "create", project, "--production-branch", branch, "--force"],
      pagesOptions,
    );
    domain = findPagesDomain();
  }
  if (!domain) throw new ScriptError(`Cloudflare lists no pages.dev address for the project "${project}".`);
  return `https://${domain}`;
}

function listDeployedSecrets(worker: Worker): string[] {
  const args = ["secret", "list", "--format", "json", ...getConfigArgs(worker)];
  const { status, stdout, stderr } = spawnSync(wrangler, args, { cwd: projectRoot, env, encoding: "utf8" });
  if (status === 0) return JSON.parse(stdout).map(({ name }: { name: string }) => name);
  // Treating any other failure as "no secrets yet" would replace the signing key.
  if (/Worker "[^"]+" not found/.test(stderr)) return [];
  throw new ScriptError(
    `Could not list the ${worker} Worker's secrets, so no Worker was deployed.\n${stderr}`,
  );
}

/** Uploads code and secrets together, so a Worker never runs without its secrets. */
function deployWorkers(secrets: Settings, flags: string[]): void {
  using tempDirectory = mkdtempDisposableSync(join(tmpdir(), "countersign-"));
  for (const worker of workers) {
    const names = Object.keys(secrets[worker]);
    const file = join(tempDirectory.path, `${worker}.json`);
    writeFileSync(file, JSON.stringify(secrets[worker]));
    logMessage(`the ${worker} Worker; secrets to set: ${names.join(", ") || "none"}`);
    const secretsArgs = names.length > 0 ? ["--secrets-file", file] : [];
    runCommand(wrangler, ["deploy", ...getConfigArgs(worker), ...secretsArgs, ...flags], { env });
  }
}

function runDryRun(userSettings: Settings): void {
  const generated = getSecretsToUpload(
    mapWorkers(() => []),
    {},
  );
  deployWorkers(
    mergeSettings({ room: { PUBLIC_ORIGIN: `https://${project}.pages.dev` } }, generated, userSettings),
    ["--dry-run"],
  );
  logMessage("the Pages Worker, bundled as a Worker because Pages has no dry run");
  runCommand(wrangler, ["deploy", "--dry-run"], { env: { ...env, COUNTERSIGN_ALL_WORKERS: "true" } });
  logMessage("the dry run passed. Nothing was uploaded or saved.");
}

function deployAll(userSettings: Settings): void {
  const pagesOrigin = ensurePagesOrigin();
  const deployed = mapWorkers(listDeployedSecrets);
  const saved = readVars(join(projectRoot, secretsBackupFile));
  const generated = getSecretsToUpload(deployed, saved);
  // Cloudflare secrets are write-only, so the backup is saved before the upload.
  const unsaved = Object.entries(generated.room).filter(([name]) => !(name in saved));
  appendVars(join(projectRoot, secretsBackupFile), Object.fromEntries(unsaved));

  const defaultOrigin = deployed.room.includes("PUBLIC_ORIGIN")
    ? {}
    : { room: { PUBLIC_ORIGIN: pagesOrigin } };
  deployWorkers(mergeSettings(defaultOrigin, generated, userSettings), []);
  runCommand(wrangler, ["pages", "deploy", "--branch", branch, "--commit-dirty=true"], pagesOptions);

  if (unsaved.length > 0)
    logMessage(`the generated secrets are in ${secretsBackupFile}. Keep a copy somewhere safe.`);
  logMessage(
    `deployed. Check it with: npm run verify:prod -- ${userSettings.room.PUBLIC_ORIGIN ?? pagesOrigin}`,
  );
}

await runScript(async () => {
  const args = process.argv.slice(2);
  if (args.some((arg) => arg !== "--dry-run")) throw new ScriptError("Usage: npm run deploy -- [--dry-run]");
  // Without the "--", npm consumes the flag. That must not cause a real deploy.
  const dryRun = args.length > 0 || process.env.npm_config_dry_run === "true";
  const userSettings = readEnvironmentSettings(process.env);
  if (userSettings.room.PUBLIC_ORIGIN) checkPublicOrigin(userSettings.room.PUBLIC_ORIGIN);

  await buildParts(servedParts);
  if (dryRun) runDryRun(userSettings);
  else deployAll(userSettings);
});
