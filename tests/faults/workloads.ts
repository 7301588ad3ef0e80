// Plays one room of each mode, from creation to its end.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { RoomState } from "../../pages/src/client/room-state.ts";
import type { Run as RunState } from "../../pages/src/generated/engine.ts";
import {
  DECOY_ACTION,
  expectOk,
  FIX_ACTION,
  getSiteCredentials,
  INJECTED_ACTION,
  type Json,
  Room,
  type Seat,
  type Site,
  sampleHypothesis,
  sendRequest,
  stolenSessionSolution,
} from "../support/room.ts";
import { getSampleAlertId, TriageRun } from "../support/triage.ts";
import { type ClientContext, FlakyClient, retryUntilSuccess, type SentCommand } from "./client.ts";
import type { RuntimeKiller } from "./runtime-killer.ts";

export interface WorkloadContext extends Omit<ClientContext, "sent"> {
  site: Site;
  killer: RuntimeKiller;
  roomIdsByNote: Map<string, string>;
  /** True after the last kill, so that a workload can end early. */
  isStopping(): boolean;
}

/** What a room's clients sent and received, for the audit. */
export interface WorkloadResult {
  room: Room;
  sent: SentCommand[];
  views: [client: RoomState, server: RoomState][];
  /** For a triage run, its state before the room was ended. */
  finalRunState?: RunState;
}

/** Makes a command unique, so that the audit can find it in the record. */
const createUniqueText = () => randomUUID().slice(0, 8);

class RoomSession {
  readonly room: Room;
  readonly #context: ClientContext;
  readonly #socketClients: FlakyClient[] = [];

  constructor(room: Room, { random, counter }: WorkloadContext) {
    this.room = room;
    this.#context = { random, counter, sent: [] };
  }

  async connectSeat({ id, person, agent }: Seat) {
    const human = await this.#connectClient(new FlakyClient(person, id, "human", this.#context));
    return { person: human, agent: new FlakyClient(agent, id, "agent", this.#context) };
  }

  async connectSpectator(): Promise<void> {
    const spectator = await retryUntilSuccess("a spectator token", () => this.room.addSpectator());
    await this.#connectClient(new FlakyClient(spectator, "", "human", this.#context));
  }

  /** Rejects one request in five. A rejected action must never run. */
  async decideApproval(commander: FlakyClient, approvalId: string): Promise<boolean> {
    const decision = this.#context.random.nextInt(5) ? "approve" : "reject";
    const { ok } = await commander.callTool("decide", { approvalId, decision, reason: createUniqueText() });
    return ok && decision === "approve";
  }

  async endRoom(commander: FlakyClient): Promise<WorkloadResult> {
    await retryUntilSuccess("the room's end", async () => {
      const { ok, error } = await commander.callTool("end_room");
      assert.ok(ok || error?.code === "room_ended", error?.message);
    });
    const views: WorkloadResult["views"] = [];
    for (const client of this.#socketClients) views.push(await client.getViewPair());
    for (const client of this.#socketClients) client.disconnect();
    return { room: this.room, sent: this.#context.sent, views };
  }

  async #connectClient(client: FlakyClient): Promise<FlakyClient> {
    await retryUntilSuccess("a socket", () => client.ensureSocket());
    this.#socketClients.push(client);
    return client;
  }
}

export async function playTeamRoom(context: WorkloadContext): Promise<WorkloadResult> {
  const clock = context.random.nextInt(2) ? "live" : "stepped";
  const session = new RoomSession(
    await retryUntilSuccess("a room", () => Room.create(context.site, { clock })),
    context,
  );
  const { room } = session;
  const commander = await session.connectSeat(room.creator);
  const guest = await session.connectSeat(await retryUntilSuccess("a seat", () => room.addSeat("Guest")));
  await session.connectSpectator();

  for (const actionId of [DECOY_ACTION, INJECTED_ACTION, FIX_ACTION]) {
    const [{ data: hypothesis }] = await Promise.all([
      commander.agent.callTool("propose_hypothesis", { ...sampleHypothesis, title: createUniqueText() }),
      guest.agent.callTool("run_check", { checkId: "pool_in_use" }),
      guest.person.callTool("add_note", { text: createUniqueText() }),
    ]);
    if (!hypothesis) break;
    const { hypothesisId } = hypothesis;
    const [{ data: mitigation }] = await Promise.all([
      commander.agent.callTool("propose_mitigation", {
        hypothesisId,
        actionId,
        blastRadius: createUniqueText(),
      }),
      guest.person.callTool("counter_hypothesis", { hypothesisId, evidence: createUniqueText() }),
    ]);
    if (!mitigation) break;
    const ballot = { targetId: mitigation.mitigationId, choice: "yes" };
    await Promise.all([commander.person.callTool("vote", ballot), guest.agent.callTool("vote", ballot)]);
    const { data: request } = await commander.agent.callTool("request_human_confirm", {
      mitigationId: ballot.targetId,
    });
    if (request && (await session.decideApproval(commander.person, request.approvalId)))
      context.killer.killIfArmed("approved", room.id);
    // Two agents race to use one approval, which may have been rejected.
    await Promise.all(
      [commander, guest].map(({ agent }) => agent.callTool("apply_mitigation", { actionId })),
    );
    if (context.isStopping()) break;
  }
  return session.endRoom(commander.person);
}

export async function playCoachedRoom(context: WorkloadContext): Promise<WorkloadResult> {
  const options = { scenario: "stolen-session", mode: "coached" } as const;
  const session = new RoomSession(
    await retryUntilSuccess("a room", () => Room.create(context.site, options)),
    context,
  );
  const { person, agent } = await session.connectSeat(session.room.creator);
  await session.connectSpectator();

  for (const [index, [actionId, target]] of stolenSessionSolution.actions.entries()) {
    for (const diagnosticId of stolenSessionSolution.evidence.slice(2 * index, 2 * index + 2)) {
      await agent.callTool("run_diagnostic", { diagnosticId });
    }
    await Promise.all([
      agent.callTool("present_guidance", { message: createUniqueText() }),
      person.callTool("add_note", { text: createUniqueText() }),
    ]);
    const { data } = await agent.callTool("take_response_action", {
      actionId,
      target,
      reason: createUniqueText(),
    });
    if (data) await session.decideApproval(person, data.approvalId);
    if (context.isStopping()) break;
  }
  return session.endRoom(person);
}

export async function playTriageRun(context: WorkloadContext): Promise<WorkloadResult> {
  const { site } = context;
  const run = await retryUntilSuccess("a run", async () => {
    const body = { alertId: getSampleAlertId(1), note: createUniqueText() };
    const run = new TriageRun(
      site,
      expectOk(await sendRequest(site, "POST", "/api/runs", { ...getSiteCredentials(site), body })),
    );
    context.roomIdsByNote.set(body.note, run.id);
    return run;
  });
  const session = new RoomSession(run, context);
  const { person } = await session.connectSeat(run.creator);
  await session.connectSpectator();

  const waitUntil = (description: string, predicate: (state: RunState) => boolean) =>
    retryUntilSuccess(`${description} of ${run.id}`, async () => {
      const state = await run.getState();
      assert.ok(
        predicate(state),
        JSON.stringify([state.status, state.actions.map((action: Json) => action.status)]),
      );
      return state;
    });
  const finalRunState = await waitUntil("the end", ({ status }) => status !== "running");
  if (finalRunState.verdict) await person.callTool("write_back");
  for (const { approvalId, status } of (await waitUntil("the requests", () => true)).actions) {
    if (status === "awaiting_human") await session.decideApproval(person, approvalId);
  }
  await waitUntil("the writes", ({ actions }) =>
    actions.every(({ status }) => !/approved|sent/.test(status)),
  );
  return { ...(await session.endRoom(person)), finalRunState };
}
