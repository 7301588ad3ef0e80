// Idempotency keys, so that retrying a request whose response was lost does not repeat its effect.
import { toErrorDetails } from "./errors.ts";

const IDEMPOTENT_PATHS =
  /^\/api\/(rooms|runs|runs\/file|rooms\/[^/]+\/(seats|agents|fork|again|reclaim))(\?|$)/;
/** In `localStorage`, because the retry of a recovery link may come from a new tab. */
const STORAGE_KEY = "countersign.pendingRequests";
const KEY_LIFETIME_MS = 3_600_000;
/** After these errors the request may or may not have taken effect. */
const UNKNOWN_OUTCOME_CODES = ["unreachable", "unavailable", "internal"];

type PendingKeys = Record<string, { key: string; expiresAt: number }>;

export const acceptsIdempotencyKey = (path: string) => IDEMPOTENT_PATHS.test(path);

/** A version 4 UUID. `crypto.randomUUID` is unavailable over plain HTTP. */
export const createUuid = () =>
  "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (digit) => {
    const [random = 0] = crypto.getRandomValues(new Uint8Array(1));
    return (digit === "x" ? random % 16 : 8 + (random % 4)).toString(16);
  });

/** Calls `send` with a new key, or with that of an identical `request` whose outcome is unknown. */
export async function withIdempotencyKey<T>(request: string, send: (key: string) => Promise<T>): Promise<T> {
  const hash = hashText(request);
  const key = loadPendingKeys()[hash]?.key ?? createUuid();
  storePendingKey(hash, key);
  try {
    const result = await send(key);
    storePendingKey(hash, null);
    return result;
  } catch (error) {
    if (!UNKNOWN_OUTCOME_CODES.includes(toErrorDetails(error).code)) storePendingKey(hash, null);
    throw error;
  }
}

function loadPendingKeys(): PendingKeys {
  const stored: PendingKeys = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}");
  return Object.fromEntries(Object.entries(stored).filter(([, { expiresAt }]) => expiresAt > Date.now()));
}

function storePendingKey(hash: number, key: string | null): void {
  const entry = key ? { key, expiresAt: Date.now() + KEY_LIFETIME_MS } : undefined;
  localStorage.setItem(STORAGE_KEY, JSON.stringify({ ...loadPendingKeys(), [hash]: entry }));
}

/** FNV-1a. A request can be megabytes long and contain secrets, so only its hash is stored. */
function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}
