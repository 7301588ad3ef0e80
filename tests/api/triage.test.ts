// Triage through the real Workers, with the rule-based analyst and the simulated tenant.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { assertApiError, expectOk, type Json, Room, sendRequest } from "../support/room.ts";
import { getSampleAlertId, summarizeActions, TriageRun, waitUntil } from "../support/triage.ts";

const site = await getSharedDeployment();
const readSampleAlert = (sampleNumber: number) =>
  JSON.parse(
    readFileSync(
      new URL(`../../scenarios/alerts/${getSampleAlertId(sampleNumber)}.json`, import.meta.url),
      "utf8",
    ),
  );
const autoBlocks = [
  "block domain auto confirmed",
  "block fileSha256 auto confirmed",
  "block ip auto confirmed",
];

describe("triage", { concurrency: 4 }, () => {
  test("the walk-through works with curl", async () => {
    const runCurl = async (path: string, ...options: string[]) =>
      (
        await promisify(execFile)("curl", [
          "-sSN",
          "--fail-with-body",
          "-m",
          "90",
          ...options,
          site.url + path,
        ])
      ).stdout;
    const { scenarios } = JSON.parse(await runCurl("/api/scenarios"));
    assert.deepEqual(scenarios.find(({ id }: Json) => id === getSampleAlertId(2)).modes, ["triage"]);

    const { runId, seat } = JSON.parse(
      await runCurl("/api/runs", "-d", JSON.stringify({ alertId: getSampleAlertId(2) })),
    );
    const authArgs = ["-H", `authorization: Bearer ${seat.personToken}`];
    const stream = await runCurl(`/api/runs/${runId}/stream`, ...authArgs);
    assert.match(stream, /^event: verdict\ndata: .*"true_positive"/m);
    const { approvalId } = JSON.parse(
      /^event: approval_required\ndata: (.*"isolate".*)$/m.exec(stream)?.[1] ?? "",
    );
    await runCurl(
      `/api/runs/${runId}/approve`,
      ...authArgs,
      "-d",
      JSON.stringify({ approvalId, decision: "approve" }),
    );
    await waitUntil(
      async () => JSON.parse(await runCurl(`/api/runs/${runId}`, ...authArgs)),
      ({ actions }) => summarizeActions(actions).includes("isolate host human confirmed"),
    );
  });

  for (const [sampleNumber, classification, actions] of [
    [1, "true_positive", autoBlocks],
    [2, "true_positive", ["block ip human awaiting_human", "isolate host human awaiting_human"]],
    [3, "benign_true_positive", []],
    [4, "true_positive", ["block senderMailAddress human awaiting_human", "block url human awaiting_human"]],
  ] as const) {
    test(`${getSampleAlertId(sampleNumber)} reaches its expected outcome`, async () => {
      const run = await TriageRun.runToCompletion(site, { alertId: getSampleAlertId(sampleNumber) });
      const state = await run.getState();
      assert.deepEqual([state.status, state.verdict?.classification], ["finished", classification]);
      assert.deepEqual(summarizeActions(state.actions), actions);
      assert.match(state.analyst, /rule-based, not a model/);
      assert.equal(state.expected?.classification, classification);
      assert.deepEqual((await run.getTenant()).writes, sampleNumber === 1 ? { addBlock: 3 } : {});
    });
  }

  test("a late or resuming client gets the whole trace, once", async () => {
    const run = await TriageRun.start(site, { alertId: getSampleAlertId(1) });
    const live = (await run.readTrace()).filter(({ id }) => id);
    const late = await run.readTrace();
    assert.deepEqual(late, live);
    assert.deepEqual(
      late.map(({ id }) => id),
      late.map((_, index) => index + 1),
    );
    assert.equal(late.at(-1)?.event, "done");
    assert.deepEqual(await run.readTrace(5), late.slice(5));
    assert.deepEqual(await run.readTrace(late.length), []);
  });

  test("every route needs a token of that run, and only its commander approves", async () => {
    const [run, other] = await Promise.all([
      TriageRun.runToCompletion(site, { alertId: getSampleAlertId(2) }),
      Room.create(site),
    ]);
    const decision = { approvalId: "a1", decision: "approve" };
    for (const token of ["", other.creator.person.token]) {
      for (const path of ["", "/stream", "/tenant"])
        assertApiError(await run.send("GET", path, undefined, token), "unauthorized", 401);
      assertApiError(await run.send("POST", "/approve", decision, token), "unauthorized", 401);
    }
    for (const { token } of [
      run.creator.agent,
      (await run.addSeat("tier-2")).person,
      await run.addSpectator(),
    ]) {
      assertApiError(await run.send("POST", "/approve", decision, token), "forbidden", 403);
      assertApiError(
        await sendRequest(site, "POST", "/api/runs", { body: { again: token } }),
        "forbidden",
        403,
      );
    }
    assertApiError(await run.creator.person.send("POST", "/fork", { seq: 1 }), "wrong_mode");
    assert.deepEqual((await run.getTenant()).writes, {});
  });

  test("a run that reuses a tenant sees its blocks and does not repeat them", async () => {
    const first = await TriageRun.runToCompletion(site, { alertId: getSampleAlertId(1) });
    const second = await TriageRun.runToCompletion(site, { again: first.token });
    const { actions, blockList } = await waitUntil(
      () => second.getState(),
      (state) => state.blockList,
    );
    assert.deepEqual([actions, blockList?.length], [[], 3]);
    const block = { type: "ip", value: "203[.]0[.]113[.]47", confidence: 1, reason: "Again" };
    assertApiError(await second.creator.agent.tryCallTool("propose_ioc_block", block), "already_listed");

    await first.creator.person.callTool("undo", { approvalId: "a1" });
    await waitUntil(
      () => first.getState(),
      (state) => state.blockList?.length === 2,
    );
    expectOk(await first.creator.person.send("DELETE", ""));
    assert.deepEqual((await second.getTenant()).writes, { addBlock: 3, deleteBlock: 1 });
  });

  test("a person amends, proposes, restores and closes, and the record verifies", async () => {
    const run = await TriageRun.runToCompletion(site, { alertId: getSampleAlertId(3) });
    const { person } = run.creator;
    const { verdict } = await run.getState();
    await person.callTool("submit_verdict", {
      ...verdict,
      classification: "false_positive",
      summary: "<b>Mine</b>",
    });
    const host = (await person.get("")).alert.hosts[0];
    const isolation = await person.callTool("propose_isolation", {
      host,
      confidence: 1,
      reason: "To be safe",
    });
    await run.approveAction(isolation.approvalId);
    await run.waitForSettledActions();
    assert.deepEqual((await run.getTenant()).isolated, [host]);
    await person.callTool("undo", { approvalId: isolation.approvalId });
    await run.approveAction((await person.callTool("write_back")).approvalId);
    assert.deepEqual(summarizeActions(await run.waitForSettledActions()), [
      "isolate host human confirmed",
      "restore host human confirmed",
      "write_back alert human confirmed",
    ]);
    const { writes, isolated } = await run.getTenant();
    assert.deepEqual([writes, isolated], [{ updateAlert: 1, addNote: 1, isolate: 1, restore: 1 }, []]);
    const { verdicts } = await run.getState();
    assert.deepEqual(
      verdicts.map((entry) => entry.verdict.classification),
      ["benign_true_positive", "false_positive"],
    );
    assert.match((await person.send("GET", "/report")).text, /False positive.*\\<b\\>Mine/);

    const record = (await person.send("GET", "/record")).text;
    const isRecordValid = async (body: string) =>
      (await sendRequest(site, "POST", "/api/verify", { body })).body.valid;
    assert.deepEqual(
      [await isRecordValid(record), await isRecordValid(record.replace("To be safe", "To be sure"))],
      [true, false],
    );
    assert.doesNotMatch(
      record + JSON.stringify(await run.readTrace()) + site.readLogs(),
      /\bt[0-9a-f]{20}\.[0-9a-f]{32}/,
    );
  });

  test("two concurrent calls with one idempotency key create one action", async () => {
    const run = await TriageRun.runToCompletion(site, { alertId: getSampleAlertId(3) });
    const block = { type: "ip", value: "45.33.1.2", confidence: 1, reason: "Why", idempotencyKey: "k" };
    const results = await Promise.all(
      [1, 2].map(() => run.creator.agent.callTool("propose_ioc_block", block)),
    );
    assert.deepEqual(results[0], results[1]);
    assert.equal((await run.getState()).actions.length, 1);
  });

  test("tenant faults cause no duplicate write, and every failure is reported", async () => {
    const first = await TriageRun.runToCompletion(site, { alertId: getSampleAlertId(3) });
    await first.injectFaults(
      { on: "addBlock", effect: "replyLost" },
      { on: "addBlock", effect: "failItem", status: 400 },
      { on: "addBlock", effect: "rateLimit", retryAfter: 1 },
      { on: "isolate", effect: "task", status: "pendingApproval", ms: 1_500, outcome: "rejected" },
      { on: "isolate", effect: "duplicateTask" },
    );
    const malware = await TriageRun.runToCompletion(site, {
      alertId: getSampleAlertId(1),
      continueIn: first.token,
    });
    assert.deepEqual(
      (await malware.waitForSettledActions()).map(({ status }) => status),
      ["confirmed", "failed", "confirmed"],
    );

    const theft = await TriageRun.runToCompletion(site, {
      alertId: getSampleAlertId(2),
      continueIn: first.token,
    });
    const isolation = { host: "WS-ENG-031", confidence: 1, reason: "Why" };
    for (const [status, detail] of [
      ["failed", /rejected/],
      ["confirmed", /which this action did not start/],
    ] as const) {
      const { approvalId } = await theft.creator.person.callTool("propose_isolation", isolation);
      await theft.approveAction(approvalId);
      const action = (await theft.waitForSettledActions()).find(
        (candidate) => candidate.approvalId === approvalId,
      );
      assert.equal(action?.status, status);
      assert.match(action?.detail ?? "", detail);
    }
    const { writes, faultsLeft } = await first.getTenant();
    assert.deepEqual([writes, faultsLeft], [{ addBlock: 3, isolate: 2 }, 0]);
  });

  test("a pasted alert, a list response and a UTF-16 file are triaged", async () => {
    const pasted = await (await TriageRun.runToCompletion(site, { alert: readSampleAlert(1) })).getState();
    assert.deepEqual([pasted.verdict?.classification, pasted.expected], ["true_positive", null]);

    const list = { items: [readSampleAlert(2), readSampleAlert(3)], count: 2 };
    assertApiError(
      await sendRequest(site, "POST", "/api/runs", { body: { alert: list } }),
      "invalid_input",
      400,
    );
    const body = Buffer.from(`\ufeff${JSON.stringify(list, null, 2).replaceAll("\n", "\r\n")}`, "utf16le");
    const uploadFile = async (path: string): Promise<Json> =>
      (await fetch(site.url + path, { method: "POST", body })).json();
    assert.deepEqual(
      (await uploadFile("/api/alerts/read")).alerts.map(({ id }: Json) => id),
      [getSampleAlertId(2), getSampleAlertId(3)],
    );
    const run = new TriageRun(site, await uploadFile(`/api/runs/file?alertId=${getSampleAlertId(3)}`));
    await run.readTrace();
    const { alertId, status } = await run.getState();
    assert.deepEqual([alertId, status], [getSampleAlertId(3), "finished"]);
  });

  // Tested through the built Worker, because release and debug builds have parsed this differently.
  test("an alert whose integers were saved as text is read", async () => {
    const alert = readSampleAlert(1);
    const indicators = alert.indicators.map((indicator: Json) => ({
      ...indicator,
      id: String(indicator.id),
    }));
    const run = await TriageRun.runToCompletion(site, {
      alert: { ...alert, score: String(alert.score), indicators },
    });
    assert.equal((await run.getState()).verdict?.classification, "true_positive");
  });

  test("a run that cannot start returns the cause", async () => {
    const startRun = (body: object) => sendRequest(site, "POST", "/api/runs", { body });
    assertApiError(await startRun({ alertId: "WB-0" }), "not_found", 404);
    for (const body of [{}, { alert: {} }, { alertId: getSampleAlertId(1), note: "x".repeat(1_001) }])
      assertApiError(await startRun(body), "invalid_input", 400);
    const error = assertApiError(
      await (await Room.create(site)).creator.person.send("POST", "/model"),
      "not_configured",
    );
    assert.match(error.recovery, /ANTHROPIC_API_KEY/);
  });
});
