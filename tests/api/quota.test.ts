import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { startDeployment } from "../../tooling/deployment.ts";
import {
  assertApiError,
  getErrorCodeOrStatus,
  type RequestOptions,
  Room,
  sampleHypothesis,
  sendRequest,
} from "../support/room.ts";

const [publicOrigin, accessCode] = ["https://drills.example", "open-sesame"];
const site = await startDeployment({
  vars: { room: { PUBLIC_ORIGIN: publicOrigin, ACCESS_CODE: accessCode } },
});
after(() => site.stop());

const postRoom = (options: RequestOptions) =>
  sendRequest(site, "POST", "/api/rooms", { body: { scenario: "storefront-outage" }, ...options });
/** Cloudflare sets this header in production, whatever the caller sends. */
const fromClient = (addressSuffix: number, code = accessCode) => ({
  headers: { "cf-connecting-ip": `192.0.2.${addressSuffix}`, "x-access-code": code },
});
const countOccurrences = (outcomes: unknown[], expected: unknown) =>
  outcomes.filter((outcome) => outcome === expected).length;

test("a room needs the access code or the admin secret, and an invite is enough to join it", async () => {
  for (const options of [{}, fromClient(1, "wrong"), { token: accessCode }])
    assertApiError(await postRoom(options), "access_code_required", 403);
  assert.equal((await postRoom({ token: site.adminSecret })).status, 201);
  const room = new Room(site, (await postRoom(fromClient(1))).body);
  assert.ok(room.url.startsWith(`${publicOrigin}/r/`));
  await room.addSeat("Guest");
});

test("only pages at the public origin may call", async () => {
  const requestFromOrigin = (origin: string) =>
    sendRequest(site, "GET", "/api/scenarios", { headers: { origin } });
  assert.equal((await requestFromOrigin(publicOrigin)).status, 200);
  for (const origin of [
    "http://drills.example",
    "https://drills.example.other.example",
    "http://localhost:1",
  ])
    assertApiError(await requestFromOrigin(origin), "origin_forbidden", 403);
});

test("a flood of room creations is rate limited, but not for other clients, the admin or an existing room", async () => {
  const room = new Room(site, (await postRoom(fromClient(2))).body);
  const outcomes = (await Promise.all(Array.from({ length: 35 }, () => postRoom(fromClient(2))))).map(
    getErrorCodeOrStatus,
  );
  assert.deepEqual([countOccurrences(outcomes, 201), countOccurrences(outcomes, "rate_limited")], [29, 6]);
  assert.match(assertApiError(await postRoom(fromClient(2)), "rate_limited", 429).recovery, /\d+ min/);
  assert.equal((await postRoom(fromClient(3))).status, 201);
  assert.equal((await postRoom({ ...fromClient(2), token: site.adminSecret })).status, 201);

  const { person } = room.creator;
  await person.callTool("end_room");
  const again = await sendRequest(site, "POST", `/api/rooms/${room.id}/again`, {
    ...fromClient(2),
    token: person.token,
  });
  assertApiError(again, "rate_limited", 429);
});

test("wrong access codes count against the client's quota", async () => {
  await Promise.all(Array.from({ length: 30 }, () => postRoom(fromClient(4, "wrong"))));
  assertApiError(await postRoom(fromClient(4)), "rate_limited", 429);
});

test("a token that calls too fast is rate limited alone, and never in the admin's room", async () => {
  async function sendBurst({ creator }: Room) {
    const socket = await creator.person.openSocket();
    const results = await Promise.all(
      Array.from({ length: 400 }, () => socket.tryCallTool("get_service_status")),
    );
    socket.close();
    await creator.agent.callTool("propose_hypothesis", sampleHypothesis);
    return new Set(results.map(({ error }) => error?.code ?? "ok"));
  }
  assert.deepEqual(
    await sendBurst(new Room(site, (await postRoom(fromClient(5))).body)),
    new Set(["ok", "rate_limited"]),
  );
  assert.deepEqual(await sendBurst(await Room.create(site)), new Set(["ok"]));
});

test("a socket that keeps sending invalid frames is closed, and its seat can reconnect", async () => {
  const { person } = new Room(site, (await postRoom(fromClient(6))).body).creator;
  const socket = await person.openSocket();
  for (let sent = 0; sent < 3_000; sent++) socket.send("not a frame");
  assert.equal(await socket.waitUntil(() => socket.closeCode), 4029);
  assert.ok(socket.getFrames("error").length >= 999);
  (await person.openSocket()).close();
});

test("unauthenticated requests are rate limited too, for each room and for the other routes", async () => {
  // Lowers the limit in this deployment's own config, so that reaching it does not depend on speed.
  const config = join(dirname(site.logFile), "worker-room/wrangler.toml");
  writeFileSync(
    config,
    readFileSync(config, "utf8").replace("limit = 1000, period = 10", "limit = 5, period = 60"),
  );
  await site.restart();
  const [flooded, other] = await Promise.all([Room.create(site), Room.create(site)]);
  const getOutcome = async (path: string, options: RequestOptions) =>
    getErrorCodeOrStatus(await sendRequest(site, "GET", path, options));
  for (const [path, expected] of [
    ["/api/scenarios", 200],
    [`/api/rooms/${flooded.id}`, "unauthorized"],
  ] as const) {
    // More requests than two windows allow, since a window may end during the burst.
    const outcomes = await Promise.all(Array.from({ length: 11 }, () => getOutcome(path, fromClient(7))));
    assert.deepEqual(new Set(outcomes), new Set([expected, "rate_limited"]));
    assert.equal(await getOutcome(path, fromClient(8)), expected);
    assert.equal(await getOutcome(path, { ...fromClient(7), token: site.adminSecret }), expected);
  }
  assert.equal(
    await getOutcome(`/api/rooms/${other.id}`, { ...fromClient(7), token: other.creator.agent.token }),
    200,
  );
});
