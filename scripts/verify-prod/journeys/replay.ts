import assert from "node:assert/strict";
import { on, once } from "node:events";
import { expectOk, getSiteCredentials, sendMcpRequest, sendRequest } from "../../../tooling/client/room.ts";
import type { Journey } from "../runner.ts";

const steps = [
  { node_id: "asset-001", timestamp: "2026-04-28T11:00:00Z" },
  { node_id: "asset-042", timestamp: "2026-04-28T11:05:00Z", technique: "T1021.002" },
  { node_id: "asset-077", timestamp: "2026-04-28T11:12:00Z", technique: "T1003.001" },
];

export const replayJourney: Journey = {
  title: "The kill-chain replay",
  async run({ site, check, checkOrAbort }) {
    const { username, token } = await checkOrAbort("a viewer account is created, and signs in", async () => {
      const body = expectOk(await sendRequest(site, "POST", "/api/viewers", getSiteCredentials(site)));
      const { jsonwebtoken } = expectOk(await sendRequest(site, "POST", "/mcp-login", { body }));
      return { username: body.username, token: jsonwebtoken };
    });
    const callTool = (name: string, input = {}) =>
      sendMcpRequest(site, token, "tools/call", { name, arguments: input });
    const startReplay = () => callTool("ui-killchain-replay", { networkId: "net-123", steps });

    await check("a replay with no viewer open returns an error", async () => {
      const { isError, content } = await startReplay();
      assert.equal(isError, true);
      assert.match(content[0].text, /no viewer/i);
    });
    const pageToken = await checkOrAbort("a login link redirects to the viewer, once", async () => {
      const path = `/login?token=${(await callTool("ui-login-token")).structuredContent.token}`;
      const followLoginLink = async () =>
        (await sendRequest(site, "GET", path)).headers.get("location")?.split("/viewer#token=")[1];
      const pageToken = await followLoginLink();
      assert.ok(pageToken, "the link does not redirect to the viewer");
      assert.equal(await followLoginLink(), undefined, "the link worked twice");
      return pageToken;
    });
    await check("the viewer's page is served, and may be framed", async () => {
      const { status, headers } = await sendRequest(site, "GET", "/viewer");
      assert.deepEqual([status, headers.get("x-frame-options")], [200, null]);
    });
    await check("a replay is confirmed, and pushed to the open viewer", async () => {
      const socket = new WebSocket(`${site.url.replace(/^http/, "ws")}/api/viewers/${username}/ws`);
      const signal = AbortSignal.timeout(20_000);
      await once(socket, "open", { signal });
      const messages = on(socket, "message", { signal });
      const readMessage = async () => JSON.parse((await messages.next()).value?.[0].data);
      socket.send(JSON.stringify({ type: "hello", token: pageToken }));
      await readMessage();
      assert.equal((await startReplay()).content[0].text, "Replay queued: 3 steps, network net-123");
      assert.equal((await readMessage()).loaded.networkId, "net-123");
      assert.deepEqual((await readMessage()).steps, steps);
      socket.close();
    });
    await check("the account is deleted, and its token with it", async () => {
      const deleteAccount = async () =>
        (await sendRequest(site, "DELETE", "/api/viewers/me", { token })).status;
      assert.deepEqual([await deleteAccount(), await deleteAccount()], [204, 401]);
    });
  },
};
