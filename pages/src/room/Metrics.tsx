import "./metrics.css";
import { useId, useState } from "preact/hooks";
import { useRoom } from "../client/room.ts";
import type { Mark, MetricView } from "../generated/engine.ts";
import { formatMetric, formatScenarioTime } from "../ui/format.ts";
import {
  ALERT_X_PERCENT,
  createTimeScale,
  createValueScale,
  getNormalTolerance,
  getPointsInRange,
  interpolateValue,
} from "./chart-scales.ts";

/** One chart per metric on a shared time axis, with markers for actions and simulation events. */
export function Metrics() {
  const { view, worldMs } = useRoom();
  const [hoverMs, setHoverMs] = useState<number | null>(null);
  const { situation, incident } = view.value;
  if (!situation?.metrics.length || !incident) return null;
  const nowMs = worldMs.value;
  const marks = situation.marks.filter((mark) => mark.worldMs <= nowMs);
  const chartProps = { marks, nowMs, hoverMs, onHover: setHoverMs, startsAt: incident.startsAt };
  const fromMs = Math.min(...situation.metrics.map((metric) => metric.line[0]?.[0] ?? 0));
  return (
    <section class="panel metrics" aria-label="Metrics">
      <div class="metric-grid">
        {situation.metrics.map((metric) => (
          <MetricChart key={metric.id} metric={metric} fromMs={fromMs} {...chartProps} />
        ))}
      </div>
      {marks.length > 0 && (
        <ol class="metric-marks small">
          {marks.map((mark, index) => (
            <li key={`${mark.worldMs} ${mark.label}`}>
              <span class={`mark-pin ${mark.action ? "action" : ""}`}>{index + 1}</span>
              <time class="muted">{formatScenarioTime(incident.startsAt, mark.worldMs)}</time>
              {mark.label}
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}

interface ChartProps {
  metric: MetricView;
  marks: Mark[];
  startsAt: string;
  fromMs: number;
  nowMs: number;
  hoverMs: number | null;
  onHover(ms: number | null): void;
}

function MetricChart({ metric, marks, startsAt, fromMs, nowMs, hoverMs, onHover }: ChartProps) {
  const { label, line, normal, unit } = metric;
  const points = getPointsInRange(line, fromMs, nowMs);
  const [{ x, msAt, toMs }, y] = [createTimeScale(fromMs, nowMs), createValueScale(points, normal)];
  const [tolerance, gradientId] = [getNormalTolerance(points, normal), useId()];
  const [above, below] = [`${y(normal + tolerance)}%`, `${y(normal - tolerance)}%`];
  const displayedMs = hoverMs ?? nowMs;
  const value = interpolateValue(line, displayedMs);
  const path = points.map(([ms, value]) => `${x(ms)},${y(value)}`).join(" ");
  const handlePointerMove = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    onHover(msAt(((clientX - left) / width) * 100));
  };
  return (
    <figure class={`metric ${Math.abs(value - normal) > tolerance ? "abnormal" : ""}`} aria-label={label}>
      <figcaption>
        <span class="label">{label}</span>
        <strong class="tabular-nums">{formatMetric(value, unit)}</strong>
        <span class="muted small tabular-nums">
          {hoverMs === null
            ? `normal ${formatMetric(normal, unit)}`
            : `at ${formatScenarioTime(startsAt, hoverMs)}`}
        </span>
      </figcaption>
      <div
        class="metric-plot"
        aria-hidden="true"
        onPointerMove={handlePointerMove}
        onPointerLeave={() => onHover(null)}
      >
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <linearGradient id={gradientId} gradientUnits="userSpaceOnUse" x2="0" y2="100">
            <stop offset={above} />
            <stop offset={above} class="normal" />
            <stop offset={below} class="normal" />
            <stop offset={below} />
          </linearGradient>
          <polygon points={`0,${y(normal)} ${path} ${x(nowMs)},${y(normal)}`} />
          <line x1={ALERT_X_PERCENT} x2={ALERT_X_PERCENT} y1="12" y2="100" />
          <line x1="0" x2="100" y1={y(normal)} y2={y(normal)} />
          <polyline points={path} stroke={`url(#${gradientId})`} />
        </svg>
        {marks.map((mark, index) => (
          <span
            key={`${mark.worldMs} ${mark.label}`}
            class="metric-mark"
            style={{ left: `${x(mark.worldMs)}%` }}
          >
            <span class={`mark-pin ${mark.action ? "action" : ""}`}>{index + 1}</span>
          </span>
        ))}
        <span class="metric-dot" style={{ left: `${x(displayedMs)}%`, top: `${y(value)}%` }} />
      </div>
      <div class="metric-axis muted tabular-nums" aria-hidden="true">
        <span>{formatScenarioTime(startsAt, fromMs).slice(0, 5)}</span>
        <span style={{ left: `${ALERT_X_PERCENT}%` }}>
          <span class="metric-alert-label">alert </span>
          {formatScenarioTime(startsAt, 0).slice(0, 5)}
        </span>
        <span>{formatScenarioTime(startsAt, toMs).slice(0, 5)}</span>
      </div>
    </figure>
  );
}
