// Opens each corpus in tests/fixtures under the built Workers. The Workers' clock starts frozen at the
// capture time, so the result does not depend on today's date. The tests of a corpus run in order.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { after, before, describe, test } from "node:test";
import type { Deployment } from "../../tooling/deployment.ts";
import { Comparator, parseLedgerCsv } from "../fixtures/compare.ts";
import { Corpus, type Manifest, type RoomFixture } from "../fixtures/corpus.ts";
import { FULL_DISK_FIX } from "../fixtures/generators/context.ts";
import { VERDICT_CALL } from "../fixtures/generators/model-rooms.ts";
import { PENDING_SECONDS } from "../fixtures/generators/triage-runs.ts";
import { Passkey } from "../fixtures/passkey.ts";
import {
  openOperator,
  openRoom,
  readOperatorResponses,
  readRoomResponses,
  readViewerResponses,
  verifyRecord,
} from "../fixtures/responses.ts";
import { Runtime } from "../fixtures/runtime.ts";
import { runCli } from "../support/cli.ts";
import { createScript, type ModelServer, startModelServer } from "../support/model-server.ts";
import {
  approveAndApply,
  approveCoachedAction,
  assertApiError,
  expectOk,
  FIX_ACTION,
  type Json,
  Room,
  sampleHypothesis,
  sendMcpRequest,
  sendRequest,
  stolenSessionSolution,
} from "../support/room.ts";
import { waitUntil } from "../support/triage.ts";

const SIMULATED_TENANT_REQUEST = /^\w+ https:\/\/(?!tenant\.invalid\/)[^/]+\/v3\.0\//;
const TENANT_WRITE = /^(?!GET )\w+ \S+\/v3\.0\//;
/** These describe the verifying build: whether it has the record's rules and its scenario. */
const BUILD_DEPENDENT_FIELDS = /^(rescored|library)$/;
/** Loading a room logs that its sockets are gone. */
const SOCKET_FIELDS = /^(view\.body|report\.body\.run)\.(seq|seats\.s1\.connected)$/;

const assertNoDifferences = (differences: string[]) => assert.deepEqual(differences.slice(0, 20), []);

const runForEach = <T>(items: T[], run: (item: T) => Promise<unknown>) => Promise.all(items.map(run));

async function applyPassedMitigation(
  { creator }: Room,
  mitigationId: string,
  actionId: string,
): Promise<void> {
  const { approvalId } = await creator.agent.callTool("request_human_confirm", { mitigationId });
  expectOk(await creator.person.decideApproval(approvalId));
  await creator.agent.callTool("apply_mitigation", { actionId });
}

for (const corpus of Corpus.listAll()) {
  describe(basename(corpus.directory), () => {
    const manifest = corpus.readJson<Manifest>("manifest.json");
    const allNames = Object.keys(manifest.rooms);
    const recordNames = allNames.filter((name) => corpus.hasFile(`records/${name}.json`));
    const getFixture = (name: string) => manifest.rooms[name] as RoomFixture;
    const getRoom = (name: string) => openRoom(site, getFixture(name));
    let runtime: Runtime;
    let site: Deployment;
    let model: ModelServer;

    before(async () => {
      // The run that was in flight gets a verdict, and the idle model votes once it is woken.
      model = await startModelServer(({ tools, ...conversation }) => {
        if (tools.some(({ name }) => name === VERDICT_CALL.name)) return { calls: [VERDICT_CALL] };
        const vote = { calls: [{ name: "vote", input: { targetId: "h1", choice: "yes" } }] };
        return createScript([], [], vote)({ tools, ...conversation });
      });
      runtime = await Runtime.start();
      site = await runtime.applySettings(manifest.settings);
      await runtime.configure("agent", { settings: model.getAgentVars() });
      await runtime.freezeClock(manifest.capturedAt);
      await runtime.importObjects(corpus.readObjects());
    });
    after(() => Promise.all([runtime?.[Symbol.asyncDispose](), model.stop()]));

    async function listTenantWrites(): Promise<string[]> {
      const requests = await runtime.listRequests("target");
      return requests
        .filter((line) => TENANT_WRITE.test(line))
        .map((line) => line.replace(/ \S+\/v3\.0/, " "));
    }

    function waitForView(name: string, predicate: (view: Json) => unknown): Promise<Json> {
      return waitUntil(() => getRoom(name).creator.person.getView(), predicate);
    }

    async function getActionStatuses(name: string): Promise<string[]> {
      const actions = await getRoom(name).waitForSettledActions();
      return actions.map(({ kind, status }) => `${kind} ${status}`);
    }

    /** The record must verify, and must begin with `storedEntries` exactly as they were stored. */
    async function assertRecordVerifies({ creator }: Room, storedEntries: Json[]): Promise<void> {
      const record = await creator.person.send("GET", "/record");
      assert.deepEqual(expectOk(record).events.slice(0, storedEntries.length), storedEntries);
      const { valid, reason } = await verifyRecord(site, record.text);
      assert.equal(valid, true, reason);
    }

    test("every route answers as it did", { concurrency: 4 }, async (t) => {
      // Work that was in flight must not settle before it has been compared.
      const worldWrite = `^PUT .*/worlds/${getFixture("team-in-flight").roomId}/`;
      await runtime.configure("target", { blockedRequests: [SIMULATED_TENANT_REQUEST.source, worldWrite] });
      t.after(() => runtime.configure("target", { blockedRequests: [] }));

      await t.test("the operators' routes", async () => {
        const [expected, actual] = [
          corpus.readJson("responses/operator.json"),
          await readOperatorResponses(site, manifest),
        ];
        for (const { csv } of [expected, actual]) csv.body = parseLedgerCsv(csv.body);
        assertNoDifferences(new Comparator().compareValues(expected, actual));
      });
      await t.test("the viewer's routes", async () => {
        const actual = await readViewerResponses(site, manifest);
        assertNoDifferences(new Comparator().compareValues(corpus.readJson("responses/viewer.json"), actual));
      });
      await runForEach(allNames.toReversed(), (name) =>
        t.test(name, async () => {
          const fixture = getFixture(name);
          const comparator = new Comparator(
            corpus.readLog(name),
            fixture.hasOpenSocket ? SOCKET_FIELDS : undefined,
          );
          const { history, markdown, ...expected } = corpus.readResponses(name);
          const actual = await readRoomResponses(site, fixture);
          assert.deepEqual(
            [actual.history.status, actual.markdown.status],
            [history.status, markdown.status],
          );
          assertNoDifferences([
            ...comparator.compareValues(expected, actual),
            ...comparator.compareMarkdown(markdown.body, actual.markdown.body),
            ...(history.status === 200
              ? comparator.compareHistories(history.body.patches, actual.history.body.patches)
              : comparator.compareValues(history, actual.history)),
          ]);
        }),
      );
    });

    test("every stored record verifies by HTTP, with the same debrief and history", async () => {
      await runForEach(recordNames, async (name) => {
        const { debrief, history } = corpus.readResponses(name);
        const expected = corpus.readJson(`responses/${name}/verify.json`);
        if (debrief.status === 200) expected.debrief = debrief.body;
        const actual = await verifyRecord(site, corpus.readText(`records/${name}.json`), "?debrief=1");
        assert.equal(actual.valid, true, `${name}: ${actual.reason}`);
        const comparator = new Comparator(corpus.readLog(name), BUILD_DEPENDENT_FIELDS);
        const differences = [
          ...comparator.compareValues(expected, actual),
          ...comparator.compareHistories(history.body.patches, actual.patches),
        ];
        assertNoDifferences(differences.map((difference) => `${name}: ${difference}`));
      });
    });

    test("every stored record verifies by the CLI", async () => {
      await runForEach(recordNames, async (name) => {
        const args = ["verify", `records/${name}.json`, "--key", "public-key.json", "--json"];
        const { code, stdout, stderr } = await runCli(args, { cwd: corpus.directory });
        assert.equal(code, 0, `${name}: ${stdout}${stderr}`);
        const expected = corpus.readJson(`responses/${name}/verify.json`);
        const differences = new Comparator([], BUILD_DEPENDENT_FIELDS).compareValues(
          expected,
          JSON.parse(stdout),
        );
        assertNoDifferences(differences.map((difference) => `${name}: ${difference}`));
      });
    });

    test("a stored idempotency key returns its first result and appends nothing", async () => {
      for (const name of ["team-stepped-unfinished", "triage-waiting"]) {
        const { idempotentCall } = getFixture(name);
        assert.ok(idempotentCall);
        const { person, agent } = getRoom(name).creator;
        const { seq } = await person.getView();
        const result = await agent.tryCallTool(idempotentCall.name, idempotentCall.args);
        assertNoDifferences(
          new Comparator(corpus.readLog(name)).compareValues(idempotentCall.result, result),
        );
        assert.equal((await person.getView()).seq, seq);
      }
    });

    test("stored tokens, invites and recovery codes keep their access", async () => {
      const { guest, readOnlyToken, revokedToken, recoveryCode } = getFixture("team-stepped-unfinished");
      assert.ok(guest && readOnlyToken && revokedToken);
      const room = getRoom("team-stepped-unfinished");
      const spectator = room.withToken(readOnlyToken);
      assert.equal((await spectator.getView()).room.id, room.id);
      assertApiError(await spectator.send("POST", "/links"), "forbidden");
      assertApiError(await room.withToken(revokedToken).send("GET", ""), "unauthorized");
      assert.equal((await room.toSeat(guest).agent.callTool("get_room_state")).you, guest.id);
      assertApiError(await room.toSeat(guest).person.send("POST", "/recovery"), "forbidden");
      assert.equal((await room.addSeat("Responder 4")).id, "s4");

      const reclaimSeat = () => room.withToken("").send("POST", "/reclaim", { recovery: recoveryCode });
      // The later tests use the new tokens.
      getFixture("team-stepped-unfinished").seat = expectOk(await reclaimSeat());
      assert.equal(getRoom("team-stepped-unfinished").creator.id, room.creator.id);
      assertApiError(await room.creator.person.send("GET", ""), "unauthorized");
      assert.equal((await reclaimSeat()).body.ok, false);
    });

    // An approval lasts 60 seconds, so this is the first test in which the clock runs.
    test("a stored approval can be applied", async () => {
      await runtime.startClock();
      const { agent } = getRoom("team-stepped-unfinished").creator;
      assert.equal((await agent.callTool("apply_mitigation", { actionId: FIX_ACTION })).applied, true);
    });

    test("opening sends nothing to a tenant or a model, apart from settling what was in flight", async () => {
      await runtime.advanceClock(PENDING_SECONDS + 10);
      const expectedStatuses = {
        "triage-polling": ["isolate confirmed"],
        "triage-rate-limited": ["block confirmed"],
        "triage-sent": ["block confirmed"],
        "triage-sent-lost": ["block unknown"],
      };
      for (const [name, statuses] of Object.entries(expectedStatuses))
        assert.deepEqual(await getActionStatuses(name), statuses, name);
      await waitForView("team-in-flight", ({ approvals }) => approvals.a1.status === "confirmed");
      await waitForView("triage-running", ({ triage }) => triage.status === "finished");

      // Only the block that was known to be unsent is sent, and only the interrupted turn is requested.
      assert.deepEqual(await listTenantWrites(), ["POST /threatintel/suspiciousObjects"]);
      for (const name of allNames.filter((name) => name.startsWith("triage-"))) {
        const { writes } = corpus.readResponses(name).tenant.body;
        const expected = name === "triage-rate-limited" ? { addBlock: 1 } : writes;
        assert.deepEqual((await getRoom(name).getTenant()).writes, expected, name);
      }
      assert.deepEqual(
        model.requests.map(({ conversation }) => conversation?.calls.map(({ name }) => name)),
        [["get_alert", "propose_ioc_block"]],
      );
    });

    test("a declined block stays declined", async () => {
      const writeCount = (await listTenantWrites()).length;
      const run = getRoom("triage-declined");
      const block = (await run.getState()).actions.find(({ status }) => status === "declined");
      assert.equal(block?.kind, "block");
      assertApiError(await run.creator.person.decideApproval(block.approvalId), "approval_closed");
      const proposal = { type: block.type, value: block.value, confidence: 1, reason: "Again" };
      const repeated = await run.creator.agent.callTool("propose_ioc_block", proposal);
      assert.deepEqual([repeated.approvalId, repeated.status], [block.approvalId, "declined"]);
      assert.deepEqual(await getActionStatuses("real-waiting"), [
        "write_back awaiting_human",
        "block declined",
      ]);
      assert.equal((await listTenantWrites()).length, writeCount);
    });

    test("a stored triage request can be approved, and a stored block undone from a shared tenant", async () => {
      await getRoom("triage-waiting").approveAction("a3");
      assert.equal((await getActionStatuses("triage-waiting")).at(-1), "block confirmed");
      await getRoom("triage-unattended").creator.person.callTool("undo", { approvalId: "a2" });
      assert.equal((await getActionStatuses("triage-unattended")).at(-1), "unblock confirmed");
      assert.equal((await getRoom("triage-shared-tenant").getTenant()).writes.deleteBlock, 2);
    });

    test("a stored passkey signs in, and approves a pending request by its stored challenge", async () => {
      const name = "passkey-unfinished";
      const { view, reclaim } = corpus.readResponses(name);
      const passkey = new Passkey(getFixture(name).passkey ?? assert.fail("The fixture has no passkey."));
      const room = getRoom(name);
      assertApiError(await room.creator.person.decideApproval("a1"), "passkey_required");
      const signIn = { assertion: passkey.signChallenge(reclaim.body.challenge) };
      const { person } = room.toSeat(await room.withToken("").post("/reclaim", signIn));
      await person.post("/approvals/a1", {
        decision: "approve",
        assertion: passkey.signChallenge(view.body.approvals.a1.challenge),
        stateVersion: view.body.room.stateVersion,
      });
      assert.equal((await person.getView()).approvals.a1?.assurance, "passkey");
      await room.creator.agent.callTool("apply_mitigation", { actionId: FULL_DISK_FIX });
    });

    test("operators sign in with their stored passkeys, and approve the stored write-back", async () => {
      const { operators, unusedEnrolmentLink } = manifest.realTenant;
      for (const fixture of operators) {
        const operator = openOperator(site, fixture);
        assert.equal((await operator.send("GET", "")).status, fixture.isRevoked ? 401 : 200, fixture.name);
        const signIn = await operator.send("POST", "/session", await operator.signChallenge({ signIn: {} }));
        assert.equal(signIn.status, fixture.isRevoked ? 403 : 201, fixture.name);
      }
      const [first] = operators;
      assert.ok(first);
      const passkey = Passkey.generate(first.passkey.origin).stored;
      expectOk(await openOperator(site, { name: "", sessionToken: "", passkey }).enrol(unusedEnrolmentLink));

      const earlierWrites = await listTenantWrites();
      const { queue, ledger } = corpus.readJson("responses/operator.json");
      const [{ approvalId, challenge }] = queue.body;
      const assertion = new Passkey(first.passkey).signChallenge(challenge);
      expectOk(
        await getRoom("real-waiting").send("POST", "/approve", {
          approvalId,
          decision: "approve",
          assertion,
        }),
      );
      assert.deepEqual(await getActionStatuses("real-waiting"), ["write_back confirmed", "block declined"]);
      const alertPath = `/workbench/alerts/${queue.body[0].alertId}`;
      assert.deepEqual(await listTenantWrites(), [
        ...earlierWrites,
        `PATCH ${alertPath}`,
        `POST ${alertPath}/notes`,
      ]);
      await waitUntil(
        () => openOperator(site, first).get<Json[]>("/ledger.json"),
        (entries) => entries[ledger.body.length]?.status === "confirmed",
      );
    });

    test("the viewer account signs in with its stored password", async () => {
      const { username, password, networkId } = manifest.viewer;
      const login = expectOk(await sendRequest(site, "POST", "/mcp-login", { body: { username, password } }));
      const call = { name: "node-list", arguments: {} };
      const result = await sendMcpRequest(site, login.jsonwebtoken, "tools/call", call);
      assert.equal(result.structuredContent.networkId, networkId);
    });

    /** For each unfinished drill, its expected ending and the steps that the earlier tests left. */
    const REMAINING_STEPS: Record<string, [endingId: string, play?: (room: Room) => Promise<unknown>]> = {
      "team-stepped-unfinished": ["recovered_at_a_cost"],
      "team-in-flight": ["recovered"],
      "passkey-unfinished": ["recovered"],
      "team-live-unfinished": [
        "recovered",
        async ({ creator: { id, person, agent } }) => {
          assert.equal((await person.getView()).seats[id]?.connected, false);
          expectOk(await person.decideApproval("a1"));
          await agent.callTool("apply_mitigation", { actionId: FULL_DISK_FIX });
        },
      ],
      "fork-unfinished": ["recovered", (room) => applyPassedMitigation(room, "m4", FIX_ACTION)],
      "auto-unfinished": [
        "recovered",
        ({ creator }) => creator.agent.callTool("take_response_action", { actionId: FULL_DISK_FIX }),
      ],
      "coached-unfinished": [
        "contained",
        async (room) => {
          expectOk(await room.creator.person.decideApproval("a2"));
          for (const action of stolenSessionSolution.actions.slice(2))
            await approveCoachedAction(room, ...action);
        },
      ],
      "game-day-waiting": [
        "recovered",
        async (room) => {
          const fixture = getFixture("game-day-waiting");
          const responder = fixture.guest ?? assert.fail("The fixture has no guest seat.");
          await room.creator.person.callTool("hand_over", { seatId: responder.id });
          await room.creator.person.callTool("start_clock");
          await approveAndApply(openRoom(site, { ...fixture, seat: responder }), FULL_DISK_FIX);
        },
      ],
      "model-idle": [
        "recovered",
        async (room) => {
          // The passed vote wakes the model, whose stored conversation continues at its third turn.
          await room.creator.person.callTool("vote", { targetId: "m1", choice: "yes" });
          await waitForView("model-idle", ({ ballots }) => ballots["h1/s2"]?.choice === "yes");
          await applyPassedMitigation(room, "m1", FULL_DISK_FIX);
        },
      ],
      "scripted-unfinished": [
        "recovered",
        async (room) => {
          const { agent } = room.creator;
          const { observationId } = await agent.callTool("run_check", { checkId: "growth" });
          await waitForView("scripted-unfinished", ({ hypotheses }) => hypotheses.h1.confidence < 0.5);
          await agent.callTool("propose_hypothesis", { ...sampleHypothesis, cites: [observationId] });
          await agent.callTool("propose_mitigation", {
            hypothesisId: "h2",
            actionId: FULL_DISK_FIX,
            blastRadius: "Logs",
          });
          await agent.callTool("vote", { targetId: "m2", choice: "yes" });
          await waitForView("scripted-unfinished", ({ tallies }) => tallies.m2.result === "passed");
          await applyPassedMitigation(room, "m2", FULL_DISK_FIX);
        },
      ],
    };

    test("every unfinished drill plays on to its ending", async () => {
      const drills = Object.entries(REMAINING_STEPS);
      const unfinishedNames = allNames.filter(
        (name) => !recordNames.includes(name) && !name.startsWith("triage-"),
      );
      assert.deepEqual(Object.keys(REMAINING_STEPS).sort(), unfinishedNames.sort());
      await runForEach(drills, async ([name, [, play]]) => play?.(getRoom(name)));
      // On the live clock, a recovery must last 10 seconds.
      await runtime.advanceClock(15);
      for (const [name, [endingId]] of drills) {
        await waitForView(name, ({ room }) => room.phase === "ended");
        assert.equal((await getRoom(name).creator.person.get("/debrief")).endingId, endingId, name);
      }
    });

    test("every room exports a record that verifies and holds its stored entries unchanged", async () => {
      await runForEach(allNames, (name) => assertRecordVerifies(getRoom(name), corpus.readLog(name)));
    });

    test("every drill forks at a stored entry, and the fork's record verifies", async () => {
      await runForEach(allNames, async (name) => {
        const log = corpus.readLog(name);
        if (!log[0].command.open.subject.drill) return;
        const endingSeq = log.findIndex(({ events }) => events.some(({ type }: Json) => type === "ended"));
        const seq = (endingSeq === -1 ? log.length : endingSeq) - 1;
        const fork = new Room(site, await getRoom(name).creator.person.post("/fork", { seq }));
        const { person } = fork.creator;
        assert.deepEqual(
          (await person.getView()).room.parent,
          { roomId: getFixture(name).roomId, seq },
          name,
        );
        await person.callTool("end_room");
        await assertRecordVerifies(fork, log.slice(0, seq + 1));
      });
    });
  });
}

test("the comparison allows new fields and reworded messages, and nothing else", () => {
  const corpus = Corpus.listAll()[0] as Corpus;
  const name = "team-stepped-ended";
  const comparator = new Comparator(corpus.readLog(name));
  const expected = corpus.readResponses(name).view.body;
  const countDifferences = (edit: (view: Json) => unknown) => {
    const actual = structuredClone(expected);
    edit(actual);
    return comparator.compareValues(expected, actual).length;
  };
  const findQuote = (view: Json) => view.feed.find(({ quote }: Json) => quote === "The timeline");
  const allowedEdits = [
    (view: Json) => Object.assign(view.room, { newField: 1 }),
    (view: Json) => Object.assign(view.feed[0], { text: "Reworded" }),
    (view: Json) => Object.assign(view.approvals.a1, { reasons: ["Split", "in two"] }),
  ];
  const forbiddenEdits = [
    (view: Json) => Object.assign(view.feed[0], { text: "" }),
    (view: Json) => Object.assign(findQuote(view), { quote: "Typed text" }),
    (view: Json) => Object.assign(view.approvals.a1.card, { title: "Scenario text" }),
    (view: Json) => Object.assign(view.approvals.a2, { status: "granted" }),
    (view: Json) => Object.assign(view.approvals.a2, { expiresAt: 0 }),
    (view: Json) => Object.assign(view.approvals, { a99: view.approvals.a1 }),
    (view: Json) => view.feed.pop(),
    (view: Json) => delete view.room.commander,
  ];
  for (const edit of allowedEdits) assert.equal(countDifferences(edit), 0, `${edit}`);
  for (const edit of forbiddenEdits) assert.equal(countDifferences(edit), 1, `${edit}`);
});
