// The callout beside the current node.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Size } from "./camera.ts";
import type { Point } from "./layout.ts";
import { getMarkerSize, type OverlayProps, projectPoint } from "./NodeMarkers.tsx";
import { splitTimestamp } from "./timeline.ts";

const NAME_HEIGHT = 42;
const GAP = 13;
const EDGE_MARGIN = 6;
/** The callout wraps to the narrower width if that avoids covering other nodes. */
const MAX_WIDTHS = ["", "160px"];
/** Selectors for what the callout should not cover, each with a weight. */
const OBSTACLES = [
  [".replay-mark, .replay-name", 1],
  ["[data-lit], [data-lit] > .replay-name, .replay-on-edge, .replay-zoom", 4],
  ["[data-now]", 20],
] as const;

interface Placement extends Point, Size {
  maxWidth: string;
}

export function Callout({ scene, layout, playback, view, size }: OverlayProps) {
  const element = useRef<HTMLDivElement>(null);
  const index = playback.reached.value;
  const step = index === playback.current.value ? scene.steps[index] : undefined;

  // Its size depends on its text, so it is positioned after measuring.
  useLayoutEffect(() => {
    const [callout, stage] = [element.current, element.current?.closest(".replay-stage")];
    if (!callout || !stage) return;
    const point = step?.nodeId === undefined ? undefined : layout.points.get(step.nodeId);
    const node = point ? projectPoint(view, point) : { x: size.width / 2, y: size.height };
    const placements = MAX_WIDTHS.flatMap((maxWidth) => {
      callout.style.maxWidth = maxWidth;
      const calloutSize = { width: callout.offsetWidth, height: callout.offsetHeight };
      return listPositions(node, getMarkerSize(view) / 2, calloutSize, size).map((position) => ({
        ...position,
        ...calloutSize,
        maxWidth,
      }));
    });
    const { x, y, maxWidth } = findLeastOverlapping(placements, stage);
    const isVisible = node.x >= 0 && node.y >= 0 && node.x <= size.width && node.y <= size.height;
    Object.assign(callout.style, {
      maxWidth,
      left: `${x}px`,
      top: `${y}px`,
      visibility: isVisible ? "" : "hidden",
    });
  });

  if (!step) return null;
  return (
    <div key={index} ref={element} class="replay-callout" data-side={step.side}>
      <span class="replay-meta">
        <time>{splitTimestamp(step.timestamp).time}</time>
        {step.technique && <span class="replay-technique">{step.technique}</span>}
      </span>
      {step.label && <span class="replay-label">{step.label}</span>}
    </div>
  );
}

/** Candidate top-left corners inside the stage, in order of preference. */
function listPositions(node: Point, radius: number, { width, height }: Size, stage: Size): Point[] {
  const clamp = (value: number, available: number) =>
    Math.round(Math.max(EDGE_MARGIN, Math.min(value, available - EDGE_MARGIN)));
  const columns = [node.x - width / 2, node.x + radius + GAP, node.x - radius - GAP - width];
  const rows = [node.y - radius - GAP - height, node.y + radius + NAME_HEIGHT, node.y - height / 2];
  return columns.flatMap((x) =>
    rows.map((y) => ({ x: clamp(x, stage.width - width), y: clamp(y, stage.height - height) })),
  );
}

function findLeastOverlapping(placements: Placement[], stage: Element): Placement {
  const origin = stage.getBoundingClientRect();
  const obstacles = OBSTACLES.flatMap(([selector, weight]) =>
    [...stage.querySelectorAll(selector)].map((element) => ({
      box: element.getBoundingClientRect(),
      weight,
    })),
  );
  const getOverlap = (from: number, length: number, start: number, end: number) =>
    Math.max(0, Math.min(from + length, end) - Math.max(from, start));
  const getOverlapCost = ({ x, y, width, height }: Placement) =>
    obstacles.reduce(
      (sum, { box, weight }) =>
        sum +
        weight *
          getOverlap(origin.x + x, width, box.left, box.right) *
          getOverlap(origin.y + y, height, box.top, box.bottom),
      0,
    );
  return placements.reduce((best, other) => (getOverlapCost(other) < getOverlapCost(best) ? other : best));
}
