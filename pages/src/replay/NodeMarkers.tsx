// The nodes that are rendered as full markers rather than dots.
import type { ZoomTransform } from "d3-zoom";
import { MARGIN, type Size } from "./camera.ts";
import { Icon, KindIcon } from "./Icon.tsx";
import { CELL, type Layout, type Point } from "./layout.ts";
import type { Playback } from "./playback.ts";
import type { Scene } from "./scene.ts";

/** Below this scale, nodes that are not in the chain are rendered as dots. */
export const DETAIL_SCALE = 0.5;

/** Props shared by the layers above the network. */
export interface OverlayProps {
  scene: Scene;
  layout: Layout;
  playback: Playback;
  view: ZoomTransform;
  size: Size;
}

interface Props extends OverlayProps {
  selected?: string;
  onSelect(id: string): void;
}

export function getMarkerSize(view: ZoomTransform): number {
  return 2 * Math.round(Math.min(26, Math.max(14, 23 * view.k)));
}

export function projectPoint(view: ZoomTransform, { x, y }: Point): Point {
  return { x: view.applyX(x), y: view.applyY(y) };
}

export function NodeMarkers({ scene, layout, playback, view, size, selected, onSelect }: Props) {
  const past = scene.steps.slice(0, playback.reached.value + 1);
  const current = scene.steps[playback.current.value];
  const numbers = new Map(
    past.toReversed().flatMap(({ nodeId, number }) => (number ? [[nodeId, number]] : [])),
  );
  const defended = new Set(past.flatMap(({ side, nodeId }) => (side === "responder" ? [nodeId] : [])));
  const detailed = view.k >= DETAIL_SCALE;
  const isVisible = ({ x, y }: Point) =>
    x > -CELL.width && y > -CELL.height && x < size.width + CELL.width && y < size.height + CELL.height;

  const visible = [...layout.points].flatMap(([id, point]) => {
    const notable = id === selected || id === current?.nodeId || numbers.has(id) || defended.has(id);
    if (!detailed && !notable) return [];
    const position = projectPoint(view, point);
    // Only the cluster layout has enough nodes to need culling.
    return layout.flow !== "clusters" || isVisible(position) ? [{ id, position }] : [];
  });
  const nameWidth = (detailed ? view.k : 1) * CELL.width * (layout.flow === "across" ? 1.5 : 1.07);
  const style = {
    "--mark": `${getMarkerSize(view)}px`,
    "--name": `${Math.round(Math.min(nameWidth, MARGIN.width - 4))}px`,
  };
  return (
    <div class="replay-marks" style={style}>
      {visible.map(({ id, position }) => (
        <button
          key={id}
          type="button"
          tabIndex={-1}
          class="replay-mark"
          title={scene.getNodeName(id)}
          data-node={id}
          data-lit={numbers.has(id) ? "" : undefined}
          data-defended={defended.has(id) ? "" : undefined}
          data-selected={id === selected ? "" : undefined}
          data-now={current === past.at(-1) && id === current?.nodeId ? current.side : undefined}
          style={{ left: `${Math.round(position.x)}px`, top: `${Math.round(position.y)}px` }}
          onClick={() => onSelect(id)}
        >
          <KindIcon kind={scene.nodes.get(id)?.kind} />
          {numbers.has(id) && <span class="replay-badge">{numbers.get(id)}</span>}
          {defended.has(id) && (
            <span class="replay-badge replay-shield">
              <Icon name="shield" />
            </span>
          )}
          <span class="replay-name">{scene.getNodeName(id)}</span>
        </button>
      ))}
    </div>
  );
}
