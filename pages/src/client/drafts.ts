// Unsent input, kept per page in `sessionStorage` so that it survives a tab change, navigation or a reload.

const KEY_PREFIX = "countersign.draft.";
/** Also holds the drafts that `sessionStorage` rejects, because it is full or unavailable. */
const cache = new Map<string, unknown>();

const getStorageKey = (name: string, path = location.pathname) => `${KEY_PREFIX}${path} ${name}`;

export function loadDraft<T>(name: string): T | undefined {
  const key = getStorageKey(name);
  try {
    if (!cache.has(key)) cache.set(key, JSON.parse(sessionStorage.getItem(key) ?? "null"));
  } catch {}
  return (cache.get(key) ?? undefined) as T | undefined;
}

/** A null or undefined `value` removes the draft. */
export function storeDraft(name: string, value: unknown): void {
  const key = getStorageKey(name);
  cache.set(key, value);
  try {
    sessionStorage.removeItem(key);
    if (value != null) sessionStorage.setItem(key, JSON.stringify(value));
  } catch {}
}

export function clearDrafts(path: string): void {
  for (const key of [...cache.keys(), ...Object.keys(sessionStorage)]) {
    if (!key.startsWith(getStorageKey("", path))) continue;
    cache.delete(key);
    sessionStorage.removeItem(key);
  }
}
