// Plays rooms of every mode on a private deployment while its runtime is killed repeatedly, then audits them.
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Deployment, startDeployment } from "../../tooling/deployment.ts";
import { startModelServer } from "../support/model-server.ts";
import { expectOk, sendRequest } from "../support/room.ts";
import { TriageRun } from "../support/triage.ts";
import { type AuditInput, auditRoom, didKillHitTarget, findEvents } from "./audit.ts";
import { retryUntilSuccess } from "./client.ts";
import { Counter } from "./counter.ts";
import { PROXY_SERVICE, type RecordedWrite, startFaultProxy } from "./fault-proxy.ts";
import { createFlakyScript } from "./flaky-model.ts";
import { SeededRandom } from "./random.ts";
import { type Kill, RuntimeKiller } from "./runtime-killer.ts";
import { playCoachedRoom, playTeamRoom, playTriageRun, type WorkloadResult } from "./workloads.ts";

export interface FaultRunOptions {
  killCount: number;
  seed: number;
  /** The number of concurrent rooms of each mode. */
  roomsPerMode: number;
  onKill?: (kill: Kill) => void;
}

export interface FaultRunResult {
  counter: Counter;
  problems: string[];
  rooms: AuditInput[];
}

export async function runFaultInjection({
  killCount,
  seed,
  roomsPerMode,
  onKill = () => {},
}: FaultRunOptions): Promise<FaultRunResult> {
  const [counter, killer, roomIdsByNote] = [new Counter(), new RuntimeKiller(), new Map<string, string>()];
  await using cleanup = new AsyncDisposableStack();
  const directory = cleanup.use(mkdtempDisposableSync(join(tmpdir(), "countersign-faults-"))).path;
  const stop = (server: { stop(): unknown }) => server.stop() as Promise<void>;
  const faultProxy = cleanup.adopt(
    await startFaultProxy(directory, new SeededRandom(seed, "relay"), killer, counter),
    stop,
  );
  const model = cleanup.adopt(await startModelServer(), stop);
  model.script = createFlakyScript(model, roomIdsByNote, new SeededRandom(seed, "model"), killer, counter);
  const options = { vars: { agent: model.getAgentVars() }, extraConfigs: [faultProxy.config] };
  const site = cleanup.adopt(await startDeployment(options), stop);
  await routeThroughProxy(site);

  const [results, problems]: [WorkloadResult[], string[]] = [[], []];
  let isStopping = false;
  const workloads = Array.from({ length: roomsPerMode }, () => [
    playTeamRoom,
    playCoachedRoom,
    playTriageRun,
  ]).flat();
  const running = workloads.map(async (play, index) => {
    const context = {
      site,
      killer,
      roomIdsByNote,
      counter,
      random: new SeededRandom(seed, index),
      isStopping: () => isStopping,
    };
    try {
      while (!isStopping) results.push(await play(context));
    } catch (error) {
      problems.push(`${play.name} failed. ${error}`);
    }
  });
  await killer
    .runKills(site, killCount, new SeededRandom(seed, "kills"), onKill)
    .finally(() => (isStopping = true));
  await Promise.all(running);

  const rooms: AuditInput[] = [];
  for (const result of results) rooms.push(await collectAuditInput(result, faultProxy.writes));
  for (const room of rooms) {
    problems.push(...Array.from(auditRoom(room), (finding) => `Room ${room.room.id}: ${finding}`));
    countOutcomes(room, counter);
  }
  for (const kill of killer.kills) {
    const room = rooms.find(({ room }) => room.id === kill.target?.roomId);
    counter.increment(`kills aimed: ${kill.target?.point ?? "at random"}`);
    if (room && didKillHitTarget(kill, room)) counter.increment(`kills landed: ${kill.target?.point}`);
  }
  counter.increment(
    "restarts of the runtime by wrangler",
    site.readLogs().match(/is being restarted/g)?.length ?? 0,
  );
  counter.increment("restarts of wrangler", killer.wranglerExitCount);
  for (const [line] of site.readLogs().matchAll(/.*(panicked|RuntimeError|room_failed).*/g))
    problems.push(line);
  return { counter, problems, rooms };
}

/** Points the target binding at the proxy, in the deployment's own copy of the room Worker's config. */
async function routeThroughProxy(site: Deployment): Promise<void> {
  const config = join(dirname(site.logFile), "worker-room", "wrangler.toml");
  writeFileSync(config, readFileSync(config, "utf8").replace('"countersign-target"', `"${PROXY_SERVICE}"`));
  await site.restart();
}

function collectAuditInput(result: WorkloadResult, writes: RecordedWrite[]): Promise<AuditInput> {
  const { room } = result;
  return retryUntilSuccess(`the record of ${room.id}`, async () => {
    const record = await room.creator.person.send("GET", "/record");
    const verifyRequest = { token: room.site.adminSecret, body: record.text };
    return {
      ...result,
      log: expectOk(record).events,
      verification: expectOk(await sendRequest(room.site, "POST", "/api/verify", verifyRequest)),
      writes: writes.filter((write) => write.roomId === room.id),
      tenantWriteCounts: room instanceof TriageRun ? (await room.getTenant()).writes : undefined,
    };
  });
}

function countOutcomes(
  { log, sent, views, finalRunState, verification, tenantWriteCounts = {} }: AuditInput,
  counter: Counter,
): void {
  counter.increment(`rooms: ${log[0].command.open.mode}`);
  counter.increment("records verified", Number(verification.valid));
  counter.increment("records' entries", log.length);
  counter.increment("views compared", views.length);
  if (finalRunState) counter.increment(`runs ${finalRunState.status}`);
  for (const { result } of sent)
    counter.increment(result.ok ? "commands acknowledged" : `commands refused: ${result.error?.code}`);
  for (const writes of Object.values(tenantWriteCounts)) counter.increment("tenant writes counted", writes);
  for (const { type, outcome } of findEvents(log, "action_confirmed", "action_failed", "action_settled")) {
    counter.increment(
      outcome ? `actions on a tenant ${outcome}` : `actions on a World ${type.replace("action_", "")}`,
    );
  }
}
