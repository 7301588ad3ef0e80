import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { parseEnv } from "node:util";
import { getSharedDeployment, startDeployment } from "../../tooling/deployment.ts";
import { getNpmBinPath, getWorkerDirectory, projectRoot, workers } from "../../tooling/project.ts";
import {
  ensureLocalSettings,
  formatDotenv,
  getSecretsToUpload,
  readEnvironmentSettings,
} from "../../tooling/settings.ts";
import { findFreePort, wranglerEnvironment } from "../../tooling/wrangler.ts";
import { createTempDirectory } from "../support/cli.ts";

function runToCompletion(program: string, args: string[], env: NodeJS.ProcessEnv) {
  return spawnSync(program, args, { cwd: projectRoot, env, encoding: "utf8", timeout: 120_000 });
}

test("a machine with old or missing tools gets one message that names them", () => {
  const directory = createTempDirectory();
  for (const name of ["awk", "dirname", "sed"]) {
    symlinkSync(
      runToCompletion("sh", ["-c", `command -v ${name}`], process.env).stdout.trim(),
      join(directory, name),
    );
  }
  const installStub = (name: string, version: string) =>
    writeFileSync(join(directory, name), `#!/bin/sh\necho ${version}\n`, { mode: 0o755 });
  const getErrorOutput = (...flags: string[]) => {
    const minimalEnv = { PATH: directory, XDG_CACHE_HOME: directory };
    const { status, stdout, stderr } = runToCompletion(
      "scripts/with-tools.sh",
      [...flags, "node"],
      minimalEnv,
    );
    assert.deepEqual([status, stdout], [1, ""]);
    return stderr;
  };

  installStub("node", "v24.19.0");
  assert.match(getErrorOutput(), /^Countersign needs .*\n.*Node\.js 26 .*\n.*Rust 1\.100 .*\n$/);
  assert.match(getErrorOutput("--node-only"), /^Countersign needs .*\n.*Node\.js 26 .*\n$/);

  installStub("node", "v26.0.0");
  installStub("rustc", "rustc 1.99.0");
  assert.match(getErrorOutput(), /^Countersign needs .*\n.*Rust 1\.100 .*\n$/);

  installStub("rustc", "rustc 1.100.0");
  assert.match(getErrorOutput(), /Countersign needs .*\n.*standard library for wasm32-unknown-unknown\n$/);
});

test("local secrets are generated once, and the user's own settings are kept", () => {
  const checkout = createTempDirectory();
  for (const worker of workers) mkdirSync(join(checkout, getWorkerDirectory(worker)));
  const written = "# mine\nACCESS_CODE=open-sesame";
  writeFileSync(join(checkout, "worker-room/.dev.vars"), written);

  const first = ensureLocalSettings(checkout);
  const { ACCESS_CODE, ...secrets } = first.room;
  assert.equal(ACCESS_CODE, "open-sesame");
  assert.deepEqual(Object.keys(secrets), ["TARGET_TOKEN", "ADMIN_SECRET", "SIGNING_KEY"]);
  assert.equal(new Set(Object.values(secrets).filter((value) => /^[0-9a-f]{64}$/.test(value))).size, 3);
  assert.deepEqual([first.target, first.agent], [{ TARGET_TOKEN: secrets.TARGET_TOKEN }, {}]);
  assert.ok(readFileSync(join(checkout, "worker-room/.dev.vars"), "utf8").startsWith(`${written}\n`));
  assert.equal(statSync(join(checkout, "worker-target/.dev.vars")).mode & 0o777, 0o600);
  assert.deepEqual(ensureLocalSettings(checkout), first);

  rmSync(join(checkout, "worker-target/.dev.vars"));
  assert.deepEqual(ensureLocalSettings(checkout), first);
});

test("a setting goes only to the Worker that needs it", () => {
  const environment = { ANTHROPIC_API_KEY: "key", VISION_ONE_TOKEN: "token", MODEL: "", HOME: "/home" };
  assert.deepEqual(readEnvironmentSettings(environment), {
    room: { VISION_ONE_TOKEN: "token" },
    target: {},
    agent: { ANTHROPIC_API_KEY: "key" },
  });
});

test("a dotenv value cannot inject another line", () => {
  const vars = { A: "it's #1 $HOME", B: 'say "hi"\\n', C: "x\nADMIN_SECRET=y" };
  assert.deepEqual({ ...parseEnv(formatDotenv(vars)) }, vars);
  assert.throws(() => formatDotenv({ A: "'`" }), /A cannot hold both/);
});

test("a redeploy never replaces a deployed secret", () => {
  const first = getSecretsToUpload({ room: [], target: [], agent: [] }, {});
  const room = Object.keys(first.room);
  assert.deepEqual(room, ["TARGET_TOKEN", "ADMIN_SECRET", "SIGNING_KEY"]);
  assert.deepEqual(first.target, { TARGET_TOKEN: first.room.TARGET_TOKEN });

  const redeploy = getSecretsToUpload(
    { room, target: ["TARGET_TOKEN"], agent: [] },
    { SIGNING_KEY: "another" },
  );
  assert.deepEqual(redeploy, { room: {}, target: {}, agent: {} });

  const targetLost = getSecretsToUpload({ room, target: [], agent: [] }, {});
  assert.deepEqual(Object.keys(targetLost.room), ["TARGET_TOKEN"]);
  assert.deepEqual(targetLost.target, targetLost.room);

  assert.deepEqual(getSecretsToUpload({ room: [], target: [], agent: [] }, first.room), first);
});

test("a dry run bundles every part and prints no secret", () => {
  const env = { ...process.env, ACCESS_CODE: "open-sesame" };
  const { status, stdout, stderr } = runToCompletion(
    process.execPath,
    ["scripts/deploy.ts", "--dry-run"],
    env,
  );
  assert.equal(status, 0, stderr);
  assert.equal(stdout.match(/Total Upload/g)?.length, 4);
  assert.match(stderr, /the room Worker; secrets to set: PUBLIC_ORIGIN, .*SIGNING_KEY, ACCESS_CODE/);
  assert.doesNotMatch(stdout + stderr, /open-sesame|[0-9a-f]{32}/);
});

test("a bare `wrangler dev` shows the right command", async () => {
  const args = ["dev", "--port", String(await findFreePort())];
  const { status, stdout, stderr } = runToCompletion(getNpmBinPath("wrangler"), args, wranglerEnvironment);
  assert.equal(status, 1);
  assert.match(stdout + stderr, /Start them with: npm start/);
});

test("npm start rejects an invalid setting before it starts anything", async () => {
  const usedPort = new URL((await getSharedDeployment()).url).port;
  const cases: [NodeJS.ProcessEnv, RegExp][] = [
    [{ PORT: "http" }, /PORT is "http"/],
    [{ PORT: usedPort }, /is not free/],
    [{ PORT: "0", PUBLIC_ORIGIN: "https://drills.example.com/" }, /Give an origin with no path/],
  ];
  for (const [settings, message] of cases) {
    const { status, stderr } = runToCompletion(process.execPath, ["scripts/start.ts"], {
      ...process.env,
      ...settings,
    });
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test("npm start serves on PORT, and leaves nothing running after SIGTERM", async (t) => {
  const port = await findFreePort();
  const env = { ...process.env, PORT: String(port), STATE_DIR: createTempDirectory() };
  const npm = spawn("npm", ["start"], { cwd: projectRoot, env, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => npm.kill());

  let output = "";
  for await (const chunk of npm.stdout.iterator({ destroyOnReturn: false })) {
    output += chunk;
    if (output.includes("is ready")) break;
  }
  assert.ok(output.includes(`ready at http://localhost:${port}`), output);
  assert.match(await (await fetch(`http://localhost:${port}/`)).text(), /^<!doctype html>/i);

  npm.kill("SIGTERM");
  await once(npm, "exit");
  while (!(await findFreePort(port).catch(() => 0))) await sleep(50, undefined, { signal: t.signal });
});

test("a test deployment keeps its URL after a restart, and is unreachable after a stop", async () => {
  const deployment = await startDeployment({ entrypoint: "target" });
  await deployment.restart();
  assert.ok((await fetch(deployment.url)).status < 500);
  assert.equal(deployment.readLogs().match(/Ready on /g)?.length, 2);
  await deployment.stop();
  await assert.rejects(fetch(deployment.url));
});
