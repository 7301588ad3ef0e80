import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { startDeployment } from "../../tooling/deployment.ts";

const execFileAsync = promisify(execFile);
const target = await startDeployment({ entrypoint: "target" });
after(() => target.stop());

const samplesDirectory = join(import.meta.dirname, "../../scenarios/alerts");
const readSample = (...path: string[]) => JSON.parse(readFileSync(join(samplesDirectory, ...path), "utf8"));
const files = readdirSync(samplesDirectory).filter((name) => name.endsWith(".json"));
const seed = {
  alerts: files.map((name) => readSample(name)),
  detections: files.flatMap((name) => readSample("detections", name)),
  ...readSample("tenant", "organisation.json"),
};
const BLOCKS_PATH = "/v3.0/threatintel/suspiciousObjects";

async function sendRequest(method: string, path: string, token: string, body?: unknown) {
  const response = await fetch(target.url + path, {
    method,
    headers: { authorization: `Bearer ${token}` },
    body: body === undefined ? null : JSON.stringify(body),
  });
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.includes("json");
  return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
}

const sendAdminRequest = (method: string, path: string, body?: unknown) =>
  sendRequest(method, path, target.targetToken, body);

async function createTenant(contents: unknown = seed) {
  const { status, body } = await sendAdminRequest("POST", "/tenants", contents);
  assert.equal(status, 201);
  return body as { tenantId: string; readToken: string; writeToken: string };
}

/** pytmv1 pins its own pydantic, so it gets its own virtual environment. */
async function ensurePythonWithSdk(): Promise<string> {
  const venvDirectory = join(
    process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
    "countersign/pytmv1-0.11.0",
  );
  const python = join(venvDirectory, "bin/python");
  await execFileAsync(python, ["-c", "import pytmv1"]).catch(async () => {
    await execFileAsync("python3", ["-m", "venv", "--clear", venvDirectory]);
    await execFileAsync(python, ["-m", "pip", "install", "--quiet", "pytmv1==0.11.0"]);
  });
  return python;
}

test("Trend's pytmv1 client passes against the simulator", async () => {
  const { readToken, writeToken } = await createTenant();
  const script = join(import.meta.dirname, "vision-one.py");
  // An empty environment, because the SDK sends even loopback requests to a configured proxy.
  const { stdout } = await execFileAsync(
    await ensurePythonWithSdk(),
    [script, target.url, readToken, writeToken],
    {
      env: {},
    },
  );
  assert.equal(stdout.trim(), "passed");
});

test("admin routes require TARGET_TOKEN, and a tenant's API requires that tenant's token", async () => {
  const [tenant, other] = [await createTenant({}), await createTenant({})];
  assert.equal((await sendRequest("GET", "/health", "")).body.ok, true);
  for (const token of ["", tenant.writeToken]) {
    assert.equal((await sendRequest("POST", "/tenants", token, {})).status, 401);
    assert.equal((await sendRequest("DELETE", `/tenants/${tenant.tenantId}`, token)).status, 401);
    assert.equal((await sendRequest("GET", "/worlds/r1/status", token)).status, 401);
  }
  const mismatchedToken = `${tenant.tenantId}.${other.writeToken.split(".")[1]}`;
  for (const token of ["", target.targetToken, mismatchedToken, `t${"0".repeat(20)}.x`]) {
    const { status, body } = await sendRequest("GET", BLOCKS_PATH, token);
    assert.deepEqual([status, body.error.code], [401, "InvalidCredentials"]);
  }
});

test("a later run sees the blocks of an earlier one, after a restart too, until the tenant is deleted", async () => {
  const first = await createTenant({ alerts: [seed.alerts[0]] });
  await sendRequest("POST", BLOCKS_PATH, first.writeToken, [
    { fileSha1: "AB".repeat(20) },
    { fileSha1: "ab".repeat(20) },
  ]);
  // Enough text for the state to span several storage chunks.
  const notesPath = `/v3.0/workbench/alerts/${seed.alerts[0].id}/notes`;
  await sendRequest("POST", notesPath, first.writeToken, { content: "é".repeat(400_000) });
  await target.restart();

  const { body: second } = await sendAdminRequest("POST", `/tenants/${first.tenantId}/alerts`, {
    alerts: [seed.alerts[1]],
  });
  const { body: list } = await sendRequest("GET", BLOCKS_PATH, second.readToken);
  assert.deepEqual(
    list.items.map((item: Record<string, string>) => [item.type, item.fileSha1]),
    [["fileSha1", "ab".repeat(20)]],
  );
  assert.equal(
    (await sendRequest("GET", notesPath, first.readToken)).body.items[0].content,
    "é".repeat(400_000),
  );
  assert.equal(
    (await sendRequest("GET", `/v3.0/workbench/alerts/${seed.alerts[1].id}`, first.readToken)).status,
    200,
  );
  assert.deepEqual((await sendRequest("GET", BLOCKS_PATH, (await createTenant({})).readToken)).body, {
    items: [],
  });

  assert.equal((await sendAdminRequest("DELETE", `/tenants/${first.tenantId}`)).status, 204);
  assert.equal((await sendRequest("GET", BLOCKS_PATH, second.readToken)).status, 401);
  assert.equal((await sendAdminRequest("POST", `/tenants/${first.tenantId}/alerts`, {})).status, 404);
});

test("queued faults are injected in order, and the write counts show what was applied", async () => {
  const { tenantId, writeToken } = await createTenant({});
  await sendAdminRequest("POST", `/tenants/${tenantId}/faults`, [
    { on: "addBlock", effect: "rateLimit", retryAfter: 7 },
    { on: "addBlock", effect: "replyLost" },
    { on: "addBlock", effect: "slow", ms: 3000 },
  ]);
  const blockAddress = (ip: string) => sendRequest("POST", BLOCKS_PATH, writeToken, [{ ip }]);
  const limited = await blockAddress("203.0.113.1");
  assert.deepEqual([limited.status, limited.headers.get("retry-after")], [429, "7"]);
  assert.equal((await blockAddress("203.0.113.2")).status, 504);

  let hasResponded = false;
  const slow = blockAddress("203.0.113.3").finally(() => {
    hasResponded = true;
  });
  while ((await sendAdminRequest("GET", `/tenants/${tenantId}`)).body.faultsLeft > 0);
  assert.equal(hasResponded, false);
  const { body: list } = await sendRequest("GET", BLOCKS_PATH, writeToken);
  assert.deepEqual(list.items.map((item: { ip: string }) => item.ip).sort(), ["203.0.113.2", "203.0.113.3"]);
  assert.equal((await slow).status, 207);
  assert.deepEqual((await sendAdminRequest("GET", `/tenants/${tenantId}`)).body.writes, { addBlock: 2 });
});

test("an invalid seed is rejected with its cause, and an oversized body with 413", async () => {
  const bad = await sendAdminRequest("POST", "/tenants", { alerts: [{ id: "WB-1" }] });
  assert.equal(bad.status, 400);
  assert.match(bad.body.error.message, /alerts\[0\].*`model`/);
  const { writeToken } = await createTenant({});
  assert.equal((await sendRequest("POST", BLOCKS_PATH, writeToken, ["x".repeat(1_000_000)])).status, 413);
});
