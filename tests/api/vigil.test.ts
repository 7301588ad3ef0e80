import assert from "node:assert/strict";
import { on, once } from "node:events";
import { type TestContext, test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { createVigilClient, exampleReplay, type VigilClient } from "../support/vigil.ts";

const deployment = await getSharedDeployment();
const lab = {
  label: "Lab",
  nodes: [{ id: "a/1" }, { id: "b 2", name: "Bee" }],
  edges: [{ source: "a/1", target: "b 2" }],
};

async function openSocket(t: TestContext, account: string) {
  const socket = new WebSocket(`${deployment.url.replace("http", "ws")}/api/viewers/${account}/ws`);
  const messages = on(socket, "message");
  const closed = once(socket, "close").then(([event]) => event.code);
  t.after(() => socket.close());
  await once(socket, "open");
  return {
    closed,
    close: () => socket.close(),
    send: (frame: unknown) => socket.send(JSON.stringify(frame)),
    readMessage: async () => JSON.parse((await messages.next()).value?.[0].data),
  };
}

async function getPageToken(vigil: VigilClient): Promise<string> {
  const redirect = await fetch(await vigil.createFrameUrl(), { redirect: "manual" });
  return (
    /^\/viewer#token=(.+)$/.exec(redirect.headers.get("location") ?? "")?.[1] ?? assert.fail("no redirect")
  );
}

async function openViewer(t: TestContext, vigil: VigilClient) {
  const viewer = await openSocket(t, vigil.credentials.username);
  viewer.send({ type: "hello", token: await getPageToken(vigil) });
  return { ...viewer, ready: await viewer.readMessage() };
}

async function getReplayError(vigil: VigilClient, input: object): Promise<string> {
  const result = await vigil.callTool("ui-killchain-replay", input);
  assert.equal(result.isError, true);
  return result.content[0]?.text ?? "";
}

test("Vigil's example request gets the exact response, and reaches only that account's viewers", async (t) => {
  const [vigil, otherAccount] = await Promise.all([
    createVigilClient(deployment),
    createVigilClient(deployment),
  ]);
  const viewers = [await openViewer(t, vigil), await openViewer(t, vigil)];
  const other = await openViewer(t, otherAccount);

  const response = await vigil.postToolCall("ui-killchain-replay", exampleReplay);
  assert.equal(response.headers.get("content-type"), "text/event-stream");
  assert.equal(
    await response.text(),
    'event: message\ndata: {"jsonrpc":"2.0","id":1730000000000,"result":{"content":[{"type":"text","text":"Replay queued: 3 steps, network net-123"}],"isError":false}}\n\n',
  );
  for (const viewer of viewers) {
    assert.equal((await viewer.readMessage()).loaded.networkId, "net-123");
    assert.deepEqual(await viewer.readMessage(), {
      type: "replay",
      steps: exampleReplay.steps,
      loop: false,
      autoPlay: true,
    });
  }
  const finished = { type: "finished", networkId: "net-123", steps: 3 };
  viewers[0]?.send(finished);
  assert.deepEqual(await viewers[1]?.readMessage(), finished);

  await otherAccount.callTool("ui-rightpanel-focus");
  assert.deepEqual(await other.readMessage(), { type: "details" });

  const late = await openViewer(t, vigil);
  await vigil.callTool("ui-camera-node", { nodeIds: ["asset-042"] });
  assert.equal(late.ready.loaded.networkId, "net-123");
  assert.deepEqual(
    await late.readMessage(),
    { type: "camera", nodeIds: ["asset-042"] },
    "no replay was stored",
  );
});

test("the replay tool has the schema that Vigil specifies", async () => {
  const vigil = await createVigilClient(deployment);
  const listing = await vigil.sendRequest("POST", "/mcp", vigil.token, {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/list",
    params: {},
  });
  const { tools } = JSON.parse(await listing.text(), (key, value) =>
    key === "description" ? undefined : value,
  ).result;
  const tool = tools.find(({ name }: { name: string }) => name === "ui-killchain-replay");
  const [string, boolean] = [{ type: "string" }, { type: "boolean" }];
  const step = {
    node_id: string,
    timestamp: string,
    technique: string,
    label: string,
    dwell_ms: { type: "integer" },
  };
  assert.deepEqual(tool.execution, { taskSupport: "forbidden" });
  assert.deepEqual(tool.inputSchema, {
    type: "object",
    properties: {
      networkId: string,
      steps: {
        type: "array",
        minItems: 1,
        items: { type: "object", properties: step, required: ["node_id", "timestamp"] },
      },
      loop: boolean,
      auto_play: boolean,
    },
    required: ["networkId", "steps"],
  });
});

test("a replay with no viewer names that cause, even after one has left or failed to sign in", async (t) => {
  const [vigil, otherAccount] = await Promise.all([
    createVigilClient(deployment),
    createVigilClient(deployment),
  ]);
  assert.match(
    await getReplayError(vigil, { ...exampleReplay, networkId: "net-9" }),
    /Unknown network "net-9"/,
  );
  assert.match(
    await getReplayError(vigil, { ...exampleReplay, steps: [{ node_id: "x", timestamp: "" }] }),
    /Unknown node.*"x"/,
  );

  const closedViewer = await openViewer(t, vigil);
  closedViewer.close();
  await closedViewer.closed;
  await openSocket(t, vigil.credentials.username);
  const frames = [
    [{ type: "hello", token: await getPageToken(otherAccount) }, 4401],
    [{ type: "load", networkId: "net-123" }, 4401],
    [{ type: "hello", token: "x".repeat(2000) }, 1008],
  ];
  for (const [frame, code] of frames) {
    const socket = await openSocket(t, vigil.credentials.username);
    socket.send(frame);
    assert.equal(await socket.closed, code);
  }
  const unknownAccountSocket = await openSocket(t, `v${"0".repeat(20)}`);
  unknownAccountSocket.send({ type: "hello", token: vigil.token });
  assert.equal(await unknownAccountSocket.closed, 4401);
  assert.match(await getReplayError(vigil, exampleReplay), /No viewer is open/);
});

test("a load that arrives before the socket is not lost, and viewers follow a network's changes", async (t) => {
  const vigil = await createVigilClient(deployment);
  await vigil.putNetwork("lab", lab);
  assert.equal((await vigil.callTool("ui-network-load", { networkId: "lab" })).isError, false);
  const viewer = await openViewer(t, vigil);
  assert.deepEqual(viewer.ready.loaded, { networkId: "lab", network: lab });

  await vigil.putNetwork("lab", `\uFEFF${JSON.stringify({ ...lab, label: "Lab 2" })}`);
  assert.equal((await viewer.readMessage()).networks[0].label, "Lab 2");
  assert.equal((await viewer.readMessage()).loaded.network.label, "Lab 2");

  assert.equal((await vigil.sendRequest("DELETE", "/api/networks/lab", vigil.token)).status, 204);
  assert.notEqual((await viewer.readMessage()).networks[0].networkId, "lab");
  assert.deepEqual(await viewer.readMessage(), { type: "load", loaded: null });
});

test("each token is valid only for its own routes, and a login link works once", async () => {
  const vigil = await createVigilClient(deployment);
  const link = await vigil.createFrameUrl();
  const visits = await Promise.all([1, 2, 3].map(() => fetch(link, { redirect: "manual" })));
  assert.deepEqual(visits.map(({ status }) => status).sort(), [302, 401, 401]);
  const inBrowser = await fetch(link, { redirect: "manual", headers: { accept: "text/html" } });
  assert.equal(inBrowser.headers.get("location"), "/viewer#expired");

  const pageToken = await getPageToken(vigil);
  const loginToken = (await vigil.callTool("ui-login-token")).structuredContent.token;
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  for (const token of [pageToken, loginToken, `${vigil.token}0`, `v${"0".repeat(20)}.0`])
    assert.equal((await vigil.sendRequest("POST", "/mcp", token, ping)).status, 401);
  assert.equal((await vigil.sendRequest("GET", `/login?token=${vigil.token}`)).status, 401);
  assert.equal((await vigil.sendRequest("PUT", "/api/networks/lab", loginToken, lab)).status, 401);
  assert.equal((await vigil.sendRequest("PUT", "/api/networks/lab", pageToken, lab)).status, 200);

  for (const overrides of [{ password: "guess" }, { username: "nobody" }, { username: `v${"0".repeat(20)}` }])
    assert.equal(
      (await vigil.sendRequest("POST", "/mcp-login", undefined, { ...vigil.credentials, ...overrides }))
        .status,
      401,
    );
  await vigil.sendRequest("POST", "/mcp-login", undefined, vigil.credentials);
  assert.equal(
    (await vigil.sendRequest("POST", "/mcp", vigil.token, ping)).status,
    200,
    "a new login invalidates no other",
  );
});

test("the read tools and topology routes describe an account's own networks", async () => {
  const [vigil, otherAccount] = await Promise.all([
    createVigilClient(deployment),
    createVigilClient(deployment),
  ]);
  await vigil.putNetwork("lab", lab);
  const getToolData = async (name: string, input = {}) =>
    (await vigil.callTool(name, { networkId: "lab", ...input })).structuredContent;
  assert.deepEqual((await getToolData("network-list")).networks[0], {
    networkId: "lab",
    label: "Lab",
    nodeCount: 2,
    edgeCount: 1,
    builtIn: false,
  });
  assert.deepEqual((await getToolData("node-list")).nodes, lab.nodes);
  assert.deepEqual(await getToolData("network-graph-get"), { networkId: "lab", ...lab });
  assert.deepEqual((await getToolData("node-search", { query: "bEE", limit: "5" })).nodes, [lab.nodes[1]]);

  const getResponse = (path: string, client = vigil) =>
    client.sendRequest("GET", `/api/v1/${path}`, client.token);
  const getJson = async (path: string) => (await getResponse(path)).json();
  assert.equal((await getResponse("health")).status, 200);
  assert.equal((await getJson("topology/asset/b 2")).topology_metadata.network_id, "lab");
  assert.deepEqual((await getJson("topology/asset/a/1/adjacent")).adjacent, [
    { asset_id: "b 2", asset_name: "Bee", hop_distance: 1 },
  ]);
  assert.equal((await getJson("topology/asset/asset-001/blast-radius")).blast_radius, 3);
  assert.deepEqual(await getJson("findings?segment=dmz&limit=100"), { findings: [] });

  assert.equal((await getResponse("topology/asset/b 2", otherAccount)).status, 404);
  assert.equal((await otherAccount.callTool("node-list", { networkId: "lab" })).isError, true);
});

test("a rejected upload returns the cause and keeps the existing network", async () => {
  const vigil = await createVigilClient(deployment);
  await vigil.putNetwork("lab", lab);
  const createLargeNode = (index: number) => ({
    id: `${index}`.padEnd(128, "x"),
    name: "n".repeat(128),
    kind: "k".repeat(128),
  });
  const cases = [
    ["{", 400, /EOF/],
    [{ ...lab, edges: [{ source: "a/1", target: "c" }] }, 400, /edges\[0\]\.target/],
    [{ nodes: Array.from({ length: 5000 }, (_, index) => createLargeNode(index)) }, 413, /1500000 bytes/],
  ] as const;
  for (const [body, status, reason] of cases) {
    const response = await vigil.putNetwork("lab", body);
    assert.equal(response.status, status);
    assert.match((await response.json()).error.message, reason);
  }
  assert.equal((await vigil.putNetwork("two%20words", lab)).status, 400);
  assert.deepEqual(await (await vigil.sendRequest("GET", "/api/networks/lab", vigil.token)).json(), lab);

  await Promise.all(Array.from({ length: 19 }, (_, index) => vigil.putNetwork(`lab-${index}`, lab)));
  assert.equal((await vigil.putNetwork("one-more", lab)).status, 409);
  assert.equal((await vigil.putNetwork("lab", lab)).status, 200);
});

test("deleting an account closes its viewers and invalidates its password and tokens", async (t) => {
  const vigil = await createVigilClient(deployment);
  const viewer = await openViewer(t, vigil);
  const deleteAccount = async (token: string) =>
    (await vigil.sendRequest("DELETE", "/api/viewers/me", token)).status;
  assert.equal(await deleteAccount(await getPageToken(vigil)), 401);
  assert.equal(await deleteAccount(vigil.token), 204);
  assert.equal(await viewer.closed, 4401);
  assert.equal((await vigil.sendRequest("GET", "/api/networks/net-123", vigil.token)).status, 401);
  assert.equal((await vigil.sendRequest("POST", "/mcp-login", undefined, vigil.credentials)).status, 401);
});

test("a viewer that floods its account is closed", async (t) => {
  const viewer = await openViewer(t, await createVigilClient(deployment));
  for (let sent = 0; sent < 1_000; sent++) viewer.send({ type: "finished", networkId: "net-123", steps: 1 });
  assert.equal(await viewer.closed, 1008);
});
