// A short run of `npm run faults`, and a check that its audit detects each kind of violation.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type AuditInput, auditRoom, findEvents } from "../faults/audit.ts";
import { runFaultInjection } from "../faults/fault-run.ts";
import { KILL_POINTS } from "../faults/runtime-killer.ts";

const { counter, problems, rooms } = await runFaultInjection({ killCount: 4, seed: 1, roomsPerMode: 1 });

test("rooms with unreliable clients lose and repeat nothing when the runtime is killed", () => {
  assert.deepEqual(problems, []);
  for (const mode of ["team", "coached", "triage"]) assert.ok(counter.getCount(`rooms: ${mode}`) > 0, mode);
  assert.ok(Object.keys(KILL_POINTS).some((point) => counter.getCount(`kills landed: ${point}`) > 0));
});

test("the audit detects tampered input", () => {
  const drill = rooms.find(({ log }) => findEvents(log, "action_confirmed").length > 0);
  const run = rooms.find(({ finalRunState }) => finalRunState);
  assert.ok(drill && run?.finalRunState);
  const note = drill.log.find(({ command }) => command.call?.add_note);
  const sendEntry = drill.log.find((entry) => findEvents([entry], "action_sent").length > 0);
  const write = { roomId: run.room.id, approval: "a99" };
  const cases: [AuditInput, Partial<AuditInput>, RegExp][] = [
    [drill, { log: drill.log.filter((entry) => entry !== note) }, /lost .* add_note/],
    [drill, { log: [...drill.log, note] }, /logged 2 times/],
    [drill, { log: [...drill.log, sendEntry] }, /ran twice/],
    [drill, { sent: drill.sent.filter(({ name }) => name !== "decide") }, /ran without approval/],
    [drill, { writes: [] }, /the World lacks it/],
    [drill, { writes: [...drill.writes, { ...write, actionIds: ["other"] }] }, /the World was sent other/],
    [
      drill,
      { views: drill.views.map(([clientView, serverView]) => [{ ...clientView, notes: {} }, serverView]) },
      /client's notes/,
    ],
    [drill, { verification: { valid: false } }, /does not verify/],
    [run, { writes: [write, write] }, /sent a99 2 times/],
    [run, { tenantWriteCounts: { isolate: 2 } }, /2 isolate/],
    [run, { finalRunState: { ...run.finalRunState, status: "failed", reason: null } }, /shows nothing/],
  ];
  for (const [input, tampering, finding] of cases) {
    assert.match([...auditRoom({ ...input, ...tampering })].join("\n"), finding);
  }
});
