// A finished run, loaded from a room or from a record.

import { RequestError } from "../client/errors.ts";
import { requestJson } from "../client/http.ts";
import type { Room } from "../client/room.ts";
import { applyPatch, type RoomState } from "../client/room-state.ts";
import type { Debrief, History, Verified, View } from "../generated/engine.ts";

export interface FinishedRun {
  debrief: Debrief;
  patches: View[];
}

export async function loadFinishedRun(room: Room): Promise<FinishedRun> {
  const [debrief, patches] = await Promise.all([room.requestJson<Debrief>("/debrief"), loadPatches(room)]);
  return { debrief, patches };
}

async function loadPatches(room: Room): Promise<View[]> {
  const pages: View[][] = [];
  for (let from: number | null = 0; from !== null; ) {
    const page: History = await room.requestJson(`/history?from=${from}`);
    pages.push(page.patches);
    from = page.next;
  }
  return pages.flat();
}

export const verifyRecord = (file: File) => requestJson<Verified>("/api/verify?debrief=1", { body: file });

/** Throws unless this deployment verifies the record. */
export async function loadVerifiedDebrief(file: File): Promise<Debrief> {
  const { valid, debrief, reason } = await verifyRecord(file);
  if (valid && debrief) return debrief;
  throw new RequestError({
    code: "invalid_record",
    message: reason ?? "That record was made under other rules, so its score cannot be compared.",
    recovery: "Open it on the Verify page to see what it does show.",
  });
}

/** The room's state after log entry `seq`. */
export function getStateAt(patches: View[], seq: number): RoomState | null {
  const past = patches.filter((patch) => patch.seq <= seq);
  // Only a full view has `incident`, and a forked room starts with one.
  const state = past.reduce<RoomState | null>(
    (state, patch) => applyPatch(patch.incident ? null : state, { ...patch, feed: [] }),
    null,
  );
  return state && { ...state, feed: past.flatMap((patch) => patch.feed ?? []) };
}

/** The last entry before `seq`, or before the approval request that led to `seq`. */
export function findSeqBefore(patches: View[], seq: number): number {
  const [approvalId] = Object.keys(patches.find((patch) => patch.seq === seq)?.approvals ?? {});
  const requestSeq = patches.find((patch) => approvalId && patch.approvals?.[approvalId])?.seq ?? seq;
  return patches.findLast((patch) => patch.seq < requestSeq && patch.feed?.length)?.seq ?? 0;
}
