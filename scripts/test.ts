// npm test -- [PATH...]
import { globSync } from "node:fs";
import { availableParallelism } from "node:os";
import { allParts, buildParts } from "../tooling/build.ts";
import { type Crate, listCrates, runsOnWorkers } from "../tooling/cargo.ts";
import { ensureChromium } from "../tooling/chromium.ts";
import { logMessage, runCommand, runScript, ScriptError } from "../tooling/command.ts";
import {
  type Deployment,
  type DeploymentOptions,
  getSharedDeploymentEnv,
  startDeployment,
} from "../tooling/deployment.ts";
import { getNpmBinPath } from "../tooling/project.ts";

const TEST_TIMEOUT_MS = 300_000;
const verifyProdScript = "scripts/verify-prod/main.ts";

function runStep(title: string, program: string, args: string[], env = process.env): void {
  logMessage(title);
  runCommand(program, args, { env });
}

function checkSources(): void {
  const toPackageArgs = (crates: Crate[]) => [
    "--locked",
    ...crates.flatMap(({ name }) => ["--package", name]),
  ];
  const nativeArgs = [
    ...toPackageArgs(listCrates().filter((crate) => !runsOnWorkers(crate))),
    "--no-default-features",
  ];
  const wasmArgs = [
    ...toPackageArgs(listCrates().filter(runsOnWorkers)),
    "--target",
    "wasm32-unknown-unknown",
  ];
  // Unlike `-D warnings`, this covers Cargo's own lints, such as unused dependencies.
  const denyWarningsEnv = { ...process.env, CARGO_BUILD_WARNINGS: "deny" };

  runStep("rustfmt", "cargo", ["fmt", "--all", "--check"]);
  runStep("Biome", getNpmBinPath("biome"), ["ci", "--error-on-warnings"]);
  runStep("the scripts' types", getNpmBinPath("tsc"), ["--project", "."]);
  runStep("the page's types", getNpmBinPath("tsc"), ["--project", "pages"]);
  runStep("clippy", "cargo", ["clippy", "--quiet", ...nativeArgs, "--all-targets"], denyWarningsEnv);
  runStep("clippy for the Workers", "cargo", ["clippy", "--quiet", ...wasmArgs], denyWarningsEnv);
  runStep("Rust tests", "cargo", ["test", "--quiet", ...nativeArgs]);
  runStep("generated types", process.execPath, ["scripts/types.ts", "--check"]);
}

function findTestFiles(paths: string[]): string[] {
  return paths.flatMap((path) => {
    const files = globSync(path.endsWith(".test.ts") ? path : `${path}/**/*.test.ts`);
    if (files.length === 0)
      throw new ScriptError(`${path} is neither a *.test.ts file nor a directory that contains one.`);
    return files.sort();
  });
}

async function withDeployment(
  options: DeploymentOptions,
  callback: (deployment: Deployment) => void,
): Promise<void> {
  const deployment = await startDeployment(options);
  try {
    callback(deployment);
  } catch (error) {
    const logLines = deployment
      .readLogs()
      .split("\n")
      .filter((line) => line.trim() && !line.includes("[wrangler:info]"));
    logMessage(`the deployment's last output, without request logs:\n${logLines.slice(-30).join("\n")}`);
    throw error;
  } finally {
    await deployment.stop();
  }
}

function runTests(files: string[], deployment: Deployment): void {
  const flags = [
    `--test-concurrency=${Math.min(availableParallelism(), 4)}`,
    `--test-timeout=${TEST_TIMEOUT_MS}`,
  ];
  // A test that fails with a socket open would otherwise keep the whole run waiting.
  flags.push("--test-force-exit");
  logMessage("API and browser tests");
  runCommand(process.execPath, ["--test", "--test-reporter=spec", ...flags, ...files], {
    env: getSharedDeploymentEnv(deployment),
  });
}

function runVerifyProd({ url, adminSecret }: Deployment, ...flags: string[]): void {
  const env = { ...process.env, ADMIN_SECRET: adminSecret };
  runStep(["verify:prod", ...flags].join(" "), process.execPath, [verifyProdScript, url, ...flags], env);
}

await runScript(async () => {
  const requestedPaths = process.argv.slice(2);
  const isFullRun = requestedPaths.length === 0;
  const files = findTestFiles(isFullRun ? ["tests/{api,browser}"] : requestedPaths);

  ensureChromium();
  if (isFullRun) checkSources();
  await buildParts(allParts);

  // Ctrl-C also reaches the running step, whose failure then stops the deployment.
  process.on("SIGINT", () => process.exit(130));
  await withDeployment({}, (deployment) => {
    runTests(files, deployment);
    if (isFullRun) runVerifyProd(deployment);
  });
  if (isFullRun) await withDeployment({ pages: true }, (deployment) => runVerifyProd(deployment, "--short"));
  logMessage("all passed");
});
