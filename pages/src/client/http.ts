import { signal } from "@preact/signals";
import { readErrorResponse, throwUnreachable } from "./errors.ts";
import { acceptsIdempotencyKey, withIdempotencyKey } from "./idempotency.ts";

export interface RequestOptions {
  /** Defaults to POST if there is a `body`, and to GET otherwise. */
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  token?: string | null;
  /** A `Blob` is sent as is, and anything else as JSON. */
  body?: unknown;
  signal?: AbortSignal;
  /** An error status whose body is a normal response. */
  acceptStatus?: number;
  idempotencyKey?: string;
}

/** Set while a request waits for the deployment's access code. Resolving it with "" cancels the request. */
export const accessCodePrompt = signal<{ retry: boolean; resolve(code: string): void } | null>(null);
const ACCESS_CODE_KEY = "countersign.accessCode";

const getMethod = ({ method, body }: RequestOptions) => method ?? (body === undefined ? "GET" : "POST");

/** Throws `RequestError` unless the status is 2xx or `acceptStatus`. */
export async function sendRequest(path: string, options: RequestOptions = {}): Promise<Response> {
  const { token, body, signal } = options;
  const [headers, code] = [new Headers(), localStorage.getItem(ACCESS_CODE_KEY)];
  const isJson = body !== undefined && !(body instanceof Blob);
  if (token) headers.set("authorization", `Bearer ${token}`);
  if (code) headers.set("x-access-code", code);
  if (isJson) headers.set("content-type", "application/json");
  if (options.idempotencyKey) headers.set("idempotency-key", options.idempotencyKey);
  const method = getMethod(options);
  const pending = fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body });
  const response = await pending.catch(throwUnreachable);
  if (response.ok || response.status === options.acceptStatus) return response;

  const error = await readErrorResponse(response);
  if (error.code !== "access_code_required") throw error;
  const enteredCode = await new Promise<string>((resolve) => {
    accessCodePrompt.value = { retry: code !== null, resolve };
  });
  accessCodePrompt.value = null;
  if (!enteredCode) throw error;
  localStorage.setItem(ACCESS_CODE_KEY, enteredCode);
  return sendRequest(path, options);
}

export async function requestJson<T>(path: string, options: RequestOptions = {}): Promise<T> {
  const send = async (idempotencyKey?: string): Promise<T> =>
    (await sendRequest(path, { ...options, idempotencyKey })).json().catch(throwUnreachable);
  if (getMethod(options) !== "POST" || !acceptsIdempotencyKey(path)) return send();
  const { token, body } = options;
  return withIdempotencyKey(
    JSON.stringify([path, token, body instanceof Blob ? await body.text() : body]),
    send,
  );
}

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
