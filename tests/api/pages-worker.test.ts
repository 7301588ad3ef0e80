import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { type Deployment, getSharedDeployment, startDeployment } from "../../tooling/deployment.ts";
import { getWorkerDirectory, projectRoot, workers } from "../../tooling/project.ts";
import { Room } from "../support/room.ts";

test("only the Pages Worker is public", () => {
  for (const worker of workers) {
    const config = readFileSync(join(projectRoot, getWorkerDirectory(worker), "wrangler.toml"), "utf8");
    // These keys have no effect inside a TOML table.
    const [topLevel = ""] = config.split(/^\[/m);
    assert.match(topLevel, /^workers_dev = false$/m, worker);
    assert.match(topLevel, /^preview_urls = false$/m, worker);
    assert.doesNotMatch(config, /^\[*routes?\b/m, worker);
  }
});

const devServers = {
  "wrangler dev": getSharedDeployment,
  "wrangler pages dev": () => startDeployment({ pages: true }),
};

for (const [command, getDeployment] of Object.entries(devServers)) {
  describe(`the Pages Worker under ${command}`, () => {
    let deployment: Deployment;
    let page: string;

    async function fetchPath(path: string) {
      const response = await fetch(deployment.url + path, { redirect: "manual" });
      return { status: response.status, headers: response.headers, text: await response.text() };
    }
    const getScriptPath = () => page.match(/src="(\/assets\/[^"]+\.js)"/)?.[1] ?? assert.fail("no script");

    before(async () => {
      deployment = await getDeployment();
      page = (await fetchPath("/")).text;
    });
    after(() => deployment?.stop());

    test("a path with no file gets the page, which is revalidated on each visit", async () => {
      assert.match(page, /^<!doctype html>/i);
      for (const path of ["/", "/r/abc123", "/operator", "/mcp-guide", "/viewer/x"]) {
        const { status, headers, text } = await fetchPath(path);
        assert.deepEqual([status, text], [200, page], path);
        assert.match(headers.get("cache-control") ?? "", /max-age=0/, path);
      }
    });

    test("the Pages Worker's own source is not served", async () => {
      assert.doesNotMatch((await fetchPath("/_worker.js")).text, /env\.ROOM/);
    });

    test("the room Worker's paths reach it", async () => {
      for (const path of ["/api/health", "/api/nothing", "/mcp", "/mcp-login", "/login", "/.well-known/x"]) {
        const { status, text } = await fetchPath(path);
        assert.ok(status < 500, `${path} returned ${status}`);
        assert.notEqual(text, page, path);
      }
      assert.equal((await fetchPath("/api/health")).headers.get("cache-control"), "no-store");
    });

    test("a body sent with GET or HEAD does not change the status", async () => {
      const { id, creator } = await Room.create(deployment);
      // `fetch` rejects a body with these methods.
      const getStatus = async (method: string, path: string, body: string) => {
        const headers = { authorization: `Bearer ${creator.person.token}`, "content-length": body.length };
        const sent = request(deployment.url + path, { method, headers, agent: false }).end(body);
        const [response] = await once(sent, "response");
        return response.resume().statusCode;
      };
      assert.equal(await getStatus("GET", `/api/rooms/${id}`, "{}"), 200);
      const paths = [`/api/rooms/${id}/tools/vote`, "/api/networks", "/api/health", "/mcp", "/r/abc123"];
      for (const method of ["GET", "HEAD"])
        for (const path of paths)
          assert.equal(
            await getStatus(method, path, "{}"),
            await getStatus(method, path, ""),
            `${method} ${path}`,
          );
    });

    test("a hashed file is cached for a year, and a 404 is not cached", async () => {
      const script = await fetchPath(getScriptPath());
      assert.match(script.headers.get("content-type") ?? "", /javascript/);
      assert.equal(script.headers.get("cache-control"), "public, max-age=31536000, immutable");

      const missing = await fetchPath("/assets/gone-00000000.js");
      assert.deepEqual([missing.status, missing.headers.get("cache-control")], [404, null]);
    });

    test("every response has the security headers, and only the viewer may be framed", async () => {
      const paths = [
        "/",
        "/r/abc123",
        "/viewer",
        "/viewer/x",
        "/api/health",
        "/login",
        "/assets/x",
        getScriptPath(),
      ];
      for (const path of paths) {
        const { headers } = await fetchPath(path);
        const policy = headers.get("content-security-policy") ?? "";
        assert.match(policy, /^default-src 'none'; script-src 'self'; style-src 'self';/, path);
        assert.doesNotMatch(policy, /unsafe|\*|https?:/, path);
        assert.equal(headers.get("x-content-type-options"), "nosniff", path);
        assert.equal(headers.get("referrer-policy"), "same-origin", path);
        assert.equal(headers.get("cross-origin-opener-policy"), "same-origin", path);
        assert.match(headers.get("strict-transport-security") ?? "", /^max-age=\d{8}/, path);

        const framing = [policy.includes("frame-ancestors 'none'"), headers.get("x-frame-options")];
        assert.deepEqual(framing, path === "/viewer" ? [false, null] : [true, "DENY"], path);
      }
    });
  });
}
