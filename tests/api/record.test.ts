import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import type { Verified } from "../../pages/src/generated/engine.ts";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { createResolvedRoom, expectOk, type Json, sendRequest } from "../support/room.ts";

const site = await getSharedDeployment();
const { person } = (await createResolvedRoom(site)).creator;
const { text, body: record } = await person.send("GET", "/record");
const events: Json[] = record.events;
const verifyRecord = async (body: unknown, query = "") =>
  expectOk(await sendRequest<Verified>(site, "POST", `/api/verify${query}`, { body }));

async function assertFailsAt(index: number, altered: Json[]) {
  const { valid, intact, failedEvent, reason } = await verifyRecord({ ...record, events: altered });
  assert.deepEqual([valid, intact, failedEvent], [false, false, index]);
  assert.match(reason ?? "", RegExp(`^Event ${index} `));
}

/** RFC 8785, for the value types that occur in a log. */
const toCanonicalJson = (value: unknown) =>
  JSON.stringify(value, (_, part) =>
    part?.constructor === Object
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

function recomputeHashChain(log: Json[]): Json[] {
  let prev = "";
  return log.map(({ hash: _, ...entry }) => {
    const linked = { ...entry, prev };
    prev = sha256(toCanonicalJson(linked));
    return { ...linked, hash: prev };
  });
}

describe("a run's record", { concurrency: true }, () => {
  test("verifies, and reports its scenario, seed and assurance", async () => {
    const { scenario } = events[0].command.open.subject.drill;
    assert.deepEqual(await verifyRecord(text), {
      valid: true,
      intact: true,
      rescored: true,
      events: events.length,
      scenario: "storefront-outage",
      scenarioHash: sha256(scenario),
      library: true,
      seedChosen: true,
      score: (await person.get("/debrief")).score,
      parent: null,
      weakestAssurance: "token",
    });
  });

  test("is a hash chain over canonical JSON that anyone can recompute", () => {
    assert.deepEqual(recomputeHashChain(events), events);
    assert.equal(record.head, events.at(-1).hash);
  });

  test("yields the same debrief as the room", async () => {
    const { debrief, patches } = await verifyRecord(text, "?debrief=1");
    assert.deepEqual(debrief, await person.get("/debrief"));
    assert.equal(patches?.length, events.length);
  });

  test("fails at any event that is changed", async () => {
    for (const [index, event] of events.entries()) {
      await assertFailsAt(index, events.with(index, { ...event, at: event.at + 1 }));
      await assertFailsAt(
        index,
        events.with(index, { ...event, events: [...event.events, event.events[0] ?? {}] }),
      );
    }
  });

  test("fails at any event that is dropped", async () => {
    for (const index of events.keys()) await assertFailsAt(index, events.toSpliced(index, 1));
  });

  test("fails at any event that is moved or repeated", async () => {
    for (let index = 1; index < events.length; index++)
      await assertFailsAt(index - 1, events.toSpliced(index - 1, 2, events[index], events[index - 1]));
    await assertFailsAt(events.length, [...events, events.at(-1)]);
  });

  test("fails when an agent is made the approver, even with the hash chain recomputed", async () => {
    const index = events.findIndex(({ command }) => command.call?.decide);
    const event = events[index];
    await assertFailsAt(
      index,
      recomputeHashChain(events.with(index, { ...event, actor: { ...event.actor, origin: "agent" } })),
    );
  });

  test("fails with another score, seed, scenario or room", async () => {
    for (const change of [
      { score: record.score + 1 },
      { seed: 3 },
      { scenario: "other" },
      { roomId: "other" },
    ]) {
      const { valid, intact, reason } = await verifyRecord({ ...record, ...change });
      assert.deepEqual([valid, intact], [false, false]);
      assert.match(reason ?? "", /signature/);
    }
  });

  test("still verifies re-indented, with sorted keys, with CRLF and with a byte order mark", async () => {
    const indented = JSON.stringify(record, null, "\t");
    for (const content of [
      indented,
      toCanonicalJson(record),
      text.replaceAll("\n", "\r\n"),
      `\ufeff${indented.replaceAll("\n", "\r\n")}`,
    ])
      assert.equal((await verifyRecord(content)).valid, true);
  });

  test("a body that is not a record is invalid, with a reason", async () => {
    for (const body of ["", "[]", text.slice(0, -20), { ...record, events: [] }, { ...record, format: 99 }]) {
      const { valid, reason } = await verifyRecord(body);
      assert.ok(valid === false && reason, JSON.stringify(reason));
    }
  });

  test("a format 1 record from another deployment is intact, but its key is not trusted", async () => {
    const foreign = JSON.parse(
      readFileSync(new URL("../fixtures/format-1/records/team-stepped-ended.json", import.meta.url), "utf8"),
    );
    const { valid, intact, score, reason } = await verifyRecord(foreign);
    assert.deepEqual([valid, intact, score], [false, true, foreign.score], reason ?? "");
    assert.match(reason ?? "", /not a trusted/);
    const relabelled = {
      ...foreign,
      signature: { ...foreign.signature, publicKey: record.signature.publicKey },
    };
    assert.equal((await verifyRecord(relabelled)).intact, false);
  });
});
