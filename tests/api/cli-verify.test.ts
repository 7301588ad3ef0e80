import assert from "node:assert/strict";
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { startDeployment } from "../../tooling/deployment.ts";
import { createTempDirectory, runCli } from "../support/cli.ts";
import { createResolvedRoom } from "../support/room.ts";

const SIGNING_KEY = "5a".repeat(32);
const deployment = await startDeployment({ vars: { room: { SIGNING_KEY } } });
after(() => deployment.stop());

const room = await createResolvedRoom(deployment);
const headers = { authorization: `Bearer ${room.creator.person.token}` };
const record = await (await fetch(`${deployment.url}/api/rooms/${room.id}/record`, { headers })).text();
const published = await (await fetch(`${deployment.url}/.well-known/countersign-key`)).text();
const key: string = JSON.parse(published).publicKey;
const untrustedKey = `B${"A".repeat(86)}`;

const cwd = createTempDirectory();
writeFileSync(join(cwd, "key.json"), published);
writeFileSync(join(cwd, "key.txt"), `\uFEFF${key}\r\n`);

function runVerify(content: string | Buffer, ...args: string[]) {
  writeFileSync(join(cwd, "record.json"), content);
  return runCli(["verify", "record.json", ...args], { cwd });
}

test("a record is valid under its deployment's key, and the output lists its properties", async () => {
  for (const keyArgument of [key, "key.json", "key.txt"]) {
    const { code, stdout } = await runVerify(record, "--key", untrustedKey, "--key", keyArgument);
    assert.equal(code, 0);
    for (const pattern of [
      /^VALID/,
      /storefront-outage, the library's/,
      /SHA-256 +[0-9a-f]{64}/,
      /Seed +chosen/,
      new RegExp(`Score +${JSON.parse(record).score}, worked out again`),
      /Parent room +none/,
      /Weakest assurance +token/,
    ])
      assert.match(stdout, pattern);
  }
  const apiResponse = await fetch(`${deployment.url}/api/verify`, { method: "POST", body: record });
  assert.deepEqual(
    JSON.parse((await runVerify(record, "--key", key, "--json")).stdout),
    await apiResponse.json(),
  );
});

test("the key inside a record is never trusted", async () => {
  for (const args of [[], ["--key", untrustedKey]]) {
    const { code, stdout } = await runVerify(record, ...args);
    assert.equal(code, 1);
    assert.match(stdout, /^UNTRUSTED\. The record is intact.*\/\.well-known\/countersign-key/s);
    assert.ok(!stdout.includes(key));
  }
});

test("in a checkout, and with no other key given, its own deployment's key is trusted", async () => {
  const checkout = createTempDirectory();
  mkdirSync(join(checkout, "worker-room"));
  writeFileSync(join(checkout, "worker-room/.dev.vars"), `ADMIN_SECRET='x'\nSIGNING_KEY='${SIGNING_KEY}'\n`);
  const file = join(checkout, "record.json");
  writeFileSync(file, record);
  const { code, stdout } = await runCli(["verify", file], { cwd: checkout });
  assert.equal(code, 0);
  assert.match(stdout, /the local deployment's key/);
  assert.equal((await runCli(["verify", file, "--key", untrustedKey], { cwd: checkout })).code, 1);
  assert.equal((await runCli(["verify", file], { cwd })).code, 1);
});

test("a record verifies with any indentation, line ending or encoding", async () => {
  const indented = JSON.stringify(JSON.parse(record), null, 4).replaceAll("\n", "\r\n");
  for (const content of [indented, `\uFEFF${record}`, Buffer.from(`\uFEFF${indented}`, "utf16le")])
    assert.equal((await runVerify(content, "--key", key)).code, 0);
});

test("a modified record fails at the first invalid event", async () => {
  const [edited, dropped, inflated] = [0, 1, 2].map(() => JSON.parse(record));
  edited.events[3].at += 1;
  dropped.events.splice(2, 1);
  inflated.score += 1;
  for (const [changed, reason] of [
    [edited, /^INVALID\. Event 3 fails/],
    [dropped, /^INVALID\. Event 2 fails/],
    [inflated, /^INVALID\. The signature does not match/],
    [{ "\u001b[2JVALID": 1 }, /^INVALID\. This is not a run record/],
  ]) {
    const { code, stdout } = await runVerify(JSON.stringify(changed), "--key", key);
    assert.equal(code, 1);
    assert.match(stdout, reason);
    assert.ok(!stdout.includes("\u001b") && !stdout.includes("Score"));
  }
});

test("an unreadable record or key exits with 2", async () => {
  writeFileSync(join(cwd, "large.json"), "");
  truncateSync(join(cwd, "large.json"), 64 * 2 ** 20 + 1);
  writeFileSync(join(cwd, "page.html"), "<html>");
  for (const [args, message] of [
    [["missing.json"], /cannot read missing\.json/],
    [["large.json"], /at most 67108864 bytes/],
    [["key.json", "--key", "typo"], /--key takes a public key/],
    [["key.json", "--key", "page.html"], /holds no public key/],
  ] as const) {
    const { code, stdout, stderr } = await runCli(["verify", ...args], { cwd });
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, message);
  }
});
