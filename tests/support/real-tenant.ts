// A deployment whose "real" tenant is a second simulator, reached over plain HTTP on loopback.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { SeatTokens } from "../../pages/src/generated/engine.ts";
import type {
  Challenge,
  Change,
  Desk,
  Dispatched,
  TenantSettings,
} from "../../pages/src/generated/operators.ts";
import { type Deployment, startDeployment } from "../../tooling/deployment.ts";
import { Authenticator } from "./authenticator.ts";
import { expectOk, type HttpResponse, type Json, type Site, sendRequest } from "./room.ts";
import { getSampleAlertId, TriageRun } from "./triage.ts";

const readAlertFile = (path: string) =>
  readFileSync(new URL(`../../scenarios/alerts/${path}.json`, import.meta.url), "utf8");

/**
 * The file hash detected in the first sample. Its IP addresses are reserved, so a real tenant cannot block
 * them.
 */
const DETECTED_FILE_HASH = /77c8caf701a8f6124a4c9397662fc025302df51e04c425f6fee39b6d3a391632/gi;
export const getDetectedFileHash = (alertId: string) => createHash("sha256").update(alertId).digest("hex");

export async function startRealTenant(agentVars: Record<string, string> = {}) {
  const simulator = await startDeployment({ entrypoint: "target" });
  const sendAdminRequest = async (method: string, path: string, body?: unknown) =>
    expectOk(await sendRequest(simulator, method, `/tenants${path}`, { token: simulator.targetToken, body }));
  const { tenantId, writeToken: token } = await sendAdminRequest("POST", "", {});
  const roomVars = { VISION_ONE_URL: simulator.url, VISION_ONE_TOKEN: token };
  const site = await startDeployment({ vars: { room: roomVars, agent: agentVars } });
  const tenant = {
    token: token as string,
    url: simulator.url,
    /** Raises a copy of a sample alert as `id`, with a unique detected file hash. */
    raiseAlert(id: string, sampleNumber: number, { hoursAgo = 1, ...fields }: Json = {}) {
      const createdDateTime = `${new Date(Date.now() - hoursAgo * 3_600_000).toISOString().slice(0, 19)}Z`;
      const alert = JSON.parse(
        readAlertFile(getSampleAlertId(sampleNumber)).replace(DETECTED_FILE_HASH, getDetectedFileHash(id)),
      );
      const detections = JSON.parse(
        readAlertFile(`detections/${getSampleAlertId(sampleNumber)}`).replace(
          DETECTED_FILE_HASH,
          getDetectedFileHash(id),
        ),
      );
      // The first sample's indicators include its file hash, so its copies need no detections.
      const seed = {
        alerts: [{ ...alert, id, createdDateTime, ...fields }],
        detections: sampleNumber === 1 ? [] : detections,
      };
      return sendAdminRequest("POST", `/${tenantId}/alerts`, seed);
    },
    injectFaults: (...faults: object[]) => sendAdminRequest("POST", `/${tenantId}/faults`, faults),
    getState: () => sendAdminRequest("GET", `/${tenantId}`),
    /** Calls the Vision One API directly, bypassing Countersign. */
    callApi: async (method: string, path: string, body?: unknown) =>
      expectOk(await sendRequest(simulator, method, `/v3.0${path}`, { token, body })),
  };
  return { site, tenant, stop: () => Promise.all([site.stop(), simulator.stop()]) };
}

export async function createEnrolmentLink(site: Deployment, name: string): Promise<string> {
  return expectOk(
    await sendRequest(site, "POST", "/api/operator/links", { token: site.adminSecret, body: { name } }),
  ).url;
}

export class Operator {
  readonly site: Site;
  readonly authenticator: Authenticator;
  token = "";

  constructor(site: Site) {
    this.site = site;
    this.authenticator = new Authenticator(site.url);
  }

  static async createEnrolled(site: Deployment, name: string): Promise<Operator> {
    const operator = new Operator(site);
    operator.token = expectOk(await operator.enrol(await createEnrolmentLink(site, name))).token;
    return operator;
  }

  /** Paths are relative to `/api/operator`. */
  send<T = Json>(method: string, path: string, body?: unknown): Promise<HttpResponse<T>> {
    return sendRequest(this.site, method, `/api/operator${path}`, { token: this.token, body });
  }

  async get<T = Json>(path: string): Promise<T> {
    return expectOk(await this.send<T>("GET", path));
  }

  async requestChallenge(purpose: object): Promise<Challenge> {
    return expectOk(await this.send("POST", "/challenges", purpose));
  }

  async enrol(link: string): Promise<HttpResponse> {
    const code = link.split("#enrol=")[1];
    const { challenge, ticket } = await this.requestChallenge({ enrol: code });
    return this.send("POST", "/enrol", {
      code,
      ticket,
      enrolment: this.authenticator.createCredential(challenge),
    });
  }

  async signChallenge(purpose: object) {
    const { challenge, ticket } = await this.requestChallenge(purpose);
    return { ticket, assertion: this.authenticator.signChallenge(challenge) };
  }

  async submitChange(change: Change): Promise<HttpResponse> {
    return this.send("POST", "/changes", { change, ...(await this.signChallenge({ change })) });
  }

  async buildSettingsChange(to: Partial<TenantSettings>): Promise<Change> {
    const { revision, settings } = await this.get<Desk>("");
    return { settings: { revision, to: { ...settings, ...to } } };
  }

  async updateSettings(to: Partial<TenantSettings>): Promise<void> {
    expectOk(await this.submitChange(await this.buildSettingsChange(to)));
  }

  async startRuns(...alertIds: string[]): Promise<Dispatched[]> {
    return expectOk(await this.send("POST", "/runs", { alerts: alertIds.map((alertId) => ({ alertId })) }));
  }

  /** Takes a seat in the run, and returns a client that uses that seat. */
  async joinRun(roomId: string, command = false): Promise<TriageRun> {
    const seat = expectOk<SeatTokens>(await this.send("POST", `/runs/${roomId}/seat`, { command }));
    return new TriageRun(this.site, { roomId, seat, url: "", invite: "" });
  }

  /** Starts a run, and waits for the analyst to finish. */
  async triageAlert(alertId: string): Promise<TriageRun> {
    const [result] = await this.startRuns(alertId);
    assert.ok(result?.runId, JSON.stringify(result));
    const run = await this.joinRun(result.runId);
    await run.readTrace();
    return run;
  }

  async approveAction(run: TriageRun, approvalId: string): Promise<HttpResponse> {
    const { challenge = "" } = (await run.creator.person.getView()).approvals[approvalId] ?? {};
    return run.send("POST", "/approve", {
      approvalId,
      decision: "approve",
      assertion: this.authenticator.signChallenge(challenge),
    });
  }
}
