// Measures a 2,000-node network's load time, and the frame rate while a kill chain plays on it.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { launchBrowser } from "../../tooling/browser.ts";
import { generateEnterpriseNetwork } from "../support/networks.ts";
import { createVigilClient } from "../support/vigil.ts";
import { quantile } from "./metrics.ts";

const STEP_COUNT = 12;
const DWELL_MS = 500;
/** A longer frame means that a 60 Hz display dropped one. */
const LATE_FRAME_MS = 25;

export interface FrameStats {
  framesPerSecond: number;
  p95FrameMs: number;
  lateFrameShare: number;
}

export interface ReplayMetrics {
  nodes: number;
  edges: number;
  /** From sending `ui-network-load` until the browser has drawn the network. The median of three. */
  loadMs: number;
  replay: FrameStats;
  /** While the whole network is panned. */
  pan: FrameStats;
}

export async function measureReplay(
  deployment: { url: string; adminSecret?: string },
  nodeCount = 2000,
): Promise<ReplayMetrics> {
  const vigil = await createVigilClient(deployment);
  const network = generateEnterpriseNetwork(nodeCount);
  assert.equal((await vigil.putNetwork("enterprise", network)).status, 200);
  const browser = await launchBrowser({ webMcp: false });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const loadTimes = [];
    for (let run = 0; run < 3; run++) {
      await vigil.callTool("ui-network-load", { networkId: "net-123" });
      await page.goto(await vigil.createFrameUrl());
      await page.locator(".replay-mark").first().waitFor();
      const started = performance.now();
      await vigil.callTool("ui-network-load", { networkId: "enterprise" });
      await page.waitForFunction(() => document.querySelector("[data-flow=clusters] .replay-dots path"));
      // A screenshot cannot return before the frame has been rasterised.
      await page.screenshot({ clip: { x: 640, y: 400, width: 1, height: 1 } });
      loadTimes.push(performance.now() - started);
    }

    const pan = await measureFrames(page, async () => {
      await page.mouse.move(400, 400);
      await page.mouse.down();
      await page.mouse.move(700, 500, { steps: 60 });
      await page.mouse.up();
    });

    const steps = Array.from({ length: STEP_COUNT }, (_, index) => ({
      node_id: `n${(index * 331) % nodeCount}`,
      timestamp: "2026-04-28T11:00:00Z",
      technique: "T1021.002",
      dwell_ms: DWELL_MS,
    }));
    assert.equal(
      (await vigil.callTool("ui-killchain-replay", { networkId: "enterprise", steps })).isError,
      false,
    );
    await page.locator("[data-lit]").first().waitFor();
    const replay = await measureFrames(page, () => page.locator("[aria-label='Play again']").waitFor());

    const loadMs = Math.round(quantile(loadTimes, 0.5));
    return { nodes: network.nodes.length, edges: network.edges.length, loadMs, replay, pan };
  } finally {
    await browser.close();
  }
}

async function measureFrames(page: Page, action: () => Promise<void>): Promise<FrameStats> {
  const recorder = await page.evaluateHandle(() => {
    const recorder = { times: [] as number[], on: true };
    requestAnimationFrame(function recordFrame(time) {
      recorder.times.push(time);
      if (recorder.on) requestAnimationFrame(recordFrame);
    });
    return recorder;
  });
  await action();
  const times = await recorder.evaluate((recorder) => Object.assign(recorder, { on: false }).times);
  const frameTimes = times.slice(1).map((time, index) => time - (times[index] ?? time));
  return {
    framesPerSecond: Math.round(
      (1000 * frameTimes.length) / frameTimes.reduce((sum, frameTime) => sum + frameTime, 0),
    ),
    p95FrameMs: Number(quantile(frameTimes, 0.95).toFixed(1)),
    lateFrameShare: Number(
      (frameTimes.filter((frameTime) => frameTime > LATE_FRAME_MS).length / frameTimes.length).toFixed(3),
    ),
  };
}
