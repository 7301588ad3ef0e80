import { useEffect, useState } from "preact/hooks";
import type { KillChain } from "../generated/replay.ts";
import { Icon } from "./Icon.tsx";
import { buildNavigatorLayer } from "./navigator.ts";

export function LayerLink({ chain }: { chain: KillChain }) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const layer = buildNavigatorLayer(chain);
    if (layer.techniques.length === 0) return;
    const url = URL.createObjectURL(new Blob([JSON.stringify(layer, null, 2)], { type: "application/json" }));
    setUrl(url);
    return () => URL.revokeObjectURL(url);
  }, [chain]);
  if (!url) return null;
  // Vigil's sandbox forbids downloads but allows a new tab, from which the layer can be saved.
  const linkProps = window.parent === window ? { download: "attack-layer.json" } : { target: "_blank" };
  return (
    <a class="replay-button replay-export" href={url} title="Export for ATT&CK Navigator" {...linkProps}>
      <Icon name="download" />
      ATT&CK layer
    </a>
  );
}
