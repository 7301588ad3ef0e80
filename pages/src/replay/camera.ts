// Pan and zoom. The camera refits its target on resize, until the user moves it.
import { select } from "d3-selection";
import "d3-transition";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { getBounds, type Point } from "./layout.ts";

export interface Size {
  width: number;
  height: number;
}

interface ElementRef {
  current: HTMLDivElement | null;
}

/** Space around the outermost nodes for their names and callouts. */
export const MARGIN = { width: 124, height: 170 };
const MAX_FIT_SCALE = 1.2;
const SCALE_EXTENT: [number, number] = [0.005, 2.5];
const TRANSITION_MS = 450;

export function prefersReducedMotion(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

export function useSize(element: ElementRef): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observed = element.current;
    if (!observed) return;
    const measure = () => setSize({ width: observed.clientWidth, height: observed.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(observed);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return size;
}

export function getFitScale(points: Iterable<Point>, size: Size): number {
  const box = getBounds(points);
  const scale = (side: keyof Size) => (size[side] - MARGIN[side]) / Math.max(box[side], 1);
  return Math.max(SCALE_EXTENT[0], Math.min(scale("width"), scale("height"), MAX_FIT_SCALE));
}

/**
 * Unless `ownsScrolling`, wheel and one-finger gestures scroll the page instead. `target` is centred
 * `offsetY` pixels above the middle.
 */
export function useCamera(
  element: ElementRef,
  size: Size,
  target: Point[],
  ownsScrolling: boolean,
  offsetY: number,
) {
  const [view, setView] = useState<ZoomTransform>(zoomIdentity);
  const fitted = useRef<Point[] | undefined>(undefined);
  const behaviour = useMemo(() => zoom<HTMLDivElement, unknown>().scaleExtent(SCALE_EXTENT), []);
  const selectElement = () => select(element.current as HTMLDivElement);
  const startTransition = () =>
    selectElement()
      .transition()
      .duration(prefersReducedMotion() ? 0 : TRANSITION_MS);

  useLayoutEffect(() => {
    behaviour
      .filter((event: WheelEvent | TouchEvent | MouseEvent) => {
        if (event.type === "wheel") return ownsScrolling || event.ctrlKey || event.metaKey;
        return "touches" in event ? ownsScrolling || event.touches.length > 1 : event.button === 0;
      })
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        if (sourceEvent) fitted.current = undefined;
        setView(transform);
      });
    selectElement().call(behaviour);
  }, [ownsScrolling]);

  function fitPoints(points: Point[], animate: boolean) {
    fitted.current = points;
    const { x, y } = getBounds(points);
    const centred = zoomIdentity.translate(size.width / 2, size.height / 2 - offsetY);
    const transform = centred.scale(getFitScale(points, size)).translate(-x, -y);
    if (animate) startTransition().call(behaviour.transform, transform);
    else selectElement().call(behaviour.transform, transform);
  }

  const previous = useRef({ size, target: undefined as Point[] | undefined });
  useLayoutEffect(() => {
    const before = previous.current;
    previous.current = { size, target };
    if (before.target !== target) fitPoints(target, before.target !== undefined && before.size === size);
    else if (fitted.current) fitPoints(fitted.current, false);
  }, [size, target]);

  return {
    view,
    fitPoints: (points: Point[]) => fitPoints(points, true),
    zoomBy(factor: number) {
      fitted.current = undefined;
      startTransition().call(behaviour.scaleBy, factor);
    },
    panBy(x: number, y: number) {
      fitted.current = undefined;
      selectElement().call(behaviour.translateBy, x / view.k, y / view.k);
    },
    /** Pans only if `point` is outside the viewport. */
    reveal(point: Point) {
      const [x, y] = view.apply([point.x, point.y]);
      if (fitted.current?.includes(point) || (x > 0 && x < size.width && y > 0 && y < size.height)) return;
      fitted.current = undefined;
      startTransition().call(behaviour.translateTo, point.x, point.y);
    },
  };
}
