import type { KillChain, Network, Node } from "../generated/replay.ts";
import { computeLayouts, type Layout } from "./layout.ts";
import { buildTimeline, type TimedStep } from "./timeline.ts";

/** The data derived from a chain that does not change during playback. */
export interface Scene {
  network: Network;
  nodes: Map<string, Node>;
  steps: TimedStep[];
  layouts: Layout[];
  getNodeName(id: string): string;
}

export function buildScene(chain: KillChain, animated: boolean): Scene {
  const { network } = chain;
  const nodes = new Map(network.nodes.map((node) => [node.id, node]));
  const steps = buildTimeline(chain, animated);
  const hops = steps.flatMap(({ hop }) => hop ?? []);
  return {
    network,
    nodes,
    steps,
    layouts: computeLayouts(network, hops),
    getNodeName: (id) => nodes.get(id)?.name ?? id,
  };
}
