import { signal } from "@preact/signals";
import { clearDrafts } from "../client/drafts.ts";
import { RequestError } from "../client/errors.ts";
import { type RequestOptions, sendRequest } from "../client/http.ts";
import { enrolPasskey, signWithPasskey } from "../client/passkey.ts";
import {
  OPERATOR_SESSION_KEY,
  removeRealTenantRooms,
  type StoredRoom,
  storeSeat,
} from "../client/room-storage.ts";
import type { Pass, SeatTokens } from "../generated/engine.ts";
import type { Challenge, Change, Desk, Purpose } from "../generated/operators.ts";

export const sessionToken = signal(localStorage.getItem(OPERATOR_SESSION_KEY));
/** Incremented after each operator action, to reload everything that is polled. */
export const refreshCount = signal(0);

function storeSession(token: string | null): void {
  if (token) localStorage.setItem(OPERATOR_SESSION_KEY, token);
  else localStorage.removeItem(OPERATOR_SESSION_KEY);
  // A room's tokens expire with the session that obtained them.
  removeRealTenantRooms();
  sessionToken.value = token;
}

/** `path` is relative to `/api/operator`. */
export async function sendOperatorRequest(path: string, options: RequestOptions = {}): Promise<Response> {
  try {
    return await sendRequest(`/api/operator${path}`, { token: sessionToken.value, ...options });
  } catch (error) {
    if (error instanceof RequestError && error.code === "unauthorized") storeSession(null);
    throw error;
  }
}

export const requestOperatorJson = async <T>(path: string, body?: unknown): Promise<T> =>
  (await sendOperatorRequest(path, { body })).json();
export const fetchChallenge = (purpose: Purpose) => requestOperatorJson<Challenge>("/challenges", purpose);

export async function enrolOperator(code: string): Promise<void> {
  const { challenge, ticket, name } = await fetchChallenge({ enrol: code });
  const enrolment = await enrolPasskey(challenge, `Operator ${name}`);
  storeSession((await requestOperatorJson<Pass>("/enrol", { code, ticket, enrolment })).token);
}

export async function signIn(): Promise<void> {
  const { challenge, ticket } = await fetchChallenge({ signIn: {} });
  storeSession(
    (await requestOperatorJson<Pass>("/session", { ticket, assertion: await signWithPasskey(challenge) }))
      .token,
  );
}

export async function signOut(): Promise<void> {
  await sendOperatorRequest("/session", { method: "DELETE" });
  clearDrafts("/operator");
  storeSession(null);
}

export async function signChange({ credentialId }: Desk, change: Change): Promise<void> {
  const { challenge, ticket } = await fetchChallenge({ change });
  const assertion = await signWithPasskey(challenge, credentialId);
  await sendOperatorRequest("/changes", { body: { change, ticket, assertion } });
  refreshCount.value++;
}

export async function takeOperatorSeat(runId: string, command = false): Promise<StoredRoom> {
  return storeSeat(runId, await requestOperatorJson<SeatTokens>(`/runs/${runId}/seat`, { command }), "real");
}

export async function openRun(runId: string): Promise<void> {
  await takeOperatorSeat(runId);
  location.assign(`/r/${runId}`);
}
