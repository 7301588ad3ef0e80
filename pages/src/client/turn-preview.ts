import type { Preview } from "../generated/engine.ts";

/** The text streamed so far in a model's current turn. */
export interface TurnPreview {
  seat: string;
  turn: number;
  thinking: string;
  text: string;
  /** Why an earlier attempt at this turn was discarded. Empty when the server is only resynchronizing. */
  retryReason?: string;
}

export function appendPreview(current: TurnPreview | null, { seat, turn, kind, text }: Preview): TurnPreview {
  const empty = { seat, turn, thinking: "", text: "" };
  if (kind === "void") return { ...empty, retryReason: text };
  const base = current?.seat === seat && current.turn === turn ? current : empty;
  return { ...base, [kind]: base[kind] + text };
}
