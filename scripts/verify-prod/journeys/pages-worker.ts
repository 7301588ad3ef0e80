import assert from "node:assert/strict";
import {
  assertApiError,
  expectOk,
  getSiteCredentials,
  Room,
  sendRequest,
} from "../../../tooling/client/room.ts";
import type { Journey } from "../runner.ts";

const foreignOrigin = { origin: "https://elsewhere.example" };

export const pagesWorkerJourney: Journey = {
  title: "The Pages Worker",
  async run({ site, check, checkOrAbort, trackRoom, createRoom }) {
    await check("all three Workers are healthy", async () => {
      const { workers } = expectOk(await sendRequest(site, "GET", "/api/health"));
      assert.deepEqual(workers, { room: true, target: true, agent: true });
    });
    await check("the catalog lists both starting scenarios", async () => {
      const { scenarios } = expectOk(await sendRequest(site, "GET", "/api/scenarios"));
      const ids = scenarios.map(({ id }: { id: string }) => id);
      for (const id of ["storefront-outage", "stolen-session"]) assert.ok(ids.includes(id), `no ${id}`);
    });
    const room = await checkOrAbort("a caller with no Origin gets a room with a generated id", async () => {
      const room = await createRoom();
      assert.match(room.id, /^r[0-9a-f]{20}$/);
      return room;
    });
    await check("the room's URL points to this deployment", () => {
      assert.equal(room.url, `${site.url}/r/${room.id}#invite=${room.invite}`);
    });
    await check("the page, its scripts and its styles are served", async () => {
      for (const path of ["/", `/r/${room.id}`]) {
        const page = await sendRequest(site, "GET", path);
        assert.equal(page.status, 200, `${path} returned ${page.status}`);
        const files = page.text.match(/\/assets\/[^"]+\.(js|css)/g) ?? [];
        assert.ok(
          files.some((file) => file.endsWith(".js")),
          `${path} references no script`,
        );
        for (const file of files) {
          const { status, headers } = await sendRequest(site, "GET", file);
          assert.match(`${file} ${status} ${headers.get("content-type")}`, / 200 .*(javascript|css)/);
        }
      }
    });
    await check("the page has a strict Content Security Policy and cannot be framed", async () => {
      const { headers } = await sendRequest(site, "GET", "/");
      const policy = headers.get("content-security-policy") ?? "";
      assert.match(policy, /default-src 'none'.*frame-ancestors 'none'/);
      assert.doesNotMatch(policy, /unsafe-/);
      assert.equal(headers.get("x-content-type-options"), "nosniff");
    });

    const postRoom = (origin: Record<string, string>) => {
      const { token, headers } = getSiteCredentials(site);
      const body = { scenario: "storefront-outage" };
      return sendRequest(site, "POST", "/api/rooms", { token, headers: { ...headers, ...origin }, body });
    };
    await check("a page at this origin may create a room", async () => {
      trackRoom(new Room(site, expectOk(await postRoom({ origin: site.url }))));
    });
    await check("a page at another origin may not", async () => {
      const response = await postRoom(foreignOrigin);
      if (response.status === 201) trackRoom(new Room(site, response.body));
      assertApiError(response, "origin_forbidden", 403);
    });
    const socketPath = `/api/rooms/${room.id}/ws`;
    await check("the WebSocket route rejects another origin", async () => {
      assertApiError(
        await sendRequest(site, "GET", socketPath, { headers: foreignOrigin }),
        "origin_forbidden",
        403,
      );
    });
    await check("the WebSocket route requires an upgrade from this origin", async () => {
      const response = await sendRequest(site, "GET", socketPath, { headers: { origin: site.url } });
      assertApiError(response, "upgrade_required", 426);
    });
    await check("a socket with a seat's token gets the room's view", async () => {
      const socket = await room.creator.person.openSocket();
      socket.close();
      assert.equal(socket.view.room.id, room.id);
    });
    await check("a malformed or unknown room id is rejected", async () => {
      for (const id of ["not-a-room", `r${"0".repeat(20)}`]) {
        const body = { invite: room.invite };
        assertApiError(await sendRequest(site, "POST", `/api/rooms/${id}/seats`, { body }), "not_found", 404);
      }
    });
  },
};
