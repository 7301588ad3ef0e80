import assert from "node:assert/strict";
import { test } from "node:test";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { mcpClients } from "../support/mcp-clients.ts";
import { createVigilClient, exampleReplay } from "../support/vigil.ts";

const deployment = await getSharedDeployment();
const vigil = await createVigilClient(deployment);

for (const [name, connect] of Object.entries(mcpClients)) {
  test(`${name} lists and calls the viewer's tools, and receives errors`, async (t) => {
    const client = await connect(deployment.url, vigil.token);
    t.after(() => client.close());
    const { tools } = await client.listTools();
    assert.ok(tools.some(({ name }) => name === "ui-killchain-replay"));

    const found = await client.callTool({
      name: "node-search",
      arguments: { networkId: "net-123", query: "domain" },
    });
    const nodes = [{ id: "asset-077", name: "domain-controller", kind: "server" }];
    assert.deepEqual(found.structuredContent, { networkId: "net-123", total: 1, nodes });

    const errorResult = await client.callTool({ name: "ui-killchain-replay", arguments: exampleReplay });
    assert.equal(errorResult.isError, true);
    assert.match(JSON.stringify(errorResult.content), /No viewer is open/);
    await assert.rejects(client.callTool({ name: "storyline-list" }), /Unknown tool/);
    await assert.rejects(connect(deployment.url, `${vigil.token}0`));
  });
}

test("the endpoint rejects other methods, other origins and missing tokens", async () => {
  const body = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
  const fetchMcp = (init: RequestInit, headers = {}) =>
    fetch(`${deployment.url}/mcp`, {
      ...init,
      headers: { authorization: `Bearer ${vigil.token}`, ...headers },
    });
  for (const method of ["GET", "DELETE"]) {
    const response = await fetchMcp({ method });
    assert.deepEqual([response.status, response.headers.get("allow")], [405, "POST"]);
  }
  for (const origin of ["https://other.example", "http://localhost.other.example", "null"])
    assert.equal((await fetchMcp({ method: "POST", body }, { origin })).status, 403);
  assert.equal((await fetchMcp({ method: "POST", body }, { origin: deployment.url })).status, 200);

  const anonymous = await fetchMcp({ method: "POST", body }, { authorization: "" });
  assert.deepEqual([anonymous.status, anonymous.headers.get("www-authenticate")], [401, "Bearer"]);
  assert.equal((await fetchMcp({ method: "POST", body: body.padEnd(512 * 1024 + 1) })).status, 413);
});
