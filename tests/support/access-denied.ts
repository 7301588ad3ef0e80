// Asserts that a token is rejected on every route that could read or change a real tenant's data.
import assert from "node:assert/strict";
import { assertApiError, getErrorCodeOrStatus, RoomSocket, type Site, sendRequest } from "./room.ts";

const ROOM_ROUTES = [
  ...[
    "",
    "/tools",
    "/settings",
    "/report",
    "/history",
    "/record",
    "/debrief",
    "/answer",
    "/observations/o1",
  ].map((path) => `GET rooms ${path}`),
  ...["/tools/get_alert", "/approvals/a1", "/agents", "/links", "/recovery", "/fork", "/again", "/model"].map(
    (path) => `POST rooms ${path}`,
  ),
  ...["PATCH rooms /settings", "DELETE rooms ", "GET runs ", "GET runs /stream", "GET runs /tenant"],
  ...["POST runs /approve", "POST runs /tenant/faults"],
];

export async function assertRoomAccessDenied(site: Site, runId: string, token: string): Promise<void> {
  for (const route of ROOM_ROUTES) {
    const [method = "", kind, path] = route.split(" ");
    assert.equal(
      getErrorCodeOrStatus(await sendRequest(site, method, `/api/${kind}/${runId}${path}`, { token })),
      "unauthorized",
      route,
    );
  }
  const socket = await RoomSocket.open(site.url, runId);
  socket.send({ token });
  assert.deepEqual([await socket.waitForClose(), socket.hasView], [4001, false]);
}

export async function assertOperatorAccessDenied(site: Site, runId: string, token: string): Promise<void> {
  for (const route of [
    ...["", "/connection", "/alerts", "/runs", "/approvals", "/ledger", "/ledger.csv", "/ledger.json"].map(
      (path) => `GET ${path}`,
    ),
    ...["POST /runs", `POST /runs/${runId}/seat`, "POST /changes", "DELETE /session"],
  ]) {
    const [method = "", path] = route.split(" ");
    assert.equal(
      getErrorCodeOrStatus(await sendRequest(site, method, `/api/operator${path}`, { token })),
      "unauthorized",
      route,
    );
  }
  const body = { change: { deleteRoom: runId } };
  assertApiError(
    await sendRequest(site, "POST", "/api/operator/challenges", { token, body }),
    "unauthorized",
  );
}
