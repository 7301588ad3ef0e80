// Selectors over the board's state. They only choose which controls to show.
import { type RoomState, sortedEntries } from "../client/room-state.ts";
import type { Mitigation } from "../generated/engine.ts";

export const listActiveHypotheses = ({ hypotheses }: RoomState) =>
  sortedEntries(hypotheses).filter(([, { withdrawn }]) => !withdrawn);

export const isMitigationOpen = (
  { hypotheses }: RoomState,
  { applied, superseded, hypothesis }: Mitigation,
) => !applied && !superseded && !hypotheses[hypothesis]?.withdrawn;

export const findLatestApproval = ({ approvals }: RoomState, mitigationId: string) =>
  sortedEntries(approvals).findLast(([, { mitigation }]) => mitigation === mitigationId)?.[1];
