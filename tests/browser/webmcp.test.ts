import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { launchBrowser } from "../../tooling/browser.ts";
import { openCommanderPage, openUserPage, url } from "../support/browser-fixture.ts";
import {
  callWebMcpTool,
  createAndOpenRoom,
  createUserPage,
  expectText,
  getButton,
  readCopyableText,
  STOREFRONT,
  tryCallWebMcpTool,
} from "../support/page.ts";
import { approveAndApply, DECOY_ACTION } from "../support/room.ts";

test("the polyfill is fetched only by a browser without WebMCP", async (t) => {
  const browserWithoutWebMcp = await launchBrowser({ webMcp: false });
  const [native, polyfilled] = [await openUserPage(t), await createUserPage(t, browserWithoutWebMcp)];
  t.after(() => browserWithoutWebMcp.close());
  const fetchesPolyfill = async (page: Page, notice: RegExp) => {
    const scripts: Promise<string>[] = [];
    page.on("response", (response) => {
      if (response.url().endsWith(".js")) scripts.push(fetch(response.url()).then((copy) => copy.text()));
    });
    await createAndOpenRoom(page, url, STOREFRONT);
    await getButton(page, "Set it up").click();
    await page.getByRole("tab", { name: "This browser" }).click();
    await expectText(page, notice);
    return (await Promise.all(scripts)).some((script) => script.includes("__isWebMCPPolyfill"));
  };
  assert.equal(await fetchesPolyfill(native, /13 tools are registered through this browser's own/), false);
  // Earlier versions of Chrome keep it on `navigator`.
  const olderChrome = await openUserPage(t);
  await olderChrome.addInitScript(`Object.defineProperty(navigator, "modelContext", { value: document.modelContext });
    Object.defineProperty(document, "modelContext", { value: undefined });`);
  assert.equal(
    await fetchesPolyfill(olderChrome, /13 tools are registered through this browser's own/),
    false,
  );
  assert.equal(await fetchesPolyfill(polyfilled, /13 tools are registered through a WebMCP polyfill/), true);
  const status = await polyfilled.evaluate<string>(`document.modelContext.getTools().then((tools) =>
    document.modelContext.executeTool(tools.find((tool) => tool.name === "get_service_status"), "{}"))`);
  assert.equal(JSON.parse(status).data.errorRate, 0.23);
});

test("the first instruction is copied in full", async (t) => {
  const { page } = await openCommanderPage(t, {}, { permissions: ["clipboard-read", "clipboard-write"] });
  await getButton(page, "Copy: First instruction").click();
  await expectText(page, "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /Call join_room/);
  assert.equal(copied, await readCopyableText(page, "First instruction"));
});

test("a call that cannot reach the server returns an error with the room's state version", async (t) => {
  const { page, room } = await openCommanderPage(t, { clock: "stepped" }, { expectedErrors: /ERR_FAILED/ });
  await approveAndApply(room, DECOY_ACTION);
  await callWebMcpTool(page, "get_room_state");
  await expectText(page, /^Confirmed$/);
  const { stateVersion } = await room.creator.agent.tryCallTool("get_room_state");
  assert.ok(stateVersion > 0);
  await page.route("**/tools/*", (route) => route.abort());
  const result = await tryCallWebMcpTool(page, "get_room_state");
  assert.deepEqual(
    [result.ok, result.stateVersion, result.error?.code],
    [false, stateVersion, "unreachable"],
  );
});
