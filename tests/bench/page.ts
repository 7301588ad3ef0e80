// Measures the page's download size for the lobby and a team room, and the replay viewer's rendering.
import { gzipSync } from "node:zlib";
import { launchBrowser } from "../../tooling/browser.ts";
import { withDeployment } from "./fixtures.ts";
import { formatNumber, type Metric, sum } from "./metrics.ts";
import { measureReplay } from "./replay.ts";

const KB = 1000;
/** Long enough for the room's lazy imports to load. */
const SETTLE_MS = 1500;

/** Each static file's gzipped size, by path. API responses are excluded. */
async function measureFirstLoad(url: string, webMcp: boolean): Promise<Map<string, number>> {
  const browser = await launchBrowser({ webMcp });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const files = new Map<string, Promise<Buffer>>();
    page.context().on("response", (response) => {
      const { pathname, protocol } = new URL(response.url());
      if (protocol === "http:" && !pathname.startsWith("/api/") && !files.has(pathname)) {
        files.set(pathname, response.body());
      }
    });
    await page.goto(url, { waitUntil: "networkidle" });
    await page.getByRole("button", { name: "Start an unscripted drill" }).click();
    await page.getByRole("region", { name: "Hypotheses" }).waitFor();
    await page.waitForTimeout(SETTLE_MS);
    const sizes = new Map<string, number>();
    for (const [path, body] of files) sizes.set(path, gzipSync(await body).length);
    return sizes;
  } finally {
    await browser.close();
  }
}

export const measurePageWeight = (): Promise<Metric[]> =>
  withDeployment(async ({ url }) => {
    const measureLoad = async (webMcp: boolean) => {
      const files = [...(await measureFirstLoad(url, webMcp))].sort(([, a], [, b]) => b - a);
      const formatFile = ([path, bytes]: [string, number]) =>
        `${path.replace(/^\/assets\/|-[\w-]{8}(?=\.\w+$)/g, "")} ${formatNumber(bytes / KB)}`;
      return {
        value: sum(files.map(([, bytes]) => bytes)) / KB,
        unit: "KB gzipped",
        goal: { atMost: 60 },
        detail: `${files.length} files: ${files.slice(0, 4).map(formatFile).join(", ")}`,
      };
    };
    return [
      { key: "pageKb", label: "First load of the lobby and a team room", ...(await measureLoad(true)) },
      {
        key: "pageWithoutWebMcpKb",
        label: "The same in a browser without WebMCP",
        ...(await measureLoad(false)),
      },
    ];
  });

export const measureReplayViewer = (): Promise<Metric[]> =>
  withDeployment(async (site) => {
    const { nodes, loadMs, ...frameStats } = await measureReplay(site);
    const toFrameRateMetric = (name: "replay" | "pan", label: string): Metric => ({
      key: `${name}FramesPerSecond`,
      label,
      value: frameStats[name].framesPerSecond,
      unit: "frames/s",
      detail: `p95 frame ${frameStats[name].p95FrameMs} ms, drawn in software`,
    });
    return [
      {
        key: "networkLoadMs",
        label: `A network of ${formatNumber(nodes)} nodes appears`,
        value: loadMs,
        unit: "ms",
      },
      toFrameRateMetric("replay", "A kill chain plays on it"),
      toFrameRateMetric("pan", "It is panned"),
    ];
  });
