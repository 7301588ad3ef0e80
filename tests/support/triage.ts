// Starts triage runs and reads their event streams, through the public API.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { CreatedRun, NewRun, RunAction, Run as RunState } from "../../pages/src/generated/engine.ts";
import { expectOk, type HttpResponse, type Json, Room, type Site, sendRequest } from "./room.ts";

export interface TraceEvent {
  id?: number;
  event: string;
  data: Json;
}

const TIMEOUT_MS = 90_000;

export const getSampleAlertId = (number: number) => `WB-2026-0601-${String(number).padStart(4, "0")}`;

export class TriageRun extends Room {
  static async start(site: Site, body: NewRun): Promise<TriageRun> {
    return new TriageRun(site, expectOk<CreatedRun>(await sendRequest(site, "POST", "/api/runs", { body })));
  }

  static async runToCompletion(site: Site, body: NewRun): Promise<TriageRun> {
    const run = await TriageRun.start(site, body);
    await run.readTrace();
    return run;
  }

  get token(): string {
    return this.creator.person.token;
  }

  /** Paths are relative to `/api/runs/{id}`. */
  send(method: string, path: string, body?: unknown, token = this.token): Promise<HttpResponse> {
    return sendRequest(this.site, method, `/api/runs/${this.id}${path}`, { token, body });
  }

  async getState(): Promise<RunState> {
    return expectOk(await this.send("GET", ""));
  }

  async getTenant(): Promise<Json> {
    return expectOk(await this.send("GET", "/tenant"));
  }

  async injectFaults(...faults: object[]): Promise<void> {
    expectOk(await this.send("POST", "/tenant/faults", faults));
  }

  async approveAction(approvalId: string): Promise<void> {
    expectOk(await this.send("POST", "/approve", { approvalId, decision: "approve" }));
  }

  /** Returns the actions once none is in flight. */
  async waitForSettledActions(): Promise<RunAction[]> {
    const isInFlight = ({ status }: RunAction) => status === "approved" || status === "sent";
    return (
      await waitUntil(
        () => this.getState(),
        ({ actions }) => !actions.some(isInFlight),
      )
    ).actions;
  }

  async *streamEvents(lastId?: number): AsyncGenerator<TraceEvent> {
    const response = await fetch(`${this.site.url}/api/runs/${this.id}/stream`, {
      headers: { authorization: `Bearer ${this.token}`, ...(lastId && { "last-event-id": `${lastId}` }) },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    assert.match(response.headers.get("content-type") ?? "", /^text\/event-stream/);
    let remainder = "";
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      const blocks = (remainder + text).split("\n\n");
      remainder = blocks.pop() ?? "";
      for (const block of blocks) {
        const [, id, event, data] = /^(?:id: (\d+)\n)?event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
        if (event && data) yield { ...(id && { id: Number(id) }), event, data: JSON.parse(data) };
      }
    }
  }

  readTrace(lastId?: number): Promise<TraceEvent[]> {
    return Array.fromAsync(this.streamEvents(lastId));
  }
}

export async function waitUntil<T>(
  getValue: () => T | Promise<T>,
  predicate: (value: T) => unknown,
): Promise<T> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const value = await getValue();
    if (predicate(value)) return value;
    assert.ok(
      Date.now() < deadline,
      `Timed out waiting for ${predicate}. Last value: ${JSON.stringify(value)?.slice(0, 2_000)}`,
    );
    await sleep(150);
  }
}

export function summarizeActions(actions: RunAction[]): string[] {
  return actions.map(({ kind, type, gate, status }) => `${kind} ${type} ${gate} ${status}`).sort();
}
