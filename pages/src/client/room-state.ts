import type { AlertView, Incident, RoomView, RubricView, Run, Situation, View } from "../generated/engine.ts";

const MAP_FIELDS = [
  "approvals",
  "ballots",
  "guidance",
  "hints",
  "hypotheses",
  "messages",
  "mitigations",
  "models",
  "notes",
  "observations",
  "rebuttals",
  "receipts",
  "seats",
  "tallies",
  "trace",
] as const;

/** A view with every field present. A field that a patch does not change keeps its object identity. */
export interface RoomState extends Required<Pick<View, (typeof MAP_FIELDS)[number] | "feed" | "seq">> {
  room: RoomView;
  incident: Incident | null;
  situation: Situation | null;
  rubric: RubricView[];
  alert: AlertView | null;
  triage: Run | null;
}

/** If `state` is null, the patch must be a full view. */
export function applyPatch(state: RoomState | null, { earned, ...patch }: View): RoomState {
  const next = {
    incident: null,
    situation: null,
    alert: null,
    triage: null,
    rubric: [],
    feed: [],
    ...state,
  } as RoomState;
  for (const [field, value] of Object.entries(patch))
    if (value !== null) Object.assign(next, { [field]: value });
  for (const map of MAP_FIELDS) {
    const merged = patch[map] ? { ...state?.[map], ...patch[map] } : (state?.[map] ?? {});
    Object.assign(next, { [map]: merged });
  }
  if (state) next.feed = patch.feed?.length ? [...state.feed, ...patch.feed] : state.feed;
  if (earned?.length) {
    next.rubric = next.rubric.map((row) => (earned.includes(row.id) ? { ...row, seq: patch.seq } : row));
  }
  return next;
}

/** The entries of a map keyed `h1`, `h2` … `h10`, oldest first. */
export function sortedEntries<T>(map: Record<string, T>): [string, T][] {
  return Object.entries(map).sort(([a], [b]) => a.length - b.length || (a < b ? -1 : 1));
}
