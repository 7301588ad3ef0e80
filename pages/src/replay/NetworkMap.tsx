// The map: the network, the attack path above it, and the camera.
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { AttackPath } from "./AttackPath.tsx";
import { Callout } from "./Callout.tsx";
import { getFitScale, MARGIN, type Size, useCamera, useSize } from "./camera.ts";
import { IconButton } from "./Icon.tsx";
import { getBounds, type Layout, type Point, toPathData } from "./layout.ts";
import { DETAIL_SCALE, getMarkerSize, NodeMarkers, projectPoint } from "./NodeMarkers.tsx";
import type { Playback } from "./playback.ts";
import type { Scene } from "./scene.ts";

/** Height limits for a map that does not fill its container. */
const HEIGHTS = { min: 360, clusters: 480, max: 900 };
/** The horizontal layout is preferred while its scale is at least this. */
const LEGIBLE_SCALE = 0.7;
/** Browsers render many short paths much faster than one long self-intersecting path. */
const LINES_PER_PATH = 40;
/** A vertical layout needs space for the callout under its last node. */
const CALLOUT_SPACE = 40;
/** A vertical layout that is too tall at this scale is cropped, and follows the current node. */
const VERTICAL_SCALE = 0.8;
/** The part of the viewport that a vertical layout leaves for the headers and the playback controls. */
const RESERVED_HEIGHT = 350;
const PAN_STEP = 80;
const ZOOM_STEP = 1.6;

interface Props {
  scene: Scene;
  playback: Playback;
  fills: boolean;
  /** The nodes to fit in view. Each new array moves the camera. */
  focus?: string[];
  selected?: string;
  onSelect(id: string): void;
  children: ComponentChildren;
}

export function NetworkMap({ scene, playback, fills, focus, selected, onSelect, children }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  const available = { width: size.width, height: fills ? size.height : HEIGHTS.max };
  const layout = chooseLayout(scene.layouts, available);
  const currentNodeId = scene.steps.findLast(
    ({ nodeId }, index) => nodeId && index <= playback.current.value,
  )?.nodeId;
  const currentPoint = currentNodeId === undefined ? undefined : layout.points.get(currentNodeId);
  const height = getNaturalHeight(layout, available);
  const crop = fills || focus ? undefined : getCrop(layout, height, currentPoint);
  const framedPoints = useMemo(() => {
    if (crop) return crop;
    const chain = layout.flow === "clusters" ? scene.steps.flatMap(({ nodeId }) => nodeId ?? []) : [];
    const points = (focus ?? chain).flatMap((id) => layout.points.get(id) ?? []);
    return points.length > 0 ? points : [...layout.points.values()];
  }, [scene, layout, focus, JSON.stringify(crop)]);
  const camera = useCamera(element, size, framedPoints, fills, layout.flow === "down" ? CALLOUT_SPACE : 0);
  const { view } = camera;
  const network = useMemo(() => <Backdrop layout={layout} />, [layout]);
  const fitAll = () => camera.fitPoints([...layout.points.values()]);

  useEffect(() => {
    if (currentPoint && !crop) camera.reveal(currentPoint);
  }, [currentNodeId]);

  const keyHandlers = new Map<string, () => void>([
    ["ArrowLeft", () => camera.panBy(PAN_STEP, 0)],
    ["ArrowRight", () => camera.panBy(-PAN_STEP, 0)],
    ["ArrowUp", () => camera.panBy(0, PAN_STEP)],
    ["ArrowDown", () => camera.panBy(0, -PAN_STEP)],
    ["+", () => camera.zoomBy(ZOOM_STEP)],
    ["=", () => camera.zoomBy(ZOOM_STEP)],
    ["-", () => camera.zoomBy(1 / ZOOM_STEP)],
    ["0", fitAll],
    [" ", playback.toggle],
  ]);
  function onKeyDown(event: KeyboardEvent) {
    const action = keyHandlers.get(event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  const overlayProps = { scene, layout, playback, view, size };
  return (
    <div class="replay-stage" style={{ height: fills ? "auto" : `${height}px` }}>
      <div
        ref={element}
        class="replay-map"
        data-flow={layout.flow}
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the map is panned and zoomed by keyboard
        tabIndex={0}
        aria-label="Network map. Arrow keys pan, plus and minus zoom, 0 fits, space plays."
        onKeyDown={onKeyDown}
      >
        <svg class="replay-backdrop" aria-hidden="true">
          <g transform={view.toString()}>{network}</g>
        </svg>
        <div class="replay-overlay" aria-hidden="true">
          <AttackPath
            steps={scene.steps}
            playback={playback}
            getLine={(hop) => layout.route(hop).map((point) => projectPoint(view, point))}
            clearance={getMarkerSize(view) / 2 + 5}
            labelAt={layout.flow === "down" ? 0.56 : 0.48}
          />
          <NodeMarkers {...overlayProps} selected={selected} onSelect={onSelect} />
          <Callout {...overlayProps} />
        </div>
      </div>
      <div class="replay-zoom">
        <IconButton icon="minus" label="Zoom out" onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => camera.zoomBy(ZOOM_STEP)} />
        <IconButton icon="fit" label="Fit the network" onClick={fitAll} />
      </div>
      {children}
    </div>
  );
}

function Backdrop({ layout }: { layout: Layout }) {
  const dots = [...layout.points.values()].map((point) => [point, point]);
  const renderPaths = (lines: Layout["lines"]) =>
    Array.from({ length: Math.ceil(lines.length / LINES_PER_PATH) }, (_, index) => {
      const batch = lines.slice(index * LINES_PER_PATH, (index + 1) * LINES_PER_PATH);
      return <path key={index} d={batch.map(toPathData).join("")} />;
    });
  return (
    <>
      <g class="replay-edges">{renderPaths(layout.lines)}</g>
      <g class="replay-dots">{renderPaths(dots)}</g>
    </>
  );
}

function chooseLayout(layouts: Layout[], available: Size): Layout {
  // The cluster layout is chosen only if a ranked layout would shrink the nodes to dots.
  const getLegibility = ({ flow, points }: Layout) =>
    Math.min(flow === "clusters" ? DETAIL_SCALE : LEGIBLE_SCALE, getFitScale(points.values(), available));
  return layouts.reduce((best, other) => (getLegibility(other) > getLegibility(best) ? other : best));
}

function getNaturalHeight({ flow, points }: Layout, available: Size): number {
  if (flow === "clusters") return HEIGHTS.clusters;
  const scale = Math.min(getFitScale(points.values(), available), flow === "down" ? VERTICAL_SCALE : 1);
  const height = Math.round(getBounds(points.values()).height * scale + MARGIN.height);
  return Math.max(HEIGHTS.min, flow === "down" ? Math.min(height, innerHeight - RESERVED_HEIGHT) : height);
}

/** Opposite corners of the part of a vertical layout to show around `centre`, unless all of it fits. */
function getCrop(
  { flow, points }: Layout,
  mapHeight: number,
  centre: Point | undefined,
): Point[] | undefined {
  if (flow !== "down") return undefined;
  const { x, y, width, height } = getBounds(points.values());
  const cropHeight = (mapHeight - MARGIN.height) / VERTICAL_SCALE;
  const slack = (height - cropHeight) / 2;
  if (slack < 1) return undefined;
  const cropY = Math.min(y + slack, Math.max(y - slack, centre?.y ?? -Infinity));
  return [-0.5, 0.5].map((side) => ({ x: x + side * width, y: cropY + side * cropHeight }));
}
