// The attacker's path, drawn in screen pixels so that its width is independent of zoom.
import { type Point, toPathData } from "./layout.ts";
import type { Playback } from "./playback.ts";
import { getEdgeKey, type Hop, type TimedStep } from "./timeline.ts";

/** Shorter lines have no space for a technique label. */
const MIN_LABELLED_LENGTH = 26;

interface Props {
  steps: TimedStep[];
  playback: Playback;
  getLine(hop: Hop): Point[];
  /** How far from a node's centre a line starts and ends. */
  clearance: number;
  /** Where along a line its technique sits, from 0 to 1. */
  labelAt: number;
}

export function AttackPath({ steps, ...shared }: Props) {
  const started = steps.slice(0, shared.playback.current.value + 1);
  // An edge traversed twice shows only its latest traversal.
  const latest = new Map(
    started.flatMap((step) => (step.hop ? [[getEdgeKey(step.hop.from, step.hop.to), step]] : [])),
  );
  return (
    <>
      {[...latest].map(([pair, step]) => (
        <HopLine key={pair} step={step} isCurrent={step === started.at(-1)} {...shared} />
      ))}
    </>
  );
}

function HopLine(props: Omit<Props, "steps"> & { step: TimedStep; isCurrent: boolean }) {
  const { step, isCurrent, playback, getLine, clearance, labelAt } = props;
  const { hop, start, arrival, technique } = step;
  if (!hop) return null;
  const line = getLine(hop);
  const totalLength = getLineLength(line);
  const span = totalLength - 2 * clearance;
  const elapsed = isCurrent ? Math.min(1, (playback.position.value - start) / (arrival - start)) : 1;
  const progress = elapsed * elapsed * (3 - 2 * elapsed);
  const drawn = sliceLine(line, clearance, clearance + span * progress);
  const [before, tip] = drawn.slice(-2);
  if (span <= 0 || !before || !tip) return null;
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const middle = sliceLine(line, 0, totalLength * labelAt).at(-1);
  const labelled = technique && middle && progress >= labelAt && span >= MIN_LABELLED_LENGTH;
  return (
    <>
      <svg
        class="replay-hop"
        data-linked={String(hop.linked)}
        data-from={hop.from}
        data-to={hop.to}
        aria-hidden="true"
      >
        <path d={toPathData(drawn)} />
        <polygon points="2,0 -7,-4.5 -7,4.5" transform={`translate(${tip.x} ${tip.y}) rotate(${angle})`} />
      </svg>
      {labelled && (
        <span class="replay-technique replay-on-edge" style={{ left: `${middle.x}px`, top: `${middle.y}px` }}>
          {technique}
        </span>
      )}
    </>
  );
}

function getLineLength(line: Point[]): number {
  return line.reduce((sum, point, index) => sum + getDistance(line[index - 1] ?? point, point), 0);
}

function getDistance(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

/** The part of a line between two distances along it. */
function sliceLine(line: Point[], from: number, to: number): Point[] {
  const part: Point[] = [];
  let travelled = 0;
  line.forEach((b, index) => {
    const a = line[index - 1] ?? b;
    const step = getDistance(a, b);
    const pointAt = (offset: number) => {
      const t = (offset - travelled) / step;
      return { x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t };
    };
    if (step > 0 && travelled + step > from && travelled < to) {
      if (part.length === 0) part.push(pointAt(from));
      part.push(pointAt(Math.min(to, travelled + step)));
    }
    travelled += step;
  });
  return part;
}
