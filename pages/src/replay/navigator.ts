// The chain's techniques as an ATT&CK Navigator layer, format 4.5.
import type { KillChain } from "../generated/replay.ts";

/** Enterprise techniques only: a layer has one domain, and the ICS ids begin T0. */
const TECHNIQUE_ID = /^T1\d{3}(\.\d{3})?$/;

export function buildNavigatorLayer({ network, steps }: KillChain) {
  const names = new Map(network.nodes.map(({ id, name }) => [id, name ?? id]));
  const stepsByTechnique = Map.groupBy(steps, ({ technique }) => technique?.toUpperCase() ?? "");
  const techniques = [...stepsByTechnique]
    .filter(([id]) => TECHNIQUE_ID.test(id))
    .map(([techniqueID, used]) => ({
      techniqueID,
      score: used.length,
      comment: used
        .map(({ timestamp, node_id, label }) =>
          [timestamp, names.get(node_id), label].filter(Boolean).join(" · "),
        )
        .join("\n"),
    }));
  return {
    name: network.label || "Kill chain",
    description: "Techniques in a Countersign kill chain. A score is the number of steps that used one.",
    versions: { layer: "4.5", navigator: "4.9.0" },
    domain: "enterprise-attack",
    layout: { showID: true, expandedSubtechniques: "annotated" },
    gradient: {
      colors: ["#ffffff", "#ff6666"],
      minValue: 0,
      maxValue: Math.max(1, ...techniques.map(({ score }) => score)),
    },
    techniques,
  };
}
