// The official conformance suite's scenarios that apply to a server with its own tools.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { getNpmBinPath } from "../../tooling/project.ts";
import { createVigilClient } from "../support/vigil.ts";

const scenarios = {
  "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
  "2026-07-28": [
    "server-stateless",
    "http-header-validation",
    "tools-list",
    "caching",
    "dns-rebinding-protection",
    "server-sse-multiple-streams",
  ],
};

const deployment = await getSharedDeployment();
const { token } = await createVigilClient(deployment);

// The suite cannot send a token, so this proxy adds one.
const proxy = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
  const forwarded = request(`${deployment.url}/mcp`, { method: incoming.method, headers }, (response) => {
    response.pipe(outgoing.writeHead(response.statusCode ?? 502, response.headers));
  });
  incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
}).listen(0, "127.0.0.1");
await once(proxy, "listening");
after(() => proxy.close());

describe("MCP conformance", { concurrency: 2 }, () => {
  for (const [revision, names] of Object.entries(scenarios))
    for (const scenario of names)
      test(`${revision} ${scenario}`, async () => {
        const { stdout } = await promisify(execFile)(getNpmBinPath("conformance"), [
          "server",
          `--url=http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`,
          `--scenario=${scenario}`,
          `--spec-version=${revision}`,
          `--expected-failures=${join(import.meta.dirname, "../support/mcp-conformance.yml")}`,
        ]).catch((error) => assert.fail(error.stdout + error.stderr));
        assert.match(stdout, /Passed: [1-9]/);
      });
});
