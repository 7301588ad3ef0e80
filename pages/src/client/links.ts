// Links to a room. Secrets go in the URL fragment, which the browser never sends to the server.

export type LinkSecrets = Partial<Record<"invite" | "watch" | "recover" | "passkey", string>>;

export const buildRoomLink = (id: string, key: keyof LinkSecrets, secret?: string) =>
  `${location.origin}/r/${id}#${key}${secret ? `=${secret}` : ""}`;

/** Moves the fragment from the address bar to `history.state`, where it survives a reload. */
export function consumeLinkSecrets(): LinkSecrets {
  const fragment = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  history.replaceState({ ...history.state, ...fragment }, "", location.pathname + location.search);
  return history.state;
}
