// Measures the latency from the mock model writing a token until a seat's socket receives it.
import assert from "node:assert/strict";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { ServerResponse } from "node:http";
import { startModelServer } from "../support/model-server.ts";
import { expectOk, getSiteCredentials, Room, sendRequest } from "../support/room.ts";
import { withDeployment } from "./fixtures.ts";
import { formatNumber, type Metric, median, quantile } from "./metrics.ts";
import { BenchSocket, withTimeout } from "./room-load.ts";

const WARM_UP_TOKENS = 50;
const TOKEN_COUNT = 250;
/** Fifty tokens a second. */
const TOKEN_GAP_MS = 20;
const REQUEST_CHANNEL = "http.server.request.start";

const words = Array.from(
  { length: WARM_UP_TOKENS + TOKEN_COUNT },
  (_, index) => `qz${String(index).padStart(3, "0")}`,
);

function recordTimes(times: Map<string, number>, text: string): void {
  const now = performance.now();
  for (const word of text.match(/\bqz\d{3}\b/g) ?? []) if (!times.has(word)) times.set(word, now);
}

export async function measureTokenLatency(): Promise<Metric[]> {
  const [writtenAt, receivedAt] = [new Map<string, number>(), new Map<string, number>()];
  const socketReady = Promise.withResolvers<void>();
  const model = await startModelServer(async () => {
    await socketReady.promise;
    // The stream stalls so that no word can arrive in the finished turn instead of as a preview.
    return { text: words.join(" "), frameDelayMs: TOKEN_GAP_MS, fault: "stall" };
  });
  const instrumentWrites = (message: unknown) => {
    const { response } = message as { response: ServerResponse };
    response.write = new Proxy(response.write, {
      apply(write, self, args) {
        recordTimes(writtenAt, String(args[0]));
        return Reflect.apply(write, self, args);
      },
    });
  };
  subscribe(REQUEST_CHANNEL, instrumentWrites);
  try {
    await withDeployment(
      async (site) => {
        const body = { alertId: "WB-2026-0601-0001" };
        const room = new Room(
          site,
          expectOk(await sendRequest(site, "POST", "/api/runs", { ...getSiteCredentials(site), body })),
        );
        const socket = await BenchSocket.connectToRoom(room, room.creator.person.token);
        socketReady.resolve();
        await withTimeout(
          socket.waitForFrame((frame) => {
            recordTimes(receivedAt, frame);
            return receivedAt.size === words.length;
          }),
        );
      },
      { vars: { agent: model.getAgentVars() } },
    );
  } finally {
    unsubscribe(REQUEST_CHANNEL, instrumentWrites);
    await model.stop();
  }
  assert.equal(writtenAt.size, words.length);
  const delays = words
    .slice(WARM_UP_TOKENS)
    .map((word) => Number(receivedAt.get(word)) - Number(writtenAt.get(word)));
  return [
    {
      key: "modelTokenP50Ms",
      label: "A model's token reaches a seat's socket, p50",
      value: median(delays),
      unit: "ms",
      goal: { under: 10 },
      detail: `p99 ${formatNumber(quantile(delays, 0.99))} ms; ${TOKEN_COUNT} tokens from a mock model, loopback included`,
    },
  ];
}
