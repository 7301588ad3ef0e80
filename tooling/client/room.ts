// A client for a deployment's public HTTP API. `verify:prod` uses it, so it must not import an npm package.
import assert from "node:assert/strict";
import { applyPatch, type RoomState } from "../../pages/src/client/room-state.ts";
import type { CreatedRoom, NewRoom, Refusal, SeatTokens } from "../../pages/src/generated/engine.ts";
import { RoomSocket } from "./socket.ts";

// biome-ignore lint/suspicious/noExplicitAny: a tool's data has no generated type, and callers check its shape
export type Json = any;

export interface Site {
  /** No trailing slash. */
  url: string;
  /** Bypasses the quotas and the access code. */
  adminSecret?: string;
  accessCode?: string;
}

export interface HttpResponse<T = Json> {
  status: number;
  headers: Headers;
  text: string;
  /** Set only if the response is JSON. */
  body: T;
}

export interface RequestOptions {
  token?: string;
  /** A string is sent unchanged, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface ToolResult {
  ok: boolean;
  stateVersion: number;
  data?: Json;
  error?: Refusal;
}

/** Longer than the longest `waitSeconds`. */
const REQUEST_TIMEOUT_MS = 60_000;

export async function sendRequest<T = Json>(
  site: Site,
  method: string,
  path: string,
  { token, body, headers }: RequestOptions = {},
): Promise<HttpResponse<T>> {
  const response = await fetch(site.url + path, {
    method,
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: typeof body === "string" ? body : JSON.stringify(body),
    redirect: "manual",
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.startsWith("application/json");
  return { status: response.status, headers: response.headers, text, body: isJson && JSON.parse(text) };
}

/** Asserts that the status is below 300, and returns the body. */
export function expectOk<T = Json>(response: HttpResponse<T>): T {
  assert.ok(response.status < 300, `HTTP ${response.status}: ${response.text.slice(0, 400)}`);
  return response.body;
}

/** The credentials needed to create rooms, runs and viewer accounts on this deployment. */
export function getSiteCredentials({ adminSecret, accessCode }: Site): RequestOptions {
  return { token: adminSecret, headers: accessCode ? { "x-access-code": accessCode } : {} };
}

/** Calls one room with one token. Paths are relative to `/api/rooms/{id}`. */
export class RoomClient {
  readonly site: Site;
  readonly roomId: string;
  readonly token: string;

  constructor(site: Site, roomId: string, token: string) {
    this.site = site;
    this.roomId = roomId;
    this.token = token;
  }

  send<T = Json>(method: string, path: string, body?: unknown): Promise<HttpResponse<T>> {
    return sendRequest(this.site, method, `/api/rooms/${this.roomId}${path}`, { token: this.token, body });
  }

  async get<T = Json>(path: string): Promise<T> {
    return expectOk(await this.send<T>("GET", path));
  }

  async post<T = Json>(path: string, body: unknown = {}): Promise<T> {
    return expectOk(await this.send<T>("POST", path, body));
  }

  /** Calls a tool or control and returns its result, which may be an error. */
  tryCallTool(name: string, args: object = {}): Promise<ToolResult> {
    return this.post(`/tools/${name}`, args);
  }

  /** Calls a tool or control, asserts that it succeeded, and returns its data. */
  async callTool(name: string, args: object = {}): Promise<Json> {
    const result = await this.tryCallTool(name, args);
    assert.ok(result.ok, `${name} failed: ${JSON.stringify(result.error)}`);
    return result.data;
  }

  /** Follows `cursor` through every page of a paginated result. */
  async fetchAllPages(name: string, args: object = {}): Promise<Json[]> {
    const pages = [await this.callTool(name, args)];
    while (pages.at(-1).cursor)
      pages.push(await this.callTool(name, { ...args, cursor: pages.at(-1).cursor }));
    return pages;
  }

  decideApproval(
    approvalId: string,
    decision: "approve" | "reject" = "approve",
    reason?: string,
  ): Promise<HttpResponse> {
    return this.send("POST", `/approvals/${approvalId}`, { decision, reason });
  }

  async getView(): Promise<RoomState> {
    return applyPatch(null, await this.get(""));
  }

  /** Opens a socket and waits for the view. With `cachedView`, requests only the patches after it. */
  async openSocket(cachedView?: RoomState): Promise<RoomSocket> {
    const socket = await RoomSocket.open(this.site.url, this.roomId, cachedView);
    socket.send({ token: this.token, since: cachedView?.seq });
    await socket.waitUntil(() => socket.frames.length > 0 && socket.hasView);
    return socket;
  }
}

export interface Seat {
  id: string;
  person: RoomClient;
  agent: RoomClient;
}

export class Room {
  readonly site: Site;
  readonly id: string;
  readonly invite: string;
  readonly url: string;
  /** The commander, or the facilitator. */
  readonly creator: Seat;

  constructor(site: Site, created: CreatedRoom) {
    this.site = site;
    this.id = created.roomId;
    this.invite = created.invite;
    this.url = created.url;
    this.creator = this.toSeat(created.seat);
  }

  /** Defaults to the storefront outage on seed 0. Pass `seed: undefined` for a secret seed. */
  static async create(site: Site, options: NewRoom = {}): Promise<Room> {
    const body = { scenario: options.source ? undefined : "storefront-outage", seed: 0, ...options };
    return new Room(
      site,
      expectOk(await sendRequest(site, "POST", "/api/rooms", { ...getSiteCredentials(site), body })),
    );
  }

  withToken(token: string): RoomClient {
    return new RoomClient(this.site, this.id, token);
  }

  toSeat({ id, personToken, agentToken }: SeatTokens): Seat {
    return { id, person: this.withToken(personToken), agent: this.withToken(agentToken) };
  }

  async addSeat(name: string, invite = this.invite): Promise<Seat> {
    return this.toSeat(await this.withToken("").post("/seats", { invite, name }));
  }

  async addSpectator(): Promise<RoomClient> {
    return this.withToken((await this.withToken("").post("/spectators", { invite: this.invite })).token);
  }
}

/** Asserts that `result` is the error `code`, with a message and a recovery hint. */
export function assertApiError(result: ToolResult | HttpResponse, code: string, status?: number): Refusal {
  const { ok, error } = ("status" in result ? result.body : result) || {};
  const excerpt = ("status" in result ? result.text : JSON.stringify(result)).slice(0, 400);
  assert.ok(ok === false && error?.code === code, `expected the error ${code}, got ${excerpt}`);
  assert.ok(error.message && error.recovery, `an error needs a message and a recovery: ${excerpt}`);
  if (status) assert.equal("status" in result && result.status, status, `the status of ${excerpt}`);
  return error;
}

/** Sends one JSON-RPC request to `/mcp`. The result may arrive as JSON or as one server-sent event. */
export async function sendMcpRequest(
  site: Site,
  token: string,
  method: string,
  params: object,
): Promise<Json> {
  const headers = { accept: "application/json, text/event-stream" };
  const response = await sendRequest(site, "POST", "/mcp", {
    token,
    headers,
    body: { jsonrpc: "2.0", id: 1, method, params },
  });
  const { result } = expectOk(response) || JSON.parse(/^data: (.*)$/m.exec(response.text)?.[1] ?? "{}");
  assert.ok(result, `${method} failed: ${response.text.slice(0, 400)}`);
  return result;
}
