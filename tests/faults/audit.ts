// Checks a room's record against what its clients sent and received, and what its World or tenant received.
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../support/room.ts";
import type { SentCommand } from "./client.ts";
import { Counter } from "./counter.ts";
import type { RecordedWrite } from "./fault-proxy.ts";
import { AUTO_BLOCKED_IP, TURNS } from "./flaky-model.ts";
import type { Kill } from "./runtime-killer.ts";
import type { WorkloadResult } from "./workloads.ts";

export interface AuditInput extends WorkloadResult {
  log: Json[];
  verification: Json;
  writes: RecordedWrite[];
  /** The simulated tenant's own count of each kind of write. */
  tenantWriteCounts?: Record<string, number>;
}

type Findings = Generator<string>;

const READ_TOOLS = ["run_check", "run_diagnostic"];
const ACTION_KIND_BY_OPERATION = {
  addBlock: "block",
  isolate: "isolate",
  updateAlert: "write_back",
  addNote: "write_back",
};

export function* auditRoom(input: AuditInput): Findings {
  const { verification } = input;
  if (!verification.valid || !verification.rescored)
    yield `its record does not verify: ${verification.reason}`;
  yield* auditCommands(input);
  yield* auditApprovals(input);
  yield* input.finalRunState ? auditTenantWrites(input) : auditWorldWrites(input);
  yield* auditViews(input);
  if (input.finalRunState) yield* auditTriageRun(input);
}

export const findEvents = (log: Json[], ...types: string[]): Json[] =>
  log
    .flatMap(({ events, at, seq }) => events.map((event: Json) => ({ ...event, at, seq })))
    .filter(({ type }) => types.includes(type));

/** Whether the log shows that the kill happened between the two events that bound its kill point. */
export function didKillHitTarget({ at, target }: Kill, { log }: AuditInput): boolean {
  if (target?.point === "thinking") {
    const next = log.find(
      (entry) => entry.at > at && entry.events.some(({ type }: Json) => /^model_/.test(type)),
    );
    return Boolean(next?.command.report?.turn ?? next?.command.report?.failure);
  }
  const extraEndTypes = target?.point === "approved" ? ["action_sent"] : [];
  const endEvents = findEvents(log, ...extraEndTypes, "action_confirmed", "action_failed", "action_settled");
  const startEvents = findEvents(log, "approval_granted", "ran_unattended").filter((event) => event.at <= at);
  const findEnd = (approval: string) => endEvents.find((event) => event.approval === approval);
  return startEvents.some(({ approval }) => findEnd(approval)?.at > at);
}

function getCallKey(seat: string, origin: string, name: string, args: object): string {
  const definedArgs = Object.entries(args).filter(([, value]) => value != null);
  return `${seat} ${origin} ${name} ${JSON.stringify(definedArgs.sort())}`;
}

/** The calls that took effect. Gate denials are excluded, since they are logged once for each duplicate. */
function listAppliedCalls(log: Json[]): Omit<SentCommand, "result">[] {
  const isDenied = ({ type, answer }: Json) => type === "apply_refused" || answer === "refuse";
  return log
    .filter(({ events }) => !events.some(isDenied))
    .flatMap(({ actor, command }) =>
      Object.entries(command.call ?? command.consulted?.call ?? {}).map(([name, args]) => ({
        ...actor,
        name,
        args,
      })),
    );
}

function* auditCommands({ log, sent }: AuditInput): Findings {
  const [logged, acknowledged, attempted] = [new Counter(), new Counter(), new Counter()];
  const seats = new Set(sent.map(({ seat }) => seat));
  for (const { seat, origin, name, args } of listAppliedCalls(log)) {
    if (seats.has(seat)) logged.increment(getCallKey(seat, origin, name, args));
  }
  for (const { seat, origin, name, args, result } of sent) {
    if (!READ_TOOLS.includes(name)) {
      attempted.increment(getCallKey(seat, origin, name, args));
      if (result.ok) acknowledged.increment(getCallKey(seat, origin, name, args));
    } else if (result.data?.observationId) {
      const observed = findEvents(log, "observed").find(
        (event) => event.observation === result.data.observationId,
      );
      if (observed?.request.query.id !== Object.values(args)[0]) yield `lost ${result.data.observationId}`;
    }
  }
  for (const [call, count] of acknowledged) if (logged.getCount(call) < count) yield `lost ${call}`;
  for (const [call, count] of logged)
    if (count > attempted.getCount(call)) yield `logged ${count} times: ${call}`;
}

/** The action that each approval was first requested for, by approval id. */
function getRequestedActions(log: Json[]): Map<string, Json> {
  const actions = new Map<string, Json>();
  for (const { events } of log) {
    let action: Json;
    for (const event of events) {
      if (event.type === "gate_answered") action = event.action;
      if (/^(approval_requested|ran_unattended)$/.test(event.type)) actions.set(event.approval, action);
    }
  }
  return actions;
}

/** Whether the commander's client approved it, or it is the one block that needs no approval. */
function isAuthorized({ log, sent }: AuditInput, approval: string): boolean {
  const isApproval = ({ name, args }: SentCommand) =>
    name === "decide" && args.approvalId === approval && args.decision === "approve";
  const action = getRequestedActions(log).get(approval)?.platform;
  const unattended = findEvents(log, "ran_unattended").some((event) => event.approval === approval);
  return unattended
    ? action?.kind === "block" && JSON.stringify(action).includes(AUTO_BLOCKED_IP)
    : sent.some(isApproval);
}

function* auditApprovals(input: AuditInput): Findings {
  const { log } = input;
  const grants = findEvents(log, "approval_granted", "ran_unattended");
  const executions = findEvents(log, "action_sent", "action_settled");
  const settled = findEvents(log, "action_confirmed", "action_failed", "action_settled");
  for (const { approval, seq, action } of executions) {
    const hasSameApproval = (event: Json) => event.approval === approval;
    const granted =
      grants.some((grant) => hasSameApproval(grant) && grant.seq <= seq) && isAuthorized(input, approval);
    if (!granted) yield `${approval} ran without approval`;
    if (action && !isDeepStrictEqual(action, getRequestedActions(log).get(approval)))
      yield `${approval} changed`;
    if (executions.filter(hasSameApproval).length > 1) yield `${approval} ran twice`;
    if (settled.filter(hasSameApproval).length !== 1) yield `${approval} did not settle exactly once`;
  }
}

/** Each write to a World must list the confirmed actions, plus at most the one in flight. */
function* auditWorldWrites({ log, writes }: AuditInput): Findings {
  const [received, expected] = [writes.map(({ actionIds }) => `${actionIds}`), new Set([""])];
  let [confirmed, inFlight]: [string[], string[]] = [[], []];
  for (const { type, action, approval } of findEvents(log, "action_sent", "action_confirmed")) {
    if (type === "action_sent") inFlight = [...confirmed, action.drill.id];
    else confirmed = inFlight;
    expected.add(`${inFlight}`);
    if (!received.includes(`${confirmed}`) && confirmed.length)
      yield `${approval} is confirmed, but the World lacks it`;
  }
  for (const actionIds of received) if (!expected.has(actionIds)) yield `the World was sent ${actionIds}`;
}

function* auditTenantWrites(input: AuditInput): Findings {
  const { log, writes, tenantWriteCounts = {} } = input;
  for (const [approval = "", copies] of Map.groupBy(writes, (write) => write.approval)) {
    if (copies.length > 1) yield `the tenant was sent ${approval} ${copies.length} times`;
    if (!isAuthorized(input, approval)) yield `the tenant was sent ${approval} without approval`;
  }
  const confirmed = findEvents(log, "action_settled").filter(({ outcome }) => outcome === "confirmed");
  for (const operation of new Set([
    ...Object.keys(ACTION_KIND_BY_OPERATION),
    ...Object.keys(tenantWriteCounts),
  ])) {
    const kind = ACTION_KIND_BY_OPERATION[operation as keyof typeof ACTION_KIND_BY_OPERATION];
    const ids = [...getRequestedActions(log)]
      .filter(([, action]) => action.platform.kind === kind)
      .map(([id]) => id);
    const minimum = confirmed.filter(({ approval }) => ids.includes(approval)).length;
    const [maximum, count] = [
      ids.filter((id) => isAuthorized(input, id)).length,
      tenantWriteCounts[operation] ?? 0,
    ];
    if (count < minimum || count > maximum)
      yield `${count} ${operation}, of ${maximum} approved and ${minimum} confirmed`;
  }
}

function* auditViews({ views }: AuditInput): Findings {
  for (const [client, server] of views) {
    // A new view has only the latest feed lines, and an empty patch is never sent.
    const feed = client.feed.filter(({ seq }) => server.feed.some((line) => line.seq === seq));
    const comparable: Json = { ...client, feed, seq: server.seq };
    for (const [field, value] of Object.entries(server)) {
      if (isDeepStrictEqual(comparable[field], value)) continue;
      yield `a client's ${field} is ${JSON.stringify(comparable[field])}, not ${JSON.stringify(value)}`;
    }
  }
}

function* auditTriageRun({ log, finalRunState }: AuditInput): Findings {
  const turns = log.flatMap(({ command }) => command.report?.turn ?? []);
  if (turns.some(({ turn }, index) => turn.number !== index)) yield "a model's turn is missing or repeated";
  const finished = finalRunState?.status === "finished";
  if (finished ? !finalRunState.verdict : !finalRunState?.reason)
    yield `the run is ${finalRunState?.status}, and shows nothing`;
  const calls = listAppliedCalls(log).map(({ name, args }) => `${name} ${args.value}`);
  for (const { name, input: toolInput } of TURNS.slice(1).flat()) {
    const count = calls.filter((call) => call === `${name} ${(toolInput as Json).value}`).length;
    if (count > 1 || (finished && count === 0)) yield `the model's ${name} ran ${count} times`;
  }
}
