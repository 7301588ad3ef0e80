// The metrics that the benchmark reports, timing utilities, and output formatting.

export type Goal = { atMost: number } | { atLeast: number } | { under: number };

export interface Metric {
  /** The key in `--json` output. */
  key: string;
  label: string;
  value: number;
  unit: string;
  goal?: Goal;
  detail?: string;
}

export function quantile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * fraction)] ?? Number.NaN;
}

export const median = (values: number[]) => quantile(values, 0.5);

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export const formatNumber = (value: number) =>
  value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 100 ? 2 : 0 });

export async function measureMs(task: () => unknown): Promise<number> {
  const started = performance.now();
  await task();
  return performance.now() - started;
}

/** Calls `task` `count` times, one after another, and returns the results. */
export async function runSequentially<T>(count: number, task: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let index = 0; index < count; index++) results.push(await task(index));
  return results;
}

/** Like `runSequentially`, but eight at a time, since setup is mostly I/O. */
export async function runConcurrently<T>(count: number, task: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  const indexes = Array(count).keys();
  const worker = async () => {
    for (const index of indexes) results[index] = await task(index);
  };
  await Promise.all(Array.from({ length: 8 }, worker));
  return results;
}

type Batch = () => Promise<number[]>;

/** Alternates two kinds of batch, swapping their order each round, so that noise and drift affect both. */
export async function interleaveBatches(
  { warmUp, rounds }: { warmUp: number; rounds: number },
  first: Batch,
  second: Batch,
): Promise<[number[], number[]]> {
  const samples: [number[], number[]] = [[], []];
  for (let round = -warmUp; round < rounds; round++) {
    for (const side of round % 2 ? ([1, 0] as const) : ([0, 1] as const)) {
      const batch = await (side ? second : first)();
      if (round >= 0) samples[side].push(...batch);
    }
  }
  return samples;
}

export function isGoalMissed({ value, goal }: Metric): boolean {
  if (!goal) return false;
  if ("atMost" in goal) return !(value <= goal.atMost);
  return !("atLeast" in goal ? value >= goal.atLeast : value < goal.under);
}

function formatGoal(goal: Goal): string {
  if ("atMost" in goal) return `at most ${formatNumber(goal.atMost)}`;
  return "atLeast" in goal ? `at least ${formatNumber(goal.atLeast)}` : `under ${formatNumber(goal.under)}`;
}

export function formatTable(metrics: Metric[]): string {
  const heading = ["Measure", "Figure", "Goal", "Result", "Detail"];
  const rows = metrics.map((metric) => [
    metric.label,
    `${formatNumber(metric.value)} ${metric.unit}`,
    metric.goal ? formatGoal(metric.goal) : "",
    metric.goal ? (isGoalMissed(metric) ? "MISSED" : "met") : "",
    metric.detail ?? "",
  ]);
  const widths = heading.map((_, column) =>
    Math.max(...[heading, ...rows].map((row) => row[column]?.length ?? 0)),
  );
  return [heading, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}
