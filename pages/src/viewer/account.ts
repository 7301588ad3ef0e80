// The viewer's API calls and its session token.

import {
  explainError,
  RequestError,
  readErrorResponse,
  throwUnreachable,
  toErrorDetails,
} from "../client/errors.ts";
import type { KillChain, Summary } from "../generated/replay.ts";
import { prefixError } from "../ui/error-text.ts";

export interface Credentials {
  username: string;
  password: string;
}

const STORAGE_KEY = "countersign.viewer";

/** An iframe may be denied storage. The viewer then works until it is reloaded. */
function getStorage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

export function storeToken(token: string | undefined): void {
  if (token) getStorage()?.setItem(STORAGE_KEY, token);
  else getStorage()?.removeItem(STORAGE_KEY);
}

/** Removes the token that `/login` put in the URL fragment, so that a copied URL does not contain it. */
export function restoreSession(): { token?: string; expired: boolean } {
  const fragment = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  const expired = fragment.has("expired");
  const token = expired
    ? undefined
    : (fragment.get("token") ?? getStorage()?.getItem(STORAGE_KEY) ?? undefined);
  storeToken(token);
  return { token, expired };
}

export function getAccountId(token: string): string {
  return token.split(".")[0] ?? "";
}

/** Unlike `sendRequest`, it does not use storage, which an iframe may be denied. */
async function callApi<T>(
  method: string,
  path: string,
  body?: string,
  extraHeaders?: Record<string, string>,
): Promise<T> {
  const headers = { "content-type": "application/json", ...extraHeaders };
  const response = await fetch(path, { method, headers, body }).catch(throwUnreachable);
  if (!response.ok) throw await readErrorResponse(response);
  return response.json();
}

export function fetchSample(): Promise<KillChain> {
  return callApi("GET", "/api/v1/sample");
}

export function createAccount(accessCode = ""): Promise<Credentials> {
  return callApi("POST", "/api/viewers", undefined, { "x-access-code": accessCode });
}

export async function signIn(credentials: Credentials): Promise<string> {
  const { token } = await callApi<{ token: string }>(
    "POST",
    "/api/v1/sessions",
    JSON.stringify(credentials),
  ).catch(explainError("unauthorized", "That username or password is wrong."));
  return token;
}

/** The file's name is the network's id, so opening a newer copy replaces it. */
export async function uploadNetwork(file: File, token: string): Promise<Summary> {
  const id = file.name.replace(/\.json$/i, "").replace(/[^\p{L}\p{N}_.:-]+/gu, "-");
  const path = `/api/networks/${encodeURIComponent([...id].slice(0, 64).join(""))}`;
  const pending = callApi<Summary>("PUT", path, await readFileText(file), {
    authorization: `Bearer ${token}`,
  });
  return pending.catch((error) => {
    throw new RequestError(prefixError(`${file.name} was not opened`, toErrorDetails(error)));
  });
}

/** Unlike `file.text()`, `FileReader` honours the byte order mark of the UTF-16 that PowerShell writes. */
function readFileText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsText(file);
  });
}
