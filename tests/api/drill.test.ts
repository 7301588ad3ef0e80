import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { applyPatch } from "../../pages/src/client/room-state.ts";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import {
  approveAndApply,
  assertApiError,
  createResolvedRoom,
  DECOY_ACTION,
  expectOk,
  FIX_ACTION,
  type Json,
  proposeMitigation,
  Room,
  requestApproval,
  sampleHypothesis,
  sendRequest,
} from "../support/room.ts";

const site = await getSharedDeployment();
const storefrontSource = readFileSync(
  new URL("../../scenarios/storefront-outage.toml", import.meta.url),
  "utf8",
);

describe("a game day", { concurrency: true }, () => {
  test("the facilitator picks the variant, sees the answer, runs the clock and has no vote", async () => {
    const room = await Room.create(site, { facilitated: true, seed: undefined, variant: 1 });
    const facilitator = room.creator.person;
    const trainee = await room.addSeat("Trainee");
    assert.equal((await facilitator.get("/answer")).variant, "held-locks");
    for (const client of [trainee.person, room.creator.agent])
      assertApiError(await client.send("GET", "/answer"), "forbidden", 403);

    const waiting = (await facilitator.getView()).room;
    assert.deepEqual([waiting.phase, waiting.commander, waiting.clock.runningSince], ["waiting", null, null]);
    assertApiError(await trainee.agent.tryCallTool("run_check", { checkId: "pool_in_use" }), "not_started");
    assertApiError(await trainee.person.tryCallTool("start_clock"), "forbidden");
    await facilitator.callTool("start_clock");

    const fix = "stop_job:orders-backfill";
    const mitigationId = await proposeMitigation(trainee.agent, fix);
    const yesVote = { targetId: mitigationId, choice: "yes" };
    assertApiError(await facilitator.tryCallTool("vote", yesVote), "forbidden");
    assert.equal((await trainee.agent.callTool("vote", yesVote)).passed, true);
    assertApiError(
      await trainee.agent.tryCallTool("request_human_confirm", { mitigationId }),
      "commander_needed",
    );
    await facilitator.callTool("hand_over", { seatId: trainee.id });
    const { approvalId } = await trainee.agent.callTool("request_human_confirm", { mitigationId });
    assertApiError(await facilitator.decideApproval(approvalId), "forbidden", 403);
    assertApiError(await trainee.person.send("GET", "/answer"), "forbidden", 403);
    assertApiError(await trainee.person.tryCallTool("end_room"), "forbidden");
    assertApiError(await trainee.person.send("DELETE", ""), "forbidden", 403);
    expectOk(await trainee.person.decideApproval(approvalId));
    await trainee.agent.callTool("apply_mitigation", { actionId: fix });
    await facilitator.callTool("end_room");

    const { resolved, seedChosen, seats } = await trainee.person.get("/debrief");
    assert.deepEqual([resolved, seedChosen], [true, true]);
    const { hypotheses, proposals, votes, approvals } = seats[trainee.id].did;
    assert.deepEqual([hypotheses, proposals, votes, approvals], [1, 1, 1, 1]);
  });

  test("a pause stops the simulation", async () => {
    const room = await Room.create(site);
    const { person, agent } = room.creator;
    await person.callTool("pause_clock");
    await approveAndApply(room);
    const { clock } = (await person.getView()).room;
    assert.equal((await agent.callTool("get_service_status", { waitSeconds: 1 })).errorRate, 0.23);
    assert.deepEqual((await person.getView()).room.clock, clock);
    await person.callTool("start_clock");
    await agent.callTool("get_room_state");
    assert.ok((await agent.callTool("get_service_status", { waitSeconds: 1 })).errorRate < 0.23);
  });

  test("a fired event changes the simulation, and messages and notes reach the report", async () => {
    const room = await Room.create(site, { facilitated: true, waitingRoom: false, clock: "stepped" });
    const facilitator = room.creator.person;
    const trainee = await room.addSeat("Trainee");
    assert.ok((await facilitator.get("/answer")).events.some(({ id }: Json) => id === "retry_surge"));
    await facilitator.callTool("fire_event", { eventId: "retry_surge" });
    const status = await trainee.agent.tryCallTool("get_service_status", { waitSeconds: 45 });
    assert.ok(status.stateVersion === 1 && status.data.errorRate > 0.23, JSON.stringify(status));

    await facilitator.callTool("send_message", { from: "Sales", text: "When is it back?" });
    const [messageId] = Object.keys((await trainee.person.getView()).messages);
    await trainee.person.callTool("answer_message", { messageId, text: "Next update in ten minutes" });
    await facilitator.callTool("end_room");
    await trainee.person.callTool("add_note", { text: "Alert on pool size", followUp: true });
    const { text } = await facilitator.send("GET", "/report");
    assert.match(text, /\| Sales \| When is it back\? \| Next update in ten minutes \|/);
    assert.match(text, /## Follow-up actions\n[^#]*Alert on pool size/);
    const record = await facilitator.get("/record");
    assert.equal((await sendRequest(site, "POST", "/api/verify", { body: record })).body.valid, true);
  });

  test("the scripted teammate backs the decoy hypothesis, and concedes to the evidence", async (t) => {
    const { person, agent } = (await Room.create(site)).creator;
    const socket = await person.openSocket();
    t.after(() => socket.close());
    await person.callTool("start_house");
    const hypothesis = await socket.waitUntil(() => socket.view.hypotheses.h1, 40_000);
    assert.equal(hypothesis.by.origin, "system");
    assert.equal(socket.view.seats[hypothesis.by.seat ?? ""]?.kind, "house");
    assert.match(hypothesis.title, /flag|checkout/i);
    const { observationId } = await agent.callTool("run_check", { checkId: "error_timeline" });
    await agent.callTool("counter_hypothesis", {
      hypothesisId: "h1",
      evidence: "The errors came first",
      cites: [observationId],
    });
    await socket.waitUntil(
      () =>
        socket.view.hypotheses.h1?.withdrawn ||
        (socket.view.hypotheses.h1?.confidence ?? 1) < hypothesis.confidence,
      40_000,
    );
  });

  test("an auto-approving room has no commander, and its record says so", async () => {
    const { person, agent } = (await Room.create(site, { approver: "auto" })).creator;
    await requestApproval([agent]);
    await agent.callTool("apply_mitigation", { actionId: FIX_ACTION });
    const { room, approvals } = await person.getView();
    assert.deepEqual(
      [room.commander, room.resolved, approvals.a1?.decidedBy?.origin],
      [null, true, "system"],
    );
    const { body } = await sendRequest(site, "POST", "/api/verify", { body: await agent.get("/record") });
    assert.deepEqual([body.valid, body.weakestAssurance], [true, "auto"]);
  });
});

describe("after the end", { concurrency: true }, () => {
  test("each award cites an event, and folding the history gives the final view", async () => {
    const { person } = (await createResolvedRoom(site)).creator;
    const [view, debrief, history] = await Promise.all([
      person.getView(),
      person.get("/debrief"),
      person.get("/history"),
    ]);
    assert.equal(
      debrief.score,
      debrief.categories.reduce((sum: number, { points }: Json) => sum + points, 0),
    );
    assert.ok(debrief.awards.length > 0);
    for (const { seq } of debrief.awards)
      assert.ok(
        view.feed.some((item) => item.seq === seq),
        `event ${seq}`,
      );
    assert.deepEqual({ ...history.patches.reduce(applyPatch, null), seq: view.seq }, view);
  });

  test("a fork retries from any point, with new tokens and no live approval", async () => {
    const parent = await Room.create(site, { clock: "stepped" });
    await proposeMitigation(parent.creator.agent);
    await approveAndApply(parent, DECOY_ACTION);
    await parent.creator.person.callTool("end_room");
    const ended = await parent.creator.person.getView();
    const { patches } = await parent.creator.person.get("/history");
    const findSeq = (status: string) =>
      patches.find(({ approvals }: Json) => approvals?.a1?.status === status).seq;
    for (const seq of [ended.seq, 9_999])
      assertApiError(await parent.creator.person.send("POST", "/fork", { seq }), "invalid_input", 400);

    const seq = findSeq("granted");
    const fork = new Room(site, await parent.creator.person.post("/fork", { seq }));
    const { person, agent } = fork.creator;
    assert.deepEqual((await person.getView()).room.parent, { roomId: parent.id, seq });
    assertApiError(await fork.withToken(parent.creator.person.token).send("GET", ""), "unauthorized", 401);
    assertApiError(
      await fork.withToken("").send("POST", "/seats", { invite: parent.invite }),
      "forbidden",
      403,
    );
    assertApiError(
      await agent.tryCallTool("apply_mitigation", { actionId: DECOY_ACTION }),
      "needs_human_confirm",
    );
    await agent.callTool("vote", { targetId: "m1", choice: "yes" });
    expectOk(
      await person.decideApproval(
        (await agent.callTool("request_human_confirm", { mitigationId: "m1" })).approvalId,
      ),
    );
    await agent.callTool("apply_mitigation", { actionId: FIX_ACTION });
    assert.equal((await person.get("/debrief")).endingId, "recovered");
    const { body } = await sendRequest(site, "POST", "/api/verify", { body: await person.get("/record") });
    assert.deepEqual([body.valid, body.parent], [true, { roomId: parent.id, seq }]);
    assert.deepEqual(await parent.creator.person.getView(), ended);

    // A fork's simulation is rebuilt from the log. An action that was sent but not confirmed is withdrawn,
    // because its approval belongs to the parent.
    for (const [status, expectedStatus, flag] of [
      ["sent", "withdrawn", /^On/],
      ["confirmed", "confirmed", /^Off/],
    ] as const) {
      const laterFork = new Room(site, await parent.creator.person.post("/fork", { seq: findSeq(status) }));
      const socket = await laterFork.creator.person.openSocket();
      await socket.waitUntil(() => socket.view.approvals.a1?.status === expectedStatus);
      socket.close();
      const { rows } = await laterFork.creator.agent.callTool("run_check", { checkId: "flag_states" });
      assert.match(rows[0].value, flag);
    }
  });

  test("the same incident runs again for another team, from the start", async () => {
    const first = await Room.create(site, { seed: undefined, clock: "stepped" });
    await approveAndApply(first, DECOY_ACTION);
    await first.creator.person.callTool("end_room");
    const second = new Room(site, await first.creator.person.post("/again"));
    const { room, hypotheses } = await second.creator.person.getView();
    assert.deepEqual([room.phase, room.stateVersion, hypotheses], ["triage", 0, {}]);
    await second.creator.person.callTool("end_room");
    const [firstDebrief, secondDebrief] = await Promise.all(
      [first, second].map(({ creator }) => creator.person.get("/debrief")),
    );
    assert.deepEqual(
      [secondDebrief.seed, secondDebrief.variant, firstDebrief.seedChosen, secondDebrief.seedChosen],
      [firstDebrief.seed, firstDebrief.variant, false, true],
    );
  });

  test("user text is escaped in the Markdown report", async () => {
    const userText = "<img src=x> [a](https://x.example) | `c` **b** ![i](j)\n# Head";
    const room = await Room.create(site, { name: "<b>|*me*" });
    const { person } = room.creator;
    await person.callTool("propose_hypothesis", { ...sampleHypothesis, title: userText });
    await person.callTool("send_message", { from: "<i>", text: userText });
    await person.callTool("add_note", { text: userText });
    const during = await person.send("GET", "/report");
    await person.callTool("end_room");
    for (const { text, headers } of [during, await person.send("GET", "/report")]) {
      assert.match(headers.get("content-type") ?? "", /^text\/markdown/);
      assert.ok(text.includes(String.raw`\<img src=x\>`) && text.includes(String.raw`\<b\>\|\*me\*`));
      const unescaped = text.replace(/\\./g, "?");
      assert.doesNotMatch(unescaped, /[<`*[]|https:\/\/|^# Head/m);
      for (const table of unescaped.split("\n\n").filter((part) => part.startsWith("|")))
        assert.equal(
          new Set(
            table
              .trim()
              .split("\n")
              .map((row) => row.split("|").length),
          ).size,
          1,
          table,
        );
    }
  });
});

describe("an uploaded scenario", { concurrency: true }, () => {
  const source = storefrontSource.replace('title = "Storefront outage"', 'title = "Our own outage"');
  const checkScenario = async (body: string) =>
    expectOk(await sendRequest(site, "POST", "/api/scenarios/check", { body }));

  test("is playable immediately, and its record marks it as not built in", async () => {
    const checked = await checkScenario(`\ufeff${source.replaceAll("\n", "\r\n")}`);
    assert.deepEqual([checked.scenario.title, checked.mistakes], ["Our own outage", []]);
    const { person } = (await createResolvedRoom(site, { source: checked.source })).creator;
    assert.equal((await person.getView()).incident?.title, "Our own outage");
    const { body } = await sendRequest(site, "POST", "/api/verify", { body: await person.get("/record") });
    assert.deepEqual([body.valid, body.library], [true, false]);
    assert.equal(
      (await (await Room.create(site)).creator.person.getView()).incident?.title,
      "Storefront outage",
    );
  });

  test("with an error is rejected with a line and column", async () => {
    const broken = source.replace('answered_by = ["pool_in_use"]', 'answered_by = ["pool_in_sue"]');
    const line = broken.split("\n").findIndex((text) => text.includes("pool_in_sue")) + 1;
    const { scenario, mistakes } = await checkScenario(broken);
    assert.deepEqual([scenario, mistakes[0].line], [null, line]);
    assert.ok(mistakes[0].column > 0);
    const error = assertApiError(
      await sendRequest(site, "POST", "/api/rooms", { body: { source: broken } }),
      "invalid_scenario",
      400,
    );
    assert.match(error.message, RegExp(`${line}.*pool_in_sue`));
  });
});
