import assert from "node:assert/strict";
import { after, type TestContext, test } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launchBrowser } from "../../tooling/browser.ts";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { getRegion, openAsCreator, recordSpeech, STOLEN_SESSION } from "../support/coached-page.ts";
import { assertAccessible, createUserPage, expectText, getButton, PHONE, tabTo } from "../support/page.ts";
import { Room } from "../support/room.ts";

const deployment = await getSharedDeployment();
let browser = await launchBrowser();
after(() => browser.close());

/** The smallest window that gets the 3D office, at half resolution because WebGL runs in software here. */
const MIN_3D_WINDOW = { viewport: { width: 1024, height: 600 }, deviceScaleFactor: 0.5 };

async function openIntro(
  t: TestContext,
  options: BrowserContextOptions,
  prepare?: (page: Page) => Promise<unknown>,
) {
  const [page, room] = await Promise.all([
    createUserPage(t, browser, options),
    Room.create(deployment, STOLEN_SESSION),
  ]);
  const getScene = async () => (await room.creator.agent.callTool("get_incident")).page;
  const wasOfficeFetched = () =>
    page.evaluate(() =>
      performance.getEntriesByType("resource").some(({ name }) => name.includes("/Office-")),
    );
  page.setDefaultTimeout(60_000);
  await prepare?.(page);
  await openAsCreator(page, room);
  await getButton(page, "Play without an agent").waitFor();
  assert.equal(await getScene(), "lobby");
  assert.equal(await wasOfficeFetched(), false);
  // `getScene` was an agent's first call, which changes the button's label.
  await getButton(page, "Start the shift").click();
  await expectText(getRegion(page, "Alert"), "Customer files are leaving through the account fin-ledger4");
  assert.equal(await getScene(), "alarm");
  assert.equal(await page.locator(".intro").getAttribute("data-light"), "night");
  return { page, room, getScene, wasOfficeFetched };
}

async function stepThroughBriefing({ page, room, getScene }: Awaited<ReturnType<typeof openIntro>>) {
  const { briefing = [], speaker = "" } = (await room.creator.person.getView()).incident ?? {};
  await getButton(page, "Acknowledge the alert").and(page.locator(":focus")).waitFor();
  await page.keyboard.press("Enter");
  await expectText(getRegion(page, "Briefing"), speaker);
  assert.equal(await getScene(), "briefing");
  assert.equal(briefing.length, 3);
  for (const line of briefing) {
    await expectText(getRegion(page, "Briefing"), line);
    await page.keyboard.press("Enter");
  }
  await getRegion(page, "Coach").and(page.locator(":focus")).waitFor();
  assert.equal(await getScene(), "console");
}

const waitForIdle = (page: Page) => page.locator(".intro-office[data-still]").waitFor();
const getAlertX = async (page: Page) => (await getRegion(page, "Alert").boundingBox())?.x ?? Number.NaN;

test("the 3D office has working panels, rotates the camera, and does not render while idle", async (t) => {
  const intro = await openIntro(t, MIN_3D_WINDOW, (page) =>
    page.addInitScript(`{
      const { clear } = WebGL2RenderingContext.prototype;
      window.drawCount = 0;
      WebGL2RenderingContext.prototype.clear = function (mask) { drawCount++; clear.call(this, mask); };
    }`),
  );
  const { page, room } = intro;
  await waitForIdle(page);
  assert.equal(await intro.wasOfficeFetched(), true);
  await getButton(page, "Acknowledge the alert").and(page.locator(":focus")).waitFor();
  const drawCount = await page.evaluate<number>("drawCount");
  assert.ok(drawCount > 0);

  // The agent's call advances the clock, which updates the monitor's chart.
  const filesTaken = page.locator(".intro-office").getByRole("figure", { name: "Files taken" });
  await expectText(filesTaken, "412");
  await room.creator.agent.callTool("inspect_artifact", { artifactId: "dlp_alert" });
  await filesTaken.getByText("412").waitFor({ state: "detached" });
  await assertAccessible(page);
  assert.equal(await page.evaluate("drawCount"), drawCount, "an idle scene is not rendered again");

  const initialX = await getAlertX(page);
  await page.keyboard.press("ArrowRight");
  await waitForIdle(page);
  assert.ok((await getAlertX(page)) < initialX - 50);
  await page.mouse.move(500, 200);
  await page.mouse.down();
  await page.mouse.move(700, 200);
  await page.mouse.up();
  await waitForIdle(page);
  assert.ok((await getAlertX(page)) > initialX + 50);
  await page.keyboard.press("Home");
  await waitForIdle(page);
  await tabTo(page, getButton(page, "Acknowledge the alert"));

  await stepThroughBriefing(intro);
  assert.equal(await page.locator("canvas").count(), 0);
});

test("losing the WebGL context falls back to the flat intro, which can still be skipped", async (t) => {
  const { page, getScene } = await openIntro(t, MIN_3D_WINDOW);
  await waitForIdle(page);
  await page
    .locator("canvas")
    .evaluate((canvas: HTMLCanvasElement) =>
      canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext(),
    );
  await expectText(page.locator(".intro-flat"), "Acknowledge the alert");
  await getButton(page, "Skip to the console").click();
  await getRegion(page, "Coach").waitFor();
  assert.equal(await getScene(), "console");
});

test("there is no sound until it is enabled, and a reload returns to the same scene", async (t) => {
  let getUtterances = async (): Promise<string[]> => [];
  const { page } = await openIntro(t, { reducedMotion: "reduce" }, async (page) => {
    getUtterances = await recordSpeech(page);
    await page.addInitScript(
      "window.opened = []; AudioContext = class extends AudioContext { _ = opened.push(this) }",
    );
  });
  assert.equal(await page.evaluate("opened.length"), 0);
  await getButton(page, "Sound").click();
  await page.waitForFunction(() => opened[0]?.state === "running");
  await getButton(page, "Acknowledge the alert").click();
  await page.waitForFunction(() => opened[0].state === "closed");
  await getRegion(page, "Briefing").waitFor();
  (await getUtterances()).length = 0;
  await page.reload();
  await getRegion(page, "Briefing").waitFor();
  assert.deepEqual([await getUtterances(), await page.evaluate("opened.length")], [[], 0]);
  await getButton(page, "Sound").click();
  await page.waitForFunction(() => opened.length === 1);
  assert.match((await getUtterances()).join(), /^en: fin-ledger4 works in finance/);
  await getButton(page, "Skip to the console").click();
  await page.waitForFunction(() => opened[0].state === "closed");
});

async function assertFlatIntro(t: TestContext, options: BrowserContextOptions) {
  const intro = await openIntro(t, options);
  await intro.page.locator(".intro-flat").waitFor();
  await assertAccessible(intro.page);
  await stepThroughBriefing(intro);
  assert.equal(await intro.wasOfficeFetched(), false);
}

test("a small screen gets the flat intro", (t) => assertFlatIntro(t, PHONE));
test("reduced motion gets the flat intro", (t) => assertFlatIntro(t, { reducedMotion: "reduce" }));
test("a browser without WebGL gets the flat intro", async (t) => {
  await browser.close();
  browser = await launchBrowser({ args: ["--disable-3d-apis"] });
  await assertFlatIntro(t, {});
});
