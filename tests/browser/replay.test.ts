import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, type TestContext, test } from "node:test";
import axe from "axe-core";
import type { BrowserContextOptions, Frame, Page } from "playwright-core";
import { launchBrowser } from "../../tooling/browser.ts";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { getRegion } from "../support/coached-page.ts";
import { pressAndWaitFor } from "../support/keyboard.ts";
import { generateEnterpriseNetwork } from "../support/networks.ts";
import { createUserPage, getButton, readCopyableText } from "../support/page.ts";
import { createVigilClient, exampleReplay, type VigilClient } from "../support/vigil.ts";

const deployment = await getSharedDeployment();
const browser = await launchBrowser();

/**
 * Simulates Vigil's page: another origin that embeds the viewer with Vigil's iframe attributes and initial
 * size.
 */
const vigilServer = createServer((request, response) => {
  const source = new URL(request.url ?? "", "http://host").searchParams.get("src");
  response.writeHead(200, { "content-type": "text/html" }).end(`
    <script>messages = []; onmessage = ({ origin, data }) => messages.push({ origin, ...data })</script>
    <iframe src="${source}" width="1" height="1" referrerpolicy="no-referrer"
      sandbox="allow-scripts allow-same-origin allow-forms allow-popups"></iframe>`);
}).listen(0, "127.0.0.1");
await once(vigilServer, "listening");
after(() => Promise.all([browser.close(), vigilServer.close()]));

const newPage = (t: TestContext, options?: Parameters<typeof createUserPage>[2]) =>
  createUserPage(t, browser, { viewport: { width: 1280, height: 800 }, ...options });

async function embedViewer(page: Page, vigil: VigilClient): Promise<Frame> {
  const source = encodeURIComponent(await vigil.createFrameUrl());
  await page.goto(`http://127.0.0.1:${(vigilServer.address() as AddressInfo).port}/?src=${source}`);
  const frame = page.frames()[1] ?? assert.fail("no frame");
  await frame.locator("[data-status=live]").waitFor({ state: "attached" });
  return frame;
}

async function openTab(t: TestContext, options?: BrowserContextOptions) {
  const [page, vigil] = await Promise.all([newPage(t, options), createVigilClient(deployment)]);
  await page.goto(await vigil.createFrameUrl());
  await page.getByText("Listening", { exact: true }).waitFor();
  return { page, vigil };
}

const enlargeFrame = (page: Page) =>
  page.locator("iframe").evaluate((frame) => Object.assign(frame, { width: 1100, height: 700 }) && null);
const listMarkedNodes = (page: Page | Frame, state: string) =>
  page.locator(`.replay-mark[data-${state}]`).evaluateAll((marks) => marks.map((mark) => mark.dataset.node));

/** Stricter than the other pages' check: any violation fails it. */
async function assertAccessible(page: Page) {
  await page.evaluate(axe.source);
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map(({ finished }) => finished)));
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
}

const listCoveredByCallout = (page: Page) =>
  page.locator(".replay-callout").evaluate((element) => {
    const callout = element.getBoundingClientRect();
    return [...document.querySelectorAll(".replay-mark, .replay-name, .replay-on-edge")].flatMap((other) => {
      const { left, right, top, bottom } = other.getBoundingClientRect();
      return left < callout.right && right > callout.left && top < callout.bottom && bottom > callout.top
        ? [other.textContent]
        : [];
    });
  });

test("Vigil's example highlights three nodes in order in its frame, and another account sees nothing", async (t) => {
  const [vigil, otherAccount] = await Promise.all([
    createVigilClient(deployment),
    createVigilClient(deployment),
  ]);
  const otherFrame = await embedViewer(await newPage(t), otherAccount);
  const page = await newPage(t);
  const sent: string[] = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(String(payload))));
  await vigil.callTool("ui-network-load", { networkId: "net-123" });
  const frame = await embedViewer(page, vigil);
  await frame.getByText("12 nodes").waitFor({ state: "attached" });
  await enlargeFrame(page);
  await frame.locator(".replay[data-wide] [data-node=asset-077]").waitFor();
  assert.equal(frame.url(), `${deployment.url}/viewer`);
  assert.equal(await frame.getByRole("link", { name: "Countersign" }).count(), 0);

  const visitedNodes = await frame.evaluateHandle(() => {
    const order = new Set<string | undefined>();
    const recordCurrentNode = () =>
      order.add(document.querySelector<HTMLElement>("[data-now]")?.dataset.node);
    new MutationObserver(recordCurrentNode).observe(document.body, { subtree: true, attributes: true });
    return order;
  });
  await vigil.callTool("ui-killchain-replay", exampleReplay);
  await page.waitForFunction(() => messages.length === 2);

  assert.deepEqual(await visitedNodes.evaluate((order) => [...order].filter(Boolean)), [
    "asset-001",
    "asset-042",
    "asset-077",
  ]);
  assert.equal(await frame.getByLabel("Position").getAttribute("max"), "6000", "three default dwells");
  assert.deepEqual(await frame.locator(".replay-on-edge").allTextContents(), ["T1021.002", "T1003.001"]);
  assert.match(
    await frame.locator(".replay-callout").innerText(),
    /11:12:00 UTC[\s\S]*Target: domain-controller/,
  );
  assert.deepEqual(await page.evaluate("messages"), [
    {
      origin: deployment.url,
      type: "vstrike:state",
      networkId: "net-123",
      storylineId: null,
      legendRunId: null,
    },
    { origin: deployment.url, type: "vstrike:playback-finished", networkId: "net-123", steps: 3 },
  ]);
  assert.equal(await otherFrame.locator(".replay").count(), 0);
  assert.deepEqual(await otherFrame.page().evaluate("messages"), []);

  const [layer] = await Promise.all([
    page.context().waitForEvent("page"),
    frame.getByText("ATT&CK layer").click(),
  ]);
  await layer.getByText("T1003.001").waitFor();
  assert.deepEqual(JSON.parse(sent.at(-1) ?? ""), { type: "finished", networkId: "net-123", steps: 3 });
});

test("a replay can wait, step, scrub and loop, and tolerates Vigil's input", async (t) => {
  const { page, vigil } = await openTab(t, { reducedMotion: "reduce" });
  const label = "<img src=x onerror=alert(1)>";
  const steps = ["asset-001", "asset-042", "asset-060", "asset-077", "asset-043"].map((node_id) => ({
    node_id,
    timestamp: "not a time",
    technique: "T1078",
    label,
    dwell_ms: 100,
  }));
  await vigil.callTool("ui-killchain-replay", { networkId: "net-123", steps, auto_play: false, loop: true });
  await getButton(page, "Next step").click();
  await page.locator(".replay-callout").getByText(label).waitFor();
  assert.deepEqual(await listMarkedNodes(page, "lit"), ["asset-001"]);

  assert.equal(await page.getByLabel("Position").getAttribute("max"), "500", "five dwells of 100 ms");
  await page.getByLabel("Position").press("ArrowRight");
  await page.locator("[data-now][data-node=asset-042]").waitFor();
  await page.getByLabel("Position").press("End");
  await page.getByText("5 of 5", { exact: true }).waitFor();
  const hops = await page
    .locator(".replay-hop")
    .evaluateAll((all) => all.map(({ dataset }) => `${dataset.from} ${dataset.to} ${dataset.linked}`));
  assert.deepEqual(hops, [
    "asset-001 asset-042 true",
    "asset-042 asset-060 true",
    "asset-042 asset-077 true",
    "asset-077 asset-043 false",
  ]);
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
  assert.deepEqual(await listCoveredByCallout(page), []);

  await getButton(page, "Play again").click();
  for (const count of ["2 of 5", "5 of 5", "2 of 5"])
    await page.waitForFunction(
      (count) => document.querySelector(".replay-count")?.textContent === count,
      count,
    );
  assert.equal(await page.locator(".replay [aria-live]").textContent(), "", "too fast to announce");
  await getButton(page, "Loop").click();
  await getButton(page, "Play again").waitFor();
  await page.locator(".replay [aria-live]").getByText("5 of 5: attacker").waitFor();
});

test("Vigil's search brings one of 2,000 nodes into view with its details", async (t) => {
  const { page, vigil } = await openTab(t);
  await vigil.putNetwork("enterprise", generateEnterpriseNetwork(2000));
  await vigil.callTool("ui-camera-node", { networkId: "enterprise", nodeIds: ["n1234"] });
  await vigil.callTool("ui-rightpanel-focus");
  await page.getByRole("region", { name: "Node details" }).getByText("n1234", { exact: true }).waitFor();
  await page.waitForFunction(() => document.querySelectorAll(".replay-mark").length > 10);
  assert.deepEqual(await listMarkedNodes(page, "selected"), ["n1234"]);

  await page.getByRole("application").press("0");
  await page.waitForFunction(() => document.querySelectorAll(".replay-mark").length === 1);
  await page.getByLabel("Find a node").fill("N77");
  await page.getByLabel("Find a node").press("Enter");
  await page.locator("[data-selected][data-node=n77]").waitFor();
});

test("a visitor plays the sample, exports it, makes an account and drops a file", async (t) => {
  const page = await newPage(t, { expectedErrors: /status of 4\d\d/ });
  await page.goto(`${deployment.url}/viewer`);
  await assertAccessible(page);
  await pressAndWaitFor(getButton(page, "Play the sample"), getButton(page, "Pause"));
  await pressAndWaitFor(getButton(page, "Pause"), getButton(page, "Play"));
  await page.getByLabel("Find a node").fill("file-server");
  const details = getRegion(page, "Node details");
  await pressAndWaitFor(page.getByLabel("Find a node"), details.getByText("Step 4 at 11:05:00 UTC"));
  await pressAndWaitFor(
    getButton(details, "backup-store"),
    details.getByRole("status").getByText("backup-store"),
  );
  await pressAndWaitFor(getButton(details, "Close details"), page.locator("[role=application]:focus"));
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("ATT&CK layer").click(),
  ]);
  const layer = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.deepEqual([layer.versions.layer, layer.domain], ["4.5", "enterprise-attack"]);
  assert.deepEqual(
    layer.techniques.map(({ techniqueID }: { techniqueID: string }) => techniqueID),
    ["T1566.001", "T1204.002", "T1021.002", "T1003.001"],
  );

  await pressAndWaitFor(
    getButton(page, "Create an account"),
    getRegion(page, "Connect Vigil").and(page.locator(":focus")),
  );
  const settings = await readCopyableText(page, "Vigil settings");
  await assertAccessible(page);
  await pressAndWaitFor(getButton(page, "Done"), getButton(page, "Vigil settings"));
  const [, username = "", password = ""] = /USERNAME=(\w+)\nVSTRIKE_PASSWORD=(\w+)/.exec(settings) ?? [];

  async function dropFile(name: string, bytes: Buffer) {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...bytes]] as const,
    );
    await page.dispatchEvent("main", "drop", { dataTransfer });
  }
  const exported = {
    nodes: [{ id: "__proto__", name: "Büro" }, { id: 2 }],
    links: [{ source: "__proto__", target: 2 }],
  };
  await dropFile(
    "Büro netz.json",
    Buffer.from(`\uFEFF${JSON.stringify(exported, null, 2).replaceAll("\n", "\r\n")}`, "utf16le"),
  );
  await page.locator(".replay-mark").getByText("Büro").waitFor();
  await dropFile("Büro netz.json", Buffer.from('{"nodes": [{"name": "a"}]}'));
  assert.match(await page.getByRole("alert").innerText(), /^Büro netz.json was not opened: .*nodes\[0\].*id/);

  await getButton(page, "Switch theme").click();
  await page.reload();
  await page.locator(":root[data-theme=dark]").waitFor();
  await page.locator(".replay-mark").getByText("Büro").waitFor();
  const secondPage = await newPage(t);
  await secondPage.goto(`${deployment.url}/login?token=spent`);
  assert.match(await secondPage.getByRole("alert").innerText(), /was used or has expired/);
  await secondPage.getByText("Sign in to an account").click();
  await secondPage.getByLabel("Username").fill(username);
  await secondPage.getByLabel("Password").fill(password);
  await getButton(secondPage, "Sign in").click();
  await secondPage.locator(".replay-mark").getByText("Büro").waitFor();
});

test("responder steps are merged with attacker steps, in both themes and on a phone", async (t) => {
  const page = await newPage(t);
  // The sample has no responders, so this adds the ones a debrief would pass.
  await page.route("**/api/v1/sample", async (route) => {
    const countermoves = [
      { timestamp: "2026-04-28T11:20:00Z", label: "Reset every password" },
      { timestamp: "2026-04-28T11:03:00Z", label: "Isolated the laptop", node_id: "asset-001" },
    ];
    await route.fulfill({ json: { ...(await (await route.fetch()).json()), countermoves } });
  });
  await page.goto(`${deployment.url}/viewer`);
  await getButton(page, "Play the sample").click();
  await page.getByRole("button", { name: /Reset every password/ }).click();
  await page.getByText("7 of 7", { exact: true }).waitFor();
  const rows = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
  const sides = await rows.evaluateAll((all) => all.map(({ dataset }) => dataset.side?.[0]).join(""));
  assert.equal(sides, "aaaraar");
  assert.match(await rows.last().innerText(), /No attacker step after this point/);
  assert.deepEqual(await listMarkedNodes(page, "defended"), ["asset-001"]);
  await assertAccessible(page);

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.locator("[data-flow=down]").waitFor();
  await assertAccessible(page);
  assert.equal(await page.locator(".replay-mark").count(), 12);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  await page.evaluate(() => scrollTo(0, 0));
  const controls = await page.locator(".replay-controls").boundingBox();
  assert.ok(controls && controls.y + controls.height <= 740, "the map and its controls fit the screen");
  for (const [key, nodeId] of [
    ["Home", "asset-900"],
    ["End", "asset-077"],
  ] as const) {
    await page.getByLabel("Position").press(key);
    await page.waitForFunction((nodeId) => {
      const [node, map] = [`[data-node=${nodeId}]`, ".replay-map"].map((selector) =>
        document.querySelector(selector)?.getBoundingClientRect(),
      );
      return node && map && node.top > map.top && node.bottom < map.bottom;
    }, nodeId);
  }
});

test("a viewer that loses its socket keeps its state and reconnects", async (t) => {
  const [page, vigil] = await Promise.all([newPage(t), createVigilClient(deployment)]);
  let closeSocket = async () => {};
  await page.routeWebSocket(/\/ws$/, (socket) => {
    const server = socket.connectToServer();
    closeSocket = () => server.close().then(() => socket.close());
  });
  await page.goto(await vigil.createFrameUrl());
  await page.getByText("Listening", { exact: true }).waitFor();
  await vigil.callTool("ui-killchain-replay", { ...exampleReplay, auto_play: false });
  await getButton(page, "Next step").click();
  await Promise.all([
    page.waitForFunction(() => document.querySelector("[data-status=offline]")),
    closeSocket(),
  ]);
  await page.getByText("Listening", { exact: true }).waitFor();
  assert.deepEqual(await listMarkedNodes(page, "lit"), ["asset-001"]);
  await vigil.callTool("ui-camera-node", { nodeIds: ["asset-060"] });
  await page.locator("[data-selected][data-node=asset-060]").waitFor();
});

test("opening a file shows the new account's password, and the user can sign out and in again", async (t) => {
  const page = await newPage(t, { expectedErrors: /status of 401/ });
  await page.goto(`${deployment.url}/viewer`);
  const buffer = Buffer.from('{"nodes": [{"id": "our-server"}]}');
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "ours.json", mimeType: "application/json", buffer });
  const node = page.locator("[data-node=our-server]");
  await node.waitFor();
  const settings = await readCopyableText(page, "Vigil settings");
  await page.reload();
  assert.equal(await readCopyableText(page, "Vigil settings"), settings);
  await getButton(page, "Done").click();
  await page.reload();
  await getButton(page, "Sign out").click();
  await node.waitFor({ state: "detached" });
  assert.deepEqual(await page.evaluate(() => Object.keys(sessionStorage)), []);

  await getButton(page, "Play the sample").click();
  await page.locator(".replay").waitFor();
  await getButton(page, "Sign in").click();
  await page.getByText("Sign in to an account").click();
  const [, username = "", password = ""] = /USERNAME=(\w+)\nVSTRIKE_PASSWORD=(\w+)/.exec(settings) ?? [];
  await page.getByLabel("Username").fill(username);
  await page.getByLabel("Password").fill("wrong");
  await getButton(page, "Sign in").click();
  await page.getByRole("alert").getByText("That username or password is wrong.").waitFor();
  await page.getByLabel("Password").fill(password);
  await getButton(page, "Sign in").click();
  await node.waitFor();
});
