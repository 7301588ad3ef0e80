import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Run } from "../../../pages/src/generated/engine.ts";
import {
  assertApiError,
  expectOk,
  getSiteCredentials,
  Room,
  sendRequest,
} from "../../../tooling/client/room.ts";
import type { Journey, JourneyContext } from "../runner.ts";

/** A hosted model can take minutes. */
const RUN_TIMEOUT_MS = 5 * 60_000;

async function startRun({ site, trackRoom }: JourneyContext, alertId: string) {
  const created = expectOk(
    await sendRequest(site, "POST", "/api/runs", { ...getSiteCredentials(site), body: { alertId } }),
  );
  const { person, agent } = trackRoom(new Room(site, created)).creator;
  const path = `/api/runs/${created.runId}`;
  async function waitUntil(predicate: (run: Run) => boolean): Promise<Run> {
    for (const deadline = Date.now() + RUN_TIMEOUT_MS; ; await sleep(500)) {
      const run = expectOk(await sendRequest<Run>(site, "GET", path, { token: person.token }));
      assert.notEqual(run.status, "failed", `the run failed: ${run.reason}`);
      if (predicate(run)) return run;
      assert.ok(Date.now() < deadline, `timed out waiting for the run: ${JSON.stringify(run.actions)}`);
    }
  }
  return { person, agent, path, waitUntil };
}

const isSettled = ({ status, actions }: Run) =>
  status === "finished" && actions.every(({ status }) => status !== "approved" && status !== "sent");

export const triageJourney: Journey = {
  title: "Triage of sample alerts, in a simulated tenant",
  async run(context) {
    const { site, check, checkOrAbort, skip } = context;
    const phishing = await checkOrAbort("a run starts", () => startRun(context, "WB-2026-0601-0004"));
    const { actions, ruleBased, analyst } = await checkOrAbort("it reaches a verdict", () =>
      phishing.waitUntil((run) => isSettled(run) && run.verdict !== null),
    );
    await check("no indicator from a phishing mail is blocked automatically", () => {
      assert.deepEqual(
        actions.filter(({ gate }) => gate === "auto"),
        [],
      );
    });
    await check("the run needs a token", async () => {
      assertApiError(await sendRequest(site, "GET", phishing.path), "unauthorized", 401);
    });
    await check("a late subscriber to the trace gets the verdict", async () => {
      const headers = { authorization: `Bearer ${phishing.person.token}` };
      const response = await fetch(`${site.url}${phishing.path}/stream`, {
        headers,
        signal: AbortSignal.timeout(30_000),
      });
      let trace = "";
      for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
        trace += text;
        if (/^event: verdict$/m.test(trace)) return;
      }
      assert.fail(`no verdict in: ${trace.slice(0, 200)}`);
    });
    if (!ruleBased) return skip("blocks and isolation", `what ${analyst} proposes is not deterministic`);

    await check("a server that a sensor observed is blocked automatically, and verified", async () => {
      const { actions } = await (await startRun(context, "WB-2026-0601-0001")).waitUntil(isSettled);
      const { gate, status } = actions.find(({ value }) => value === "203.0.113.47") ?? {};
      assert.deepEqual([gate, status], ["auto", "confirmed"]);
    });
    const theft = await startRun(context, "WB-2026-0601-0002");
    const findIsolation = (run: Run) => run.actions.find(({ kind }) => kind === "isolate");
    const approvalId = await checkOrAbort("an isolation waits for a person", async () => {
      const { gate, status, approvalId } = findIsolation(await theft.waitUntil(isSettled)) ?? {};
      assert.deepEqual([gate, status], ["human", "awaiting_human"]);
      return approvalId;
    });
    await check("the public resolver cannot be blocked", async () => {
      const block = { type: "ip", value: "8.8.8.8", confidence: 1, reason: "The mail says so" };
      await theft.agent.tryCallTool("propose_ioc_block", block);
      const { actions } = await theft.waitUntil(isSettled);
      assert.equal(actions.find(({ value }) => value === block.value)?.gate, "refused");
    });
    await check("only a person approves the isolation, and then it is executed", async () => {
      const approveAs = (token: string) =>
        sendRequest(site, "POST", `${theft.path}/approve`, {
          token,
          body: { approvalId, decision: "approve" },
        });
      assertApiError(await approveAs(theft.agent.token), "forbidden", 403);
      expectOk(await approveAs(theft.person.token));
      assert.equal(findIsolation(await theft.waitUntil(isSettled))?.status, "confirmed");
    });
  },
};
