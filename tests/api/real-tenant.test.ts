// Tests the real-tenant path, with a second simulator as the tenant and a mock model server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Desk, Inbox, LedgerEntry, Waiting } from "../../pages/src/generated/operators.ts";
import { assertOperatorAccessDenied, assertRoomAccessDenied } from "../support/access-denied.ts";
import { startModelServer } from "../support/model-server.ts";
import {
  createEnrolmentLink,
  getDetectedFileHash,
  Operator,
  startRealTenant,
} from "../support/real-tenant.ts";
import {
  assertApiError,
  expectOk,
  getErrorCodeOrStatus,
  type Json,
  Room,
  sendRequest,
} from "../support/room.ts";
import { getSampleAlertId, summarizeActions, TriageRun, waitUntil } from "../support/triage.ts";

/** Blocks the file of an alert named `WB-FILE-…`, and submits a verdict for every alert. */
const model = await startModelServer(async ({ turn, calls }) => {
  if (turn === 0) return { calls: [{ name: "get_alert", input: {} }] };
  const alertId = /WB-FILE-\w+/.exec(calls[0]?.result ?? "")?.[0];
  await modelBarrier;
  const block = alertId && {
    type: "fileSha256",
    value: getDetectedFileHash(alertId),
    confidence: 0.95,
    reason: "Detected",
  };
  const verdict = { classification: "true_positive", severity: "high", techniques: [], confidence: 0.9 };
  return {
    calls: [
      ...(block ? [{ name: "propose_ioc_block", input: block }] : []),
      { name: "submit_verdict", input: { ...verdict, summary: "An attack", cites: ["o1"] } },
    ],
  };
});
let modelBarrier: Promise<unknown> = Promise.resolve();
const { site, tenant, stop } = await startRealTenant(model.getAgentVars());
after(() => Promise.all([stop(), model.stop()]));

const [dayOperator, nightOperator] = [
  await Operator.createEnrolled(site, "Day"),
  await Operator.createEnrolled(site, "=Night"),
];
const getLedger = () => dayOperator.get<LedgerEntry[]>("/ledger.json");
/** The verdict's write-back is the first action of a run that blocks nothing. */
const WRITE_BACK_ID = "a1";

async function raiseAndTriage(alertId: string, sampleNumber = 2): Promise<TriageRun> {
  await tenant.raiseAlert(alertId, sampleNumber);
  return dayOperator.triageAlert(alertId);
}

/** Counts the writes that reach the tenant during `action`, which must consume every injected fault. */
async function countTenantWrites(action: () => Promise<unknown>): Promise<Record<string, number>> {
  const before = (await tenant.getState()).writes;
  await action();
  const { writes, faultsLeft } = await tenant.getState();
  assert.equal(faultsLeft, 0);
  const added = Object.keys(writes).map((name) => [name, writes[name] - (before[name] ?? 0)]);
  return Object.fromEntries(added.filter(([, count]) => count));
}

/** Proposes and approves an action, and returns it once it has settled. */
async function proposeAndApprove(run: TriageRun, name: string, args: object) {
  const { approvalId } = await run.creator.person.callTool(name, args);
  expectOk(await dayOperator.approveAction(run, approvalId));
  return (await run.waitForSettledActions()).find((action) => action.approvalId === approvalId);
}

test("only the admin secret creates an enrolment link, and a link or a sign-in works once", async () => {
  for (const token of ["", dayOperator.token])
    assertApiError(
      await sendRequest(site, "POST", "/api/operator/links", { token, body: { name: "X" } }),
      "unauthorized",
    );
  const [code, first, second] = [
    (await createEnrolmentLink(site, "Once")).split("=")[1],
    new Operator(site),
    new Operator(site),
  ];
  const { challenge, ticket } = await first.requestChallenge({ enrol: code });
  const sendEnrolment = ({ authenticator }: Operator) =>
    first.send("POST", "/enrol", { code, ticket, enrolment: authenticator.createCredential(challenge) });
  assert.deepEqual(
    [getErrorCodeOrStatus(await sendEnrolment(first)), getErrorCodeOrStatus(await sendEnrolment(second))],
    [201, "forbidden"],
  );

  const signIn = await first.signChallenge({ signIn: {} });
  first.token = expectOk(await first.send("POST", "/session", signIn)).token;
  assertApiError(await first.send("POST", "/session", signIn), "bad_assertion");
  assertApiError(
    await second.send("POST", "/session", await second.signChallenge({ signIn: {} })),
    "bad_assertion",
  );
  assert.equal((await first.get<Desk>("")).operators.at(-1)?.name, "Once");
});

test("it starts read-only, checks its connection, and shows what it would have done", async () => {
  const run = await raiseAndTriage("WB-FILE-READ", 1);
  const { actions, readOnly } = await run.getState();
  assert.deepEqual(
    [readOnly, ...actions.map(({ kind, status, would }) => `${kind} ${status} ${would}`)],
    [true, "block refused human", "write_back refused human"],
  );
  assert.deepEqual([(await tenant.getState()).writes, await getLedger()], [{}, []]);

  await tenant.injectFaults({ on: "listExceptions", effect: "unavailable" });
  const { probes } = await dayOperator.get("/connection");
  const failed = probes.filter(({ problem }: Json) => problem).map(({ what }: Json) => what);
  assert.deepEqual([probes.length, failed], [6, ["The exception list"]]);
});

test("a change needs the session's own passkey over exactly that change, once", async () => {
  const change = await dayOperator.buildSettingsChange({ readOnly: false, own: ["harborline.com"] });
  const { challenge, ticket } = await dayOperator.requestChallenge({ change });
  const validBody = { change, ticket, assertion: dayOperator.authenticator.signChallenge(challenge) };
  for (const [sender, body] of [
    [dayOperator, { ...validBody, change: await dayOperator.buildSettingsChange({ readOnly: false }) }],
    [dayOperator, { ...validBody, assertion: nightOperator.authenticator.signChallenge(challenge) }],
    [dayOperator, { ...validBody, assertion: dayOperator.authenticator.signChallenge(challenge, 0x01) }],
    [dayOperator, { change, ...(await dayOperator.signChallenge({ signIn: {} })) }],
    [nightOperator, validBody],
  ] as const)
    assertApiError(await sender.send("POST", "/changes", body), "bad_assertion");
  assertApiError(await dayOperator.send("POST", "/changes", { change }), "invalid_input");
  for (const settings of [
    { bar: 0.9 },
    { own: ["not a domain"] },
    { own: ["a.com"], bar: 0.1 },
    { dayBudget: 1_001 },
  ])
    assertApiError(
      await dayOperator.send("POST", "/challenges", {
        change: await dayOperator.buildSettingsChange(settings),
      }),
      "invalid_input",
    );
  assert.equal((await dayOperator.get<Desk>("")).settings.readOnly, true);

  expectOk(await dayOperator.send("POST", "/changes", validBody));
  assertApiError(await dayOperator.send("POST", "/changes", validBody), "stale_state");
  const { settings, changedBy } = await dayOperator.get<Desk>("");
  assert.deepEqual([settings.readOnly, changedBy], [false, "Day"]);
});

test("the inbox paginates and filters open alerts", async () => {
  const ids = Array.from({ length: 12 }, (_, index) => `WB-OLD-${index}`);
  for (const [index, id] of ids.entries())
    await tenant.raiseAlert(id, 3, { hoursAgo: 300 + index, severity: index < 2 ? "critical" : "low" });
  await tenant.raiseAlert("WB-CLOSED", 3, { hoursAgo: 300, status: "Closed" });
  const [since, until] = [400, 200].map((hours) => new Date(Date.now() - hours * 3_600_000).toISOString());
  const listAlerts = (query: object) =>
    dayOperator.get<Inbox>(
      `/alerts?${new URLSearchParams({ since: `${since}`, until: `${until}`, ...query })}`,
    );
  const getAlertIds = (...pages: Inbox[]) => pages.flatMap(({ alerts }) => alerts.map(({ id }) => id));

  const first = await listAlerts({});
  const second = await listAlerts({ cursor: first.cursor });
  assert.deepEqual([getAlertIds(first, second), first.total, second.cursor], [ids, 12, null]);
  assert.deepEqual(getAlertIds(await listAlerts({ severity: "critical,high" })), ids.slice(0, 2));
  assert.deepEqual(getAlertIds(await dayOperator.get("/alerts")), ["WB-FILE-READ"]);
  for (const query of ["since=yesterday", "severity=dire", `cursor=${tenant.url}/v3.0/response/tasks`])
    assertApiError(await dayOperator.send("GET", `/alerts?${query}`), "invalid_input");
  await tenant.injectFaults({ on: "listAlerts", effect: "rateLimit", retryAfter: 1 });
  assertApiError(await dayOperator.send("GET", "/alerts"), "rate_limited");
});

test("concurrent requests triage an alert once, and a rerun must be explicit", async () => {
  const results = await Promise.all(
    [dayOperator, nightOperator, dayOperator].map((operator) =>
      operator.startRuns("WB-OLD-0", "WB-OLD-0", "WB-NONE"),
    ),
  );
  const outcomes = results.flat().filter(({ alertId }) => alertId === "WB-OLD-0");
  assert.equal(outcomes.filter(({ started }) => started).length, 1);
  assert.equal(new Set(outcomes.map(({ runId }) => runId)).size, 1);
  assert.equal((await dayOperator.startRuns("WB-NONE"))[0]?.error?.code, "not_found");

  const alerts = [{ alertId: "WB-OLD-0", after: outcomes[0]?.runId }];
  const reruns = await Promise.all(
    [dayOperator, nightOperator].map((operator) => operator.send("POST", "/runs", { alerts })),
  );
  assert.deepEqual(reruns.map(({ body }) => body[0].started).sort(), [false, true]);
});

test("concurrent runs share the daily budget, which applies only once a confidence threshold is set", async () => {
  assert.ok(
    summarizeActions((await (await raiseAndTriage("WB-FILE-NOBAR", 1)).getState()).actions).includes(
      "block fileSha256 human awaiting_human",
    ),
  );
  await dayOperator.updateSettings({ bar: 0.9, dayBudget: 2 });
  const ids = [..."ABCD"].map((letter) => `WB-FILE-${letter}`);
  for (const id of ids) await tenant.raiseAlert(id, 1);
  const { promise, resolve } = Promise.withResolvers<void>();
  const initialRequestCount = model.requests.length;
  modelBarrier = promise;
  const writes = await countTenantWrites(async () => {
    const runs = await Promise.all(
      (await dayOperator.startRuns(...ids)).map(({ runId }) => dayOperator.joinRun(runId ?? "")),
    );
    await waitUntil(
      () => model.requests.length,
      (count) => count === initialRequestCount + 2 * ids.length,
    );
    // Each reads the tenant's list before any has written to it.
    await tenant.injectFaults({ on: "listBlocks", effect: "slow", ms: 700, times: 2 * ids.length });
    resolve();
    await Promise.all(runs.map((run) => run.readTrace()));
    const blocks = (await Promise.all(runs.map((run) => run.waitForSettledActions())))
      .flat()
      .filter(({ kind }) => kind === "block");
    assert.deepEqual(blocks.map(({ status }) => status).sort(), [
      "awaiting_human",
      "awaiting_human",
      "confirmed",
      "confirmed",
    ]);
  });
  assert.deepEqual([writes, (await dayOperator.get<Desk>("")).unattendedToday], [{ addBlock: 2 }, 2]);
});

test("under faults, no action runs twice or is falsely reported as confirmed", async (t) => {
  const run = await raiseAndTriage("WB-FAULTS");
  const host = (await run.creator.person.getView()).alert?.hosts[0];
  const actionMetadata = { confidence: 1, reason: "By hand" };
  let addressSuffix = 0;
  const blockAddress = () =>
    proposeAndApprove(run, "propose_ioc_block", {
      type: "ip",
      value: `45.33.1.${++addressSuffix}`,
      ...actionMetadata,
    });
  const isolateHost = () => proposeAndApprove(run, "propose_isolation", { host, ...actionMetadata });
  const restoreHost = async () => {
    const { approvalId } =
      (await run.getState()).actions.find(({ kind, undoable }) => kind === "isolate" && undoable) ?? {};
    return proposeAndApprove(run, "undo", { approvalId });
  };
  const createTaskFault = (status: string, outcome: string) => ({ effect: "task", status, ms: 800, outcome });
  for (const [runAction, on, fault, status, expectedWriteCount] of [
    [blockAddress, "addBlock", { effect: "rateLimit", retryAfter: 1 }, "confirmed", 1],
    [blockAddress, "addBlock", { effect: "failItem", status: 400 }, "failed", 1],
    [blockAddress, "addBlock", { effect: "replyLost" }, "confirmed", 1],
    [blockAddress, "addBlock", { effect: "unavailable" }, "unknown", 0],
    [isolateHost, "isolate", createTaskFault("pendingApproval", "rejected"), "failed", 1],
    [isolateHost, "isolate", createTaskFault("queued", "succeeded"), "confirmed", 1],
    [restoreHost, "restore", { effect: "replyLost" }, "confirmed", 1],
    [isolateHost, "isolate", { effect: "duplicateTask" }, "confirmed", 1],
  ] as const) {
    await t.test(`${on} with ${JSON.stringify(fault)} is ${status}`, async () => {
      await tenant.injectFaults({ on, ...fault });
      const writes = await countTenantWrites(async () => assert.equal((await runAction())?.status, status));
      assert.deepEqual(writes, expectedWriteCount ? { [on]: expectedWriteCount } : {});
      const isolated = (await tenant.getState()).isolated.length;
      assert.equal(isolated, on === "isolate" && status === "confirmed" ? 1 : 0);
    });
  }
  assert.equal(
    (await run.getState()).actions.at(-1)?.undoable,
    false,
    "the last isolation is someone else's",
  );
  const { items } = await tenant.callApi("GET", "/threatintel/suspiciousObjects");
  assert.deepEqual(items.flatMap(({ ip }: Json) => ip ?? []).sort(), ["45.33.1.1", "45.33.1.3"]);
});

test("a write whose response is lost in a crash is read back, and reaches the ledger", async () => {
  const run = await raiseAndTriage("WB-CRASH");
  const block = { type: "ip", value: "45.33.2.1", confidence: 1, reason: "By hand" };
  const { approvalId } = await run.creator.person.callTool("propose_ioc_block", block);
  const getLedgerStatus = async () => (await getLedger()).find(({ value }) => value === block.value)?.status;
  await tenant.injectFaults({ on: "addBlock", effect: "slow", ms: 60_000 });
  const writes = await countTenantWrites(async () => {
    expectOk(await dayOperator.approveAction(run, approvalId));
    await waitUntil(tenant.getState, ({ faultsLeft }) => faultsLeft === 0);
    await waitUntil(getLedgerStatus, (status) => status === "sent");
    await site.restart();
    await waitUntil(getLedgerStatus, (status) => status === "confirmed");
  });
  assert.deepEqual(writes, { addBlock: 1 });
});

test("a second operator takes over from the queue, and the verdict is written back once", async () => {
  const dayRun = await raiseAndTriage("WB-SHIFT");
  const findRequest = (queue: Waiting[]) => queue.find(({ runId }) => runId === dayRun.id);
  const request = findRequest(await waitUntil(() => nightOperator.get<Waiting[]>("/approvals"), findRequest));
  assert.match(request?.note ?? "", /An attack/);
  assertApiError(await dayRun.creator.person.decideApproval(WRITE_BACK_ID), "passkey_required");
  assertApiError(
    await nightOperator.approveAction(await nightOperator.joinRun(dayRun.id), WRITE_BACK_ID),
    "forbidden",
  );
  const run = await nightOperator.joinRun(dayRun.id, true);
  assertApiError(await dayOperator.approveAction(dayRun, WRITE_BACK_ID), "forbidden");
  assertApiError(await dayOperator.approveAction(run, WRITE_BACK_ID), "bad_assertion");

  await tenant.injectFaults(
    { on: "updateAlert", effect: "replyLost" },
    { on: "addNote", effect: "rateLimit", retryAfter: 1 },
  );
  const writes = await countTenantWrites(async () => {
    const decision = {
      approvalId: WRITE_BACK_ID,
      decision: "approve",
      assertion: nightOperator.authenticator.signChallenge(request?.challenge ?? ""),
    };
    const responses = await Promise.all([1, 2].map(() => run.send("POST", "/approve", decision)));
    assert.deepEqual(responses.map(getErrorCodeOrStatus).sort(), [200, "approval_closed"]);
    assert.equal((await run.waitForSettledActions())[0]?.status, "confirmed");
  });
  assert.deepEqual(writes, { updateAlert: 1, addNote: 1 });
  assert.equal(
    (await tenant.callApi("GET", "/workbench/alerts/WB-SHIFT")).investigationResult,
    "True Positive",
  );
  const notes = (await tenant.callApi("GET", "/workbench/alerts/WB-SHIFT/notes")).items;
  assert.deepEqual(
    notes.map(({ content }: Json) => content),
    [request?.note],
  );
  await waitUntil(
    () => nightOperator.get<Waiting[]>("/approvals"),
    (queue) => !findRequest(queue),
  );
});

test("an alert that was modified concurrently is not overwritten", async () => {
  const run = await raiseAndTriage("WB-CHANGED");
  await tenant.callApi("PATCH", "/workbench/alerts/WB-CHANGED", { investigationResult: "Noteworthy" });
  expectOk(await dayOperator.approveAction(run, WRITE_BACK_ID));
  assert.match((await run.waitForSettledActions())[0]?.detail ?? "", /Someone changed the alert/);
  assert.equal(
    (await tenant.callApi("GET", "/workbench/alerts/WB-CHANGED")).investigationResult,
    "Noteworthy",
  );
  assert.deepEqual((await tenant.callApi("GET", "/workbench/alerts/WB-CHANGED/notes")).items, []);
});

test("read-only mode reaches open rooms, and cancels an unsent write", async () => {
  const [run, idle] = [await raiseAndTriage("WB-HALT"), await raiseAndTriage("WB-IDLE")];
  const socket = await idle.creator.person.openSocket();
  await tenant.injectFaults({ on: "updateAlert", effect: "rateLimit", retryAfter: 600 });
  const writes = await countTenantWrites(async () => {
    expectOk(await dayOperator.approveAction(run, WRITE_BACK_ID));
    await waitUntil(
      () => run.getState(),
      ({ actions }) => actions[0]?.detail?.includes("limiting"),
    );
    await nightOperator.updateSettings({ readOnly: true });
    await socket.waitUntil(() => socket.view.triage?.readOnly);
    assert.match((await run.waitForSettledActions())[0]?.detail ?? "", /Nothing was sent/);
    assertApiError(await dayOperator.approveAction(idle, WRITE_BACK_ID), "read_only");
  });
  assert.deepEqual(writes, {});
  socket.close();
  await dayOperator.updateSettings({ readOnly: false });
});

test("a non-operator is denied on every route, and an operator cannot grant access", async () => {
  const [run, drill] = [await raiseAndTriage("WB-PRIVATE"), await Room.create(site)];
  for (const token of ["", site.adminSecret, drill.creator.person.token]) {
    await assertRoomAccessDenied(site, run.id, token);
    await assertOperatorAccessDenied(site, run.id, token);
  }
  await assertOperatorAccessDenied(site, run.id, run.token);
  const guess = `${run.id}.${"0".repeat(32)}`;
  const rpc = { jsonrpc: "2.0", id: 1, method: "tools/list" };
  assertApiError(await sendRequest(site, "POST", "/mcp", { token: guess, body: rpc }), "unauthorized");
  assertApiError(
    await sendRequest(site, "POST", "/api/runs", { body: { alertId: "WB-PRIVATE" } }),
    "not_found",
  );

  const [person, anonymous] = [run.creator.person, run.withToken("")];
  const { invite } = await person.get("/settings");
  for (const path of ["/seats", "/spectators", "/reclaim"])
    assertApiError(await anonymous.send("POST", path, { invite }), "forbidden");
  assertApiError(await anonymous.send("GET", "/reclaim"), "forbidden");
  for (const path of ["/links", "/recovery", "/agents"])
    assertApiError(await person.send("POST", path), "forbidden");
  assertApiError(await person.send("POST", "/fork", { seq: 0 }), "wrong_mode");
  assertApiError(await person.send("POST", "/again"), "wrong_mode");
  assertApiError(await person.send("PATCH", "/settings", { keep: false }), "forbidden");
  assertApiError(await person.send("DELETE", ""), "forbidden");
  for (const body of [{ again: run.token }, { alertId: getSampleAlertId(1), continueIn: run.token }])
    assertApiError(await sendRequest(site, "POST", "/api/runs", { body }), "forbidden");
  assertApiError(await dayOperator.send("POST", `/runs/${drill.id}/seat`), "not_found");
});

test("a real alert that is pasted writes only to a simulated tenant", async () => {
  await tenant.raiseAlert("WB-FILE-PASTED", 1);
  const alert = await tenant.callApi("GET", "/workbench/alerts/WB-FILE-PASTED");
  const writes = await countTenantWrites(async () => {
    const run = new TriageRun(
      site,
      expectOk(await sendRequest(site, "POST", "/api/runs", { token: dayOperator.token, body: { alert } })),
    );
    await run.readTrace();
    assert.deepEqual(summarizeActions(await run.waitForSettledActions()), [
      "block fileSha256 auto confirmed",
    ]);
  });
  assert.deepEqual(writes, {});
});

for (const trigger of ["being revoked", "signing out"]) {
  test(`${trigger} ends a session with its room tokens, sockets and streams`, async () => {
    const leavingOperator = await Operator.createEnrolled(site, trigger);
    const { promise, resolve } = Promise.withResolvers<void>();
    modelBarrier = promise;
    const alertId = `WB-${trigger.replace(" ", "-")}`;
    await tenant.raiseAlert(alertId, 2);
    const runId = (await leavingOperator.startRuns(alertId))[0]?.runId ?? "";
    const [run, remainingSeat] = [await leavingOperator.joinRun(runId), await dayOperator.joinRun(runId)];
    const [socket, events] = [await run.creator.person.openSocket(), run.streamEvents()];
    await events.next();

    if (trigger === "signing out") expectOk(await leavingOperator.send("DELETE", "/session"));
    else expectOk(await dayOperator.submitChange({ revoke: (await leavingOperator.get<Desk>("")).me }));
    resolve();
    assert.equal(await socket.waitForClose(), 4001);
    assert.ok((await Array.fromAsync(events)).every(({ event }) => event !== "verdict"));
    await assertRoomAccessDenied(site, runId, run.token);
    await assertOperatorAccessDenied(site, runId, leavingOperator.token);
    const rpc = { jsonrpc: "2.0", id: 1, method: "tools/list" };
    assertApiError(
      await sendRequest(site, "POST", "/mcp", { token: run.creator.agent.token, body: rpc }),
      "unauthorized",
    );
    const signInResponse = await leavingOperator.send(
      "POST",
      "/session",
      await leavingOperator.signChallenge({ signIn: {} }),
    );
    assert.equal(getErrorCodeOrStatus(signInResponse), trigger === "signing out" ? 201 : "bad_assertion");
    assert.equal((await remainingSeat.readTrace()).at(-1)?.event, "done");
  });
}

test("the tenant's token is in no log, trace, record, response or model request", async () => {
  const run = await dayOperator.triageAlert("WB-FAULTS");
  const record = await run.creator.person.send("GET", "/record");
  assert.equal(expectOk(await sendRequest(site, "POST", "/api/verify", { body: record.text })).valid, true);
  const paths = ["", "/connection", "/alerts", "/runs", "/approvals", "/ledger.json"];
  const outputs = [
    site.readLogs(),
    model.requests,
    record.text,
    await run.readTrace(),
    await run.creator.person.getView(),
    ...(await Promise.all(paths.map((path) => dayOperator.get(path)))),
  ];
  for (const token of [tenant.token, dayOperator.token, run.token])
    assert.equal(
      outputs.findIndex((part) => JSON.stringify(part).includes(token.split(".")[1] ?? "")),
      -1,
    );
});

test("the ledger has every real action, exports text, and outlives the room", async () => {
  const [run, before] = [await dayOperator.triageAlert("WB-SHIFT"), await getLedger()];
  const faults = await (await dayOperator.triageAlert("WB-FAULTS")).getState();
  assert.deepEqual(
    before
      .filter(({ runId }) => runId === faults.runId)
      .map(({ approvalId, status }) => [approvalId, status]),
    faults.actions.slice(1).map(({ approvalId, status }) => [approvalId, status]),
  );
  assert.deepEqual(
    before.filter(({ unattended }) => unattended).map(({ approvedBy }) => approvedBy),
    [null, null],
  );
  assert.deepEqual(await dayOperator.get("/ledger"), { items: before.toReversed(), cursor: null });

  const change = { deleteRoom: run.id };
  const signed = { change, ...(await dayOperator.signChallenge({ change })) };
  assertApiError(
    await dayOperator.send("POST", "/changes", { ...signed, change: { deleteRoom: faults.runId } }),
    "bad_assertion",
  );
  expectOk(await dayOperator.send("POST", "/changes", signed));
  assertApiError(await dayOperator.send("POST", "/changes", signed), "bad_assertion");
  assertApiError(await run.send("GET", ""), "not_found");
  assert.deepEqual(await getLedger(), before);
  const rows = (await dayOperator.send("GET", "/ledger.csv")).text.trimEnd().split("\r\n");
  assert.equal(rows.length, before.length + 1);
  assert.match(
    rows.find((row) => row.includes(run.id)) ?? "",
    /"write_back","alert","WB-SHIFT","confirmed","false","'=Night"/,
  );
});
