// Times each feature through each interface, on a typical input and on a larger one.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../tooling/project.ts";
import { mcpClients } from "../support/mcp-clients.ts";
import { expectOk, getSiteCredentials, type Json, Room, type Site, sendRequest } from "../support/room.ts";
import { buildReleaseCli, saveRecord } from "./cli.ts";
import { withDeployment, withTempDirectory } from "./fixtures.ts";
import { formatNumber, interleaveBatches, type Metric, measureMs, median } from "./metrics.ts";
import { BenchSocket, createEndedRoom, createTeamRoom } from "./room-load.ts";

interface BenchContext {
  site: Site;
  directory: string;
}

type Tasks = Record<string, () => Promise<unknown>>;

/** An input, and the tasks that use it. Tasks are named "feature, interface". */
interface Workload {
  size: number;
  /** Tasks whose cost should not depend on `size`. */
  constant?: Tasks;
  /** Tasks whose cost may be proportional to `size`. */
  linear: Tasks;
  close?(): Promise<unknown>;
}

type PrepareWorkload = (context: BenchContext, isLarge: boolean) => Promise<Workload>;

/** The allowance for noise in a constant-time task. */
const MAX_CONSTANT_GROWTH = 1.5;
const SCENARIO_LIMIT_BYTES = 128 * 1024;

/** Connects over WebSocket, HTTP and MCP, to make the same tool call through each. */
async function connectInterfaces(room: Room) {
  const { person, agent } = room.creator;
  const socket = await BenchSocket.connectToRoom(room, person.token);
  const mcp = await mcpClients["client 2.x"]?.(room.site.url, agent.token);
  assert.ok(mcp);
  const createTasks = (feature: string, name: string, getArgs: (asAgent: boolean) => Json): Tasks => ({
    [`${feature}, WebSocket`]: () => socket.callTool(name, getArgs(false)),
    [`${feature}, HTTP`]: () => agent.callTool(name, getArgs(true)),
    [`${feature}, MCP`]: async () =>
      assert.ok(!(await mcp.callTool({ name, arguments: getArgs(true) })).isError),
  });
  return { createTasks, close: () => Promise.all([socket.close(), mcp.close()]) };
}

/** The large board is at the limits of seats, hypotheses and rebuttals. */
const prepareBoard: PrepareWorkload = async ({ site }, isLarge) => {
  const scale = isLarge ? 10 : 1;
  const size = { seats: 5 * scale, spectators: 0, hypotheses: 2 * scale, rebuttals: 20 * scale };
  const { room, group } = await createTeamRoom(site, size);
  // Closed so that both rooms have the same number of sockets, and only the board differs.
  group.close();
  const { person, agent } = room.creator;
  const { createTasks, close } = await connectInterfaces(room);
  let voteCount = 0;
  // An agent cannot change its person's vote, so they vote on different hypotheses.
  const getVoteArgs = (asAgent: boolean) => ({
    targetId: asAgent ? "h2" : "h1",
    choice: voteCount++ % 2 ? "no" : "yes",
  });
  return {
    size: size.hypotheses + size.rebuttals,
    constant: createTasks("vote", "vote", getVoteArgs),
    linear: {
      ...createTasks("get_room_state", "get_room_state", () => ({})),
      "get_room_state to its last page, HTTP": () => agent.fetchAllPages("get_room_state"),
      "view, HTTP": () => person.get(""),
      "view, WebSocket": async () => (await BenchSocket.connectToRoom(room, person.token)).close(),
    },
    close,
  };
};

const prepareLogs: PrepareWorkload = async ({ site }, isLarge) => {
  const room = await Room.create(site);
  const { createTasks, close } = await connectInterfaces(room);
  const args = { window: isLarge ? "1h" : "5m" };
  return {
    size: isLarge ? 60 : 5,
    linear: {
      ...createTasks("query_logs", "query_logs", () => args),
      "query_logs with a filter, HTTP": () =>
        room.creator.agent.callTool("query_logs", { ...args, filter: "pool" }),
    },
    close,
  };
};

/** Ten times a typical file would exceed the size limit, so the large one is just under it. */
const prepareScenario: PrepareWorkload = async ({ site, directory }, isLarge) => {
  const runCli = buildReleaseCli();
  let source = readFileSync(join(projectRoot, "scenarios/storefront-outage.toml"), "utf8");
  const formatRow = (index: number) =>
    `{ label = "{{@${-60 * index}}}", value = "{{api_a}} ${"settled a batch of orders. ".repeat(6)}" }`;
  const rows = Array.from({ length: 20 }, (_, index) => formatRow(index + 1)).join(",\n");
  for (let index = 0; isLarge && source.length < SCENARIO_LIMIT_BYTES - 2 * rows.length; index++) {
    source += `
[[evidence]]
id = "audit_${index}"
kind = "check"
title = "Order audit ${index}"
source = "Audit log"
about = "The batches that were settled."
cost = 30
rows = [${rows}]
explain = [{ text = "The audit shows nothing unusual." }]
`;
  }
  const file = join(directory, `scenario-${isLarge}.toml`);
  writeFileSync(file, source);
  let uploadCount = 0;
  // The Worker caches parsed scenarios by their text.
  const getUniqueSource = () => `${source}\n# ${uploadCount++}\n`;
  const checkScenario = async () => {
    const response = await sendRequest(site, "POST", "/api/scenarios/check", { body: getUniqueSource() });
    assert.deepEqual(expectOk(response).mistakes, []);
  };
  return {
    size: source.length,
    linear: {
      "check, HTTP": checkScenario,
      "open a room, HTTP": () => Room.create(site, { source: getUniqueSource() }),
      "check and play, CLI": () => runCli("check", file),
    },
  };
};

const prepareAlert: PrepareWorkload = async ({ site }, isLarge) => {
  const alert = JSON.parse(
    readFileSync(join(projectRoot, "scenarios/alerts/WB-2026-0601-0001.json"), "utf8"),
  );
  const typical: Json[] = [...alert.indicators];
  for (let index = typical.length; isLarge && index < 10 * typical.length; index++) {
    const original = typical[index % typical.length];
    const value = original.type === "ip" ? `203.0.113.${index}` : makeUnique(original.value, index);
    alert.indicators.push({ ...original, id: index + 1, value });
  }
  const post = async (path: string, body: unknown) =>
    expectOk(await sendRequest(site, "POST", path, { ...getSiteCredentials(site), body }));
  const runTriage = async () => {
    const room = new Room(site, await post("/api/runs", { alert }));
    const { token } = room.creator.person;
    // The stream ends with the run.
    await sendRequest(site, "GET", `/api/runs/${room.id}/stream`, { token });
    assert.equal(
      expectOk(await sendRequest(site, "GET", `/api/runs/${room.id}`, { token })).status,
      "finished",
    );
  };
  return {
    size: alert.indicators.length,
    linear: {
      "read a file, HTTP": () => post("/api/alerts/read", alert),
      "triage by the rules, HTTP": runTriage,
    },
  };
};

/** Changes only the first two characters, so that a hash or a domain stays well formed. */
const makeUnique = (value: unknown, index: number) =>
  typeof value === "string" ? value.replace(/^\w\w/, String(index).padStart(2, "0")) : value;

const prepareRecord: PrepareWorkload = async ({ site, directory }, isLarge) => {
  const runCli = buildReleaseCli();
  const room = await createEndedRoom(site, isLarge ? 2000 : 200);
  const { person } = room.creator;
  const { text, eventCount, verifyArgs } = await saveRecord(room, directory);
  const verifyRecord = async (path: string) =>
    assert.ok(expectOk(await sendRequest(site, "POST", path, { body: text })).valid);
  const readHistory = async () => {
    for (let from = 0; typeof from === "number"; ) from = (await person.get(`/history?from=${from}`)).next;
  };
  return {
    size: eventCount,
    constant: { "debrief, HTTP": () => person.get("/debrief"), "view, HTTP": () => person.get("") },
    linear: {
      "record, HTTP": () => person.get("/record"),
      "verify, HTTP": () => verifyRecord("/api/verify"),
      "verify with a debrief, HTTP": () => verifyRecord("/api/verify?debrief=1"),
      "verify, CLI": () => runCli(...verifyArgs),
      "fork near the end, HTTP": () => person.post("/fork", { seq: eventCount - 10 }),
      "history, HTTP": readHistory,
      "report, HTTP": () => person.get("/report"),
    },
  };
};

const WORKLOADS: Record<string, [prepare: PrepareWorkload, unit: string, rounds: number]> = {
  board: [prepareBoard, "claims", 9],
  logs: [prepareLogs, "minutes", 9],
  scenario: [prepareScenario, "bytes", 3],
  alert: [prepareAlert, "indicators", 3],
  record: [prepareRecord, "events", 3],
};

/** One part for each workload, so that each can be run alone. */
export const growthParts = Object.fromEntries(
  Object.entries(WORKLOADS).map(([name, [prepare, unit, rounds]]) => {
    async function measureGrowth(context: BenchContext): Promise<Metric[]> {
      const [typical, large] = [await prepare(context, false), await prepare(context, true)];
      const metrics: Metric[] = [];
      for (const complexity of ["constant", "linear"] as const) {
        for (const task of Object.keys(typical[complexity] ?? {})) {
          const timeOnce = (workload: Workload) => async () => [
            await measureMs(() => workload[complexity]?.[task]?.()),
          ];
          const [typicalMs, largeMs] = await interleaveBatches(
            { warmUp: 1, rounds },
            timeOnce(typical),
            timeOnce(large),
          );
          metrics.push({
            key: `${name}: ${task}`,
            label: `${name}: ${task}`,
            value: median(largeMs) / median(typicalMs),
            unit: "×",
            goal: { atMost: complexity === "constant" ? MAX_CONSTANT_GROWTH : large.size / typical.size },
            detail: `${formatNumber(median(typicalMs))} to ${formatNumber(median(largeMs))} ms, for ${formatNumber(typical.size)} to ${formatNumber(large.size)} ${unit}`,
          });
        }
      }
      await Promise.all([typical.close?.(), large.close?.()]);
      return metrics;
    }
    const runPart = () =>
      withTempDirectory((directory) => withDeployment((site) => measureGrowth({ site, directory })));
    return [name, runPart];
  }),
);
