// The kill-chain viewer, shared by Vigil's frame, the debrief and the triage room.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { KillChain } from "../generated/replay.ts";
import { formatCount } from "../ui/format.ts";
import { prefersReducedMotion, useSize } from "./camera.ts";
import { LayerLink } from "./LayerLink.tsx";
import { NetworkMap } from "./NetworkMap.tsx";
import { NodeDetails } from "./NodeDetails.tsx";
import { NodeSearch } from "./NodeSearch.tsx";
import { PlaybackControls } from "./PlaybackControls.tsx";
import { type PlaybackOptions, usePlayback } from "./playback.ts";
import { StepList } from "./StepList.tsx";
import { buildScene } from "./scene.ts";
import "./replay.css";
import "./map.css";
import "./step-list.css";
import "./playback-controls.css";

/** From this width the step list is beside the map. */
const WIDE_MIN_WIDTH = 760;

/** Each new object is applied once. */
export interface FocusRequest {
  /** Fits the camera to these nodes and selects the first. */
  nodeIds?: string[];
  /** Opens the selected node's details. */
  details?: boolean;
}

interface ReplayProps extends PlaybackOptions {
  chain: KillChain;
  /** When wide, fills its container's height and captures the wheel. Otherwise its height fits the graph. */
  fill?: boolean;
  focusRequest?: FocusRequest;
}

/** Resets when the chain's content changes, but not when an equal chain is passed again. */
export function Replay(props: ReplayProps) {
  const content = useMemo(() => JSON.stringify(props.chain), [props.chain]);
  return <Player key={content} {...props} />;
}

function Player({ chain, fill, focusRequest, ...options }: ReplayProps) {
  const element = useRef<HTMLDivElement>(null);
  const wide = useSize(element).width >= WIDE_MIN_WIDTH;
  const fills = wide && fill === true;
  const [scene] = useState(() => buildScene(chain, !prefersReducedMotion()));
  const playback = usePlayback(scene.steps, options);
  const [focus, setFocus] = useState<string[]>();
  const [selected, setSelected] = useState<string>();
  const [detailsOpen, setDetailsOpen] = useState(false);
  const hasSteps = scene.steps.length > 0;

  function selectNode(id: string) {
    setSelected(id);
    setDetailsOpen(true);
  }
  function focusNode(id: string) {
    selectNode(id);
    setFocus([id]);
  }
  function closeDetails() {
    setDetailsOpen(false);
    setSelected(undefined);
    element.current?.querySelector<HTMLElement>(".replay-map")?.focus({ preventScroll: true });
  }
  useEffect(() => {
    if (focusRequest?.details) setDetailsOpen(true);
    if (!focusRequest?.nodeIds) return;
    setFocus(focusRequest.nodeIds);
    setSelected(focusRequest.nodeIds[0]);
  }, [focusRequest]);

  return (
    <div ref={element} class="replay" data-wide={wide ? "" : undefined} data-fills={fills ? "" : undefined}>
      <div class="replay-header">
        <p class="replay-title">
          <strong>{chain.network.label}</strong>
          <span>
            {formatCount(chain.network.nodes.length, "node")}
            {hasSteps && ` · ${formatCount(chain.steps.length, "attacker step")}`}
            {chain.countermoves.length > 0 && ` · ${formatCount(chain.countermoves.length, "response")}`}
          </span>
        </p>
        <NodeSearch scene={scene} onFound={focusNode} />
        <LayerLink chain={chain} />
      </div>
      <NetworkMap
        scene={scene}
        playback={playback}
        fills={fills}
        focus={focus}
        selected={selected}
        onSelect={selectNode}
      >
        {detailsOpen && (
          <NodeDetails scene={scene} id={selected} onSelect={focusNode} onClose={closeDetails} />
        )}
      </NetworkMap>
      {hasSteps && <PlaybackControls scene={scene} playback={playback} />}
      {hasSteps && (
        <div class="replay-side">
          <StepList scene={scene} playback={playback} />
        </div>
      )}
    </div>
  );
}
