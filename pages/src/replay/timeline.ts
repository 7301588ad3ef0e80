// Orders the attacker's and responders' steps, and assigns each an interval of playback time.
import type { KillChain, Network } from "../generated/replay.ts";

const DEFAULT_DWELL_MS = 2000;
/** With a shorter dwell time, a looping replay would flash. */
const MIN_DWELL_MS = 100;
const MAX_TRAVEL_MS = 700;

export interface Hop {
  from: string;
  to: string;
  /** False if the network has no edge for this hop. */
  linked: boolean;
}

interface ReplayStep {
  side: "attacker" | "responder";
  nodeId?: string;
  timestamp: string;
  label?: string;
  technique?: string;
  /** The attacker's steps count from 1. */
  number?: number;
  hop?: Hop;
  dwell: number;
}

/**
 * Times are in playback milliseconds. The hop is drawn from `start`, and the node is highlighted at
 * `arrival`.
 */
export interface TimedStep extends ReplayStep {
  start: number;
  arrival: number;
  end: number;
}

export function getEdgeKey(a: string, b: string): string {
  return JSON.stringify([a, b].sort());
}

export function buildTimeline(chain: KillChain, animated: boolean): TimedStep[] {
  let end = 0;
  return mergeByTimestamp(listAttackerSteps(chain), listResponderSteps(chain)).map((step) => {
    const start = end;
    const travel = animated && step.hop ? Math.min(MAX_TRAVEL_MS, step.dwell * 0.4) : 1;
    end += step.dwell;
    return { ...step, start, arrival: start + travel, end };
  });
}

function listAttackerSteps({ network, steps }: KillChain): ReplayStep[] {
  const findHop = createHopFinder(network);
  const visited: string[] = [];
  return steps.map((step, index) => {
    const hop = findHop(step.node_id, visited);
    visited.push(step.node_id);
    return {
      side: "attacker",
      nodeId: step.node_id,
      timestamp: step.timestamp,
      label: step.label ?? undefined,
      technique: step.technique ?? undefined,
      number: index + 1,
      hop,
      dwell: Math.max(MIN_DWELL_MS, step.dwell_ms ?? DEFAULT_DWELL_MS),
    };
  });
}

/** Vigil flattens paths A-B-C and A-B-D to A, B, C, D. So a hop leaves the latest node that has an edge. */
function createHopFinder({ edges }: Network) {
  const links = new Set(edges.map(({ source, target }) => getEdgeKey(source, target)));
  return (to: string, visited: string[]): Hop | undefined => {
    const previous = visited.at(-1);
    if (previous === undefined || previous === to) return undefined;
    const linked = visited.findLast((from) => from !== to && links.has(getEdgeKey(from, to)));
    return { from: linked ?? previous, to, linked: linked !== undefined };
  };
}

function listResponderSteps({ countermoves }: KillChain): ReplayStep[] {
  return countermoves
    .toSorted((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp) || 0)
    .map(({ node_id, timestamp, label }) => ({
      side: "responder",
      nodeId: node_id ?? undefined,
      timestamp,
      label,
      dwell: DEFAULT_DWELL_MS,
    }));
}

/** Attacker steps keep their given order, regardless of their timestamps. */
function mergeByTimestamp(steps: ReplayStep[], countermoves: ReplayStep[]): ReplayStep[] {
  const remaining = [...countermoves];
  const merged = steps.flatMap((step) => {
    // On a tie the responder comes first, because the attacker is reacting.
    const lastDueIndex = remaining.findLastIndex(
      (move) => Date.parse(move.timestamp) <= Date.parse(step.timestamp),
    );
    return [...remaining.splice(0, lastDueIndex + 1), step];
  });
  return [...merged, ...remaining];
}

/** Splits `timestamp` without converting its time zone. Unrecognized text is returned as `time`. */
export function splitTimestamp(timestamp: string): { date?: string; time: string } {
  const parts = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?$/.exec(timestamp);
  if (!parts) return { time: timestamp };
  const [, date, time, zone = ""] = parts;
  return { date, time: `${time} ${/^(Z|\+00:?00)$/.test(zone) ? "UTC" : zone}`.trim() };
}
