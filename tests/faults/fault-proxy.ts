// Controls proxy-worker.js: injects faults into requests to a World or tenant, and records the writes.
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Counter } from "./counter.ts";
import type { SeededRandom } from "./random.ts";
import type { RuntimeKiller } from "./runtime-killer.ts";

export const PROXY_SERVICE = "fault-proxy";

interface ProxiedRequest {
  method: string;
  path: string;
  body: string;
  /** Set once the target Worker has responded. */
  status?: number;
}

/** A write that was forwarded to the target Worker. */
export interface RecordedWrite {
  roomId: string;
  /** For a World: its whole list of actions. */
  actionIds?: string[];
  /** For a tenant: the approval id in the write's description. */
  approval?: string;
}

/** Writes the proxy Worker and its config into `directory`. */
export async function startFaultProxy(
  directory: string,
  random: SeededRandom,
  killer: RuntimeKiller,
  counter: Counter,
) {
  const writes: RecordedWrite[] = [];

  async function chooseFault(proxied: ProxiedRequest): Promise<string> {
    const system = { worlds: "World", "v3.0": "tenant" }[proxied.path.split("/")[1] ?? ""];
    if (!system) return "";
    const [write, hasResponse] = [parseWrite(proxied), proxied.status !== undefined];
    const hasAction = write?.approval || write?.actionIds?.length;
    const point = hasResponse ? "written" : "sending";
    if (write && hasAction && (proxied.status ?? 0) < 300 && killer.killIfArmed(point, write.roomId))
      return "";
    const fault = hasResponse
      ? random.pickFault({ slow: 3, disconnected: 4, truncated: 2 })
      : random.pickFault({ slow: 3, failing: 4, limited: 2 });
    if (fault) counter.increment(`${system} ${fault}`);
    // One delay in 20 exceeds the room's timeout for its World.
    if (fault === "slow") await sleep(random.nextInt(20) ? random.nextInt(1_000) : 9_000);
    if (write && !hasResponse && (!fault || fault === "slow")) writes.push(write);
    return fault ?? "";
  }

  const server = createServer((request, response) => {
    json(request).then(
      async (proxied) => response.end(await chooseFault(proxied as ProxiedRequest)),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const config = join(directory, "wrangler.json");
  cpSync(join(import.meta.dirname, "proxy-worker.js"), join(directory, "proxy-worker.js"));
  const workerConfig = {
    name: PROXY_SERVICE,
    main: "proxy-worker.js",
    compatibility_date: "2026-10-01",
    services: [{ binding: "TARGET", service: "countersign-target" }],
    vars: { CONTROLLER_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
  };
  writeFileSync(config, JSON.stringify(workerConfig));
  return { writes, config, stop: () => server.close().closeAllConnections() };
}

function parseWrite({ method, path, body }: ProxiedRequest): RecordedWrite | undefined {
  const [, worldId] = /^\/worlds\/(\w+)\/deeds$/.exec(path) ?? [];
  if (worldId && method === "PUT") {
    const actions: { kind: { choose: { choice: string } } }[] = JSON.parse(body);
    return { roomId: worldId, actionIds: actions.map(({ kind }) => kind.choose.choice) };
  }
  const [, roomId, approval] = /\[(r\w+)\/(a\d+)\]/.exec(body) ?? [];
  return roomId && path.startsWith("/v3.0/") ? { roomId, approval } : undefined;
}
