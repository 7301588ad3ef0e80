type Point = [ms: number, value: number];

/** Linear between the points of `line`, and constant outside them. */
export function interpolateValue(line: Point[], atMs: number): number {
  const [before, after] = [line.findLast(([ms]) => ms <= atMs), line.find(([ms]) => ms > atMs)];
  if (!before || !after) return (before ?? after)?.[1] ?? 0;
  return before[1] + ((after[1] - before[1]) * (atMs - before[0])) / (after[0] - before[0]);
}

/** Includes a point at 0 ms (the alert), where the time axis changes scale. */
export function getPointsInRange(line: Point[], fromMs: number, toMs: number): Point[] {
  const times = [fromMs, 0, toMs, ...line.map(([ms]) => ms).filter((ms) => ms > fromMs && ms < toMs)];
  return times.sort((a, b) => a - b).map((ms) => [ms, interpolateValue(line, ms)]);
}

/** Only affects colour: a value counts as normal within 10% of its largest deviation. */
export function getNormalTolerance(points: Point[], normal: number): number {
  return Math.max(1, ...points.map(([, value]) => Math.abs(value - normal))) / 10;
}

/** The alert's x position. Earlier time is compressed, so that a recovery lasting seconds is visible. */
export const ALERT_X_PERCENT = 40;
const MIN_SPAN_MS = 60_000;

export function createTimeScale(fromMs: number, nowMs: number) {
  const toMs = Math.max(nowMs, MIN_SPAN_MS);
  const axis: Point[] = [
    [fromMs, 0],
    [0, ALERT_X_PERCENT],
    [toMs, 100],
  ];
  const inverse = axis.map(([ms, x]): Point => [x, ms]);
  return {
    toMs,
    x: (ms: number) => interpolateValue(axis, ms),
    msAt: (x: number) => Math.min(nowMs, interpolateValue(inverse, x)),
  };
}

/** Maps a value to a percentage of the plot's height, leaving space above for markers. */
export function createValueScale(points: Point[], normal: number): (value: number) => number {
  const maxValue = Math.max(1, normal, ...points.map(([, value]) => value));
  return (value) => 96 - (value / maxValue) * 72;
}
