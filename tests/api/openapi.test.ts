// Checks docs/openapi.json against the Workers. `npm run types -- --check` checks that it is up to date.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { Operator, startRealTenant } from "../support/real-tenant.ts";
import {
  createResolvedRoom,
  type HttpResponse,
  type Json,
  Room,
  requestApproval,
  sendRequest,
} from "../support/room.ts";
import { getSampleAlertId, TriageRun, waitUntil } from "../support/triage.ts";
import { createVigilClient } from "../support/vigil.ts";

const readProjectFile = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const document = JSON.parse(readProjectFile("docs/openapi.json"));
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, "api");

// Without a tenant, every path under /api/operator gets the same response, whether or not it is a route.
const { site, tenant, stop } = await startRealTenant();
after(stop);

const isUnknownRoute = ({ body }: HttpResponse) =>
  body?.error?.code === "unknown_tool" || /no such route/.test(body?.error?.message ?? "");

function assertMatchesSchema(pointer: string[], value: unknown): void {
  const fragment = pointer.map((part) => encodeURIComponent(part.replaceAll("/", "~1"))).join("/");
  const isValid = ajv.validate(`api#/${fragment}/content/application~1json/schema`, value);
  assert.ok(isValid, `${pointer.join(" ")}: ${ajv.errorsText()}`);
}

interface RequestCase {
  /** The room whose id and commander's token are used. */
  room?: Room;
  token?: string;
  body?: unknown;
  query?: string;
  /** The error code, for a route that needs a passkey, a model or a socket to succeed. */
  expectedError?: string;
}

test("every documented route is served, and its response matches its schema", async () => {
  const [team, coached, facilitated, roomToDelete, ended, run, operator, operatorToSignOut] =
    await Promise.all([
      Room.create(site),
      Room.create(site, { mode: "coached" }),
      Room.create(site, { facilitated: true }),
      Room.create(site),
      createResolvedRoom(site),
      TriageRun.runToCompletion(site, { alertId: getSampleAlertId(2) }),
      Operator.createEnrolled(site, "Day"),
      Operator.createEnrolled(site, "Night"),
      tenant.raiseAlert("WB-1", 2),
    ]);
  await team.creator.agent.callTool("run_check", { checkId: "pool_in_use" });
  await requestApproval([team.creator.agent]);
  const newRuns = { alerts: [{ alertId: "WB-1" }] };
  const [{ runId }] = (await operator.send("POST", "/runs", newRuns)).body;
  await waitUntil(
    () => operator.get("/runs"),
    ({ items: [first] }) => first?.status === "finished",
  );
  const alert = readProjectFile(`scenarios/alerts/${getSampleAlertId(3)}.json`);
  const roomToReclaim = await Room.create(site);
  const [viewer, viewerToDelete] = await Promise.all([createVigilClient(site), createVigilClient(site)]);
  const network = { label: "Lab", nodes: [{ id: "a" }, { id: "b" }], edges: [{ source: "a", target: "b" }] };
  for (const { id } of [roomToDelete, facilitated]) await viewer.putNetwork(id, network);

  const requestCases: Record<string, RequestCase> = {
    "post /api/scenarios/check": { body: readProjectFile("scenarios/storefront-outage.toml") },
    "post /api/verify": {
      body: (await ended.creator.person.send("GET", "/record")).text,
      query: "?debrief=1",
    },
    "post /mcp": { token: team.creator.agent.token, body: { jsonrpc: "2.0", id: 1, method: "tools/list" } },
    "post /api/rooms": { body: { scenario: "stolen-session" } },
    "delete /api/rooms/{id}": { room: roomToDelete },
    "get /api/rooms/{id}/ws": { expectedError: "upgrade_required" },
    "post /api/rooms/{id}/seats": { room: facilitated, body: { invite: facilitated.invite } },
    "post /api/rooms/{id}/spectators": { body: { invite: team.invite } },
    "get /api/rooms/{id}/reclaim": { expectedError: "passkey_required" },
    "post /api/rooms/{id}/reclaim": {
      room: roomToReclaim,
      body: { recovery: (await roomToReclaim.creator.person.post("/recovery")).token },
    },
    "post /api/rooms/{id}/agents": { room: facilitated },
    "post /api/rooms/{id}/model": { expectedError: "not_configured" },
    "post /api/rooms/{id}/approvals/{approvalId}": { body: { decision: "approve" } },
    "get /api/rooms/{id}/answer": { room: facilitated },
    "get /api/rooms/{id}/report": { room: ended, query: "?format=json" },
    "get /api/rooms/{id}/debrief": { room: ended },
    "get /api/rooms/{id}/history": { room: ended },
    "get /api/rooms/{id}/record": { room: ended },
    "post /api/rooms/{id}/fork": { room: ended, body: { seq: 1 } },
    "post /api/rooms/{id}/again": { room: ended },
    "post /api/alerts/read": { body: alert },
    "post /api/runs": { body: { alertId: getSampleAlertId(3) } },
    "post /api/runs/file": { body: alert },
    "post /api/runs/{id}/approve": { body: { approvalId: "a1", decision: "reject" } },
    "post /api/runs/{id}/tenant/faults": { body: [] },
    "post /mcp-login": { body: viewer.credentials },
    "delete /api/viewers/me": { token: viewerToDelete.token },
    "put /api/networks/{id}": { token: viewer.token, body: network },
    "get /api/networks/{id}": { token: viewer.token, room: facilitated },
    "delete /api/networks/{id}": { token: viewer.token, room: roomToDelete },
    "post /api/operator/links": { token: site.adminSecret, body: { name: "Weekend" } },
    "post /api/operator/challenges": { body: { signIn: {} } },
    "post /api/operator/enrol": { expectedError: "invalid_input" },
    "post /api/operator/session": { expectedError: "invalid_input" },
    "post /api/operator/changes": { expectedError: "invalid_input" },
    "delete /api/operator/session": { token: operatorToSignOut.token },
    "post /api/operator/runs": { body: newRuns },
  };
  // A control that takes no arguments succeeds, and some end their room, so controls get a separate one.
  const roomsByTag: Record<string, Room> = { team, coached, triage: run, controls: await Room.create(site) };

  for (const [path, operations] of Object.entries<Json>(document.paths)) {
    for (const [method, { tags = [], responses }] of Object.entries<Json>(operations)) {
      const name = `${method} ${path}`;
      const defaultRoom = roomsByTag[tags[0]] ?? (path.startsWith("/api/runs") ? run : team);
      const { room = defaultRoom, token, body, query = "", expectedError } = requestCases[name] ?? {};
      const isOperatorRoute = path.startsWith("/api/operator");
      const resolvedPath = path
        .replace("{id}", isOperatorRoute ? runId : room.id)
        .replace("{approvalId}", "a1")
        .replace("{observationId}", "o1");
      const response = await sendRequest(site, method.toUpperCase(), resolvedPath + query, {
        token: token ?? (isOperatorRoute ? operator.token : room.creator.person.token),
        body,
      });

      assert.ok(!isUnknownRoute(response), `${name} is not served`);
      if (expectedError) {
        assert.equal(response.body.error?.code, expectedError, name);
        assertMatchesSchema(["components", "responses", "Refused"], response.body);
        continue;
      }
      assert.ok(
        responses[response.status],
        `${name} returned ${response.status}: ${response.text.slice(0, 300)}`,
      );
      const type = response.headers.get("content-type")?.split(";")[0];
      assert.ok(!type || responses[response.status].content[type], `${name} returned ${type}`);
      if (response.body)
        assertMatchesSchema(["paths", path, method, "responses", `${response.status}`], response.body);
      if (typeof body === "object") assertMatchesSchema(["paths", path, method, "requestBody"], body);
    }
  }

  for (const [path, token] of [
    ["/api/nothing", undefined],
    ["/api/operator/nothing", operator.token],
    [`/api/runs/${run.id}/nothing`, run.token],
    [`/api/rooms/${run.id}/nothing`, run.token],
    [`/api/rooms/${run.id}/tools/nothing`, run.token],
  ] as const) {
    assert.ok(
      isUnknownRoute(await sendRequest(site, "POST", path, { token })),
      `${path} is not reported as an unknown route`,
    );
  }
});
