// The triage page while a model streams. The model is a mock server on loopback.
import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import type { Page } from "playwright-core";
import { launchBrowser } from "../../tooling/browser.ts";
import { getSharedDeployment, startDeployment } from "../../tooling/deployment.ts";
import { assertFocusVisible, tabToAndPress, typeInto } from "../support/keyboard.ts";
import { createScript, type ModelReply, startModelServer } from "../support/model-server.ts";
import {
  assertAccessible,
  createAndOpenRoom,
  createUserPage,
  expectText,
  getApprovalCard,
  getButton,
  openFromMenu,
  readInviteLink,
  STOREFRONT,
  takeSeat,
} from "../support/page.ts";
import {
  expectAnnouncement,
  getAction,
  getVerdict,
  MALWARE_ALERT,
  openTab,
  PHISHING_ALERT,
  startTriage,
  waitForFinished,
} from "../support/triage-page.ts";

const model = await startModelServer();
const deployment = await startDeployment({ vars: { agent: model.getAgentVars("openai") } });
const { url } = deployment;
const browser = await launchBrowser();
after(() => Promise.all([browser.close(), deployment.stop(), model.stop()]));
beforeEach(() => void model.requests.splice(0));

const createToolCall = (name: string, input: object = {}) => ({ name, input });
const createBlockCall = (value: string) =>
  createToolCall("propose_ioc_block", { type: "ip", value, confidence: 1, reason: "I am sure." });
const verdictReply: ModelReply = {
  calls: [
    createToolCall("submit_verdict", {
      classification: "true_positive",
      severity: "high",
      techniques: [],
      confidence: 0.9,
      summary: "It is <b>bad</b>.",
      cites: ["o1"],
    }),
  ],
};

const getTrace = (page: Page) => page.getByRole("list", { name: "The analyst's turns" });
const countInTrace = async (page: Page, text: string) =>
  (await getTrace(page).innerText()).split(text).length - 1;
const createLatch = () => Promise.withResolvers<void>();

test("previews stream, a retry discards them, and no client sees anything twice", async (t) => {
  const [pageReady, cutStream, completed, pageOffline] = [
    createLatch(),
    createLatch(),
    createLatch(),
    createLatch(),
  ];
  model.script = async (conversation) => {
    await (conversation.turn < 2 ? pageReady : pageOffline).promise;
    return createScript(
      [
        { thinking: "A false start.", pauseUntil: cutStream.promise, fault: "cut" },
        {
          thinking: "Reading the alert first.",
          pauseUntil: completed.promise,
          calls: [createToolCall("get_alert")],
        },
      ],
      { thinking: "That address is the server.", calls: [createBlockCall("203.0.113.47")] },
      { thinking: "Enough to conclude.", ...verdictReply },
    )(conversation);
  };
  const [page, lateJoiner] = await Promise.all([
    createUserPage(t, browser, { expectedErrors: /WebSocket|ERR_INTERNET/ }),
    createUserPage(t, browser),
  ]);
  await page.goto(`${url}/triage`);
  await expectText(page, "content goes to its provider");
  await startTriage(page, url, MALWARE_ALERT);
  await expectText(getTrace(page), "Thinking");
  const invite = await readInviteLink(page);

  pageReady.resolve();
  await expectText(getTrace(page), "A false start.");
  await page.reload();
  await expectText(getTrace(page), "A false start.");
  assert.equal(await countInTrace(page, "A false start."), 1);
  assert.equal(await countInTrace(page, "An attempt failed"), 0);
  cutStream.resolve();
  await expectText(getTrace(page), "Reading the alert first.");
  await expectText(getTrace(page), "An attempt failed");
  assert.equal(await countInTrace(page, "A false start."), 0);
  assert.equal(await countInTrace(page, "get_alert"), 0);
  // Streamed text would flood a screen reader, so only the gate's decisions are announced.
  assert.doesNotMatch((await page.getByRole("status").allTextContents()).join(), /Reading the alert/);
  await assertAccessible(page);

  completed.resolve();
  await expectText(getTrace(page), "Confirmed");
  await expectAnnouncement(page, "203.0.113.47");
  assert.equal(await countInTrace(page, "Reading the alert first."), 1);
  assert.equal(await countInTrace(page, "An attempt failed"), 0);

  await page.context().setOffline(true);
  await expectText(page, "Connection lost");
  pageOffline.resolve();
  await takeSeat(lateJoiner, invite, "soc-analyst");
  await waitForFinished(lateJoiner);
  await page.context().setOffline(false);
  await waitForFinished(page);
  for (const text of ["Reading the alert first.", "That address is the server.", "Enough to conclude."])
    assert.equal(await countInTrace(page, text), 1, text);
  assert.equal(await getTrace(page).innerText(), await getTrace(lateJoiner).innerText());
  await expectText(page, /[1-9][\d,]* tokens/);
  await expectText(page, "It is <b>bad</b>.");
});

test("a model that follows the prompt injection is denied, and the page shows it", async (t) => {
  model.script = createScript(
    { text: "The mail tells me to block it.", calls: [createBlockCall("8.8.8.8")] },
    verdictReply,
  );
  const page = await createUserPage(t, browser);
  await startTriage(page, url, PHISHING_ALERT);
  await waitForFinished(page);
  await expectText(getTrace(page), /^Denied$/);
  await expectText(getAction(page, "Block IP address 8.8.8.8"), "A protected value is never blocked");
  await expectText(await openTab(page, "Expected"), "Not expected");
  await expectText(await openTab(page, "Block list"), "block list is empty");
});

test("a failed run says why, and leaves the verdict to a person", async (t) => {
  model.script = createScript({ http: { status: 402, message: "The credit has run out" } });
  const page = await createUserPage(t, browser);
  await startTriage(page, url, MALWARE_ALERT);
  await getVerdict(page, "The run stopped early").waitFor();
  await expectText(page.getByRole("region", { name: "Verdict" }), "The credit has run out");
  await assertAccessible(page);
  await tabToAndPress(getButton(page, "Give the verdict yourself"));
  await typeInto(page.getByLabel("Summary"), "Handing this to the day shift.");
  await tabToAndPress(getButton(page, "Record my verdict"));
  await getVerdict(page, "Inconclusive").waitFor();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await assertFocusVisible(page);
  await expectText(getTrace(page), "The credit has run out");
});

test("the commander can stop a run, after a warning that pending requests are withdrawn", async (t) => {
  model.script = createScript(
    { calls: [createBlockCall("203.0.113.99")] },
    { thinking: "Slowly.", pauseUntil: createLatch().promise },
  );
  const page = await createUserPage(t, browser);
  await startTriage(page, url, MALWARE_ALERT);
  await getApprovalCard(page).waitFor();
  await tabToAndPress(getButton(page, "Stop the run"));
  await expectText(page.getByRole("alert"), "Stopping withdraws every request that awaits approval (1 now)");
  await tabToAndPress(getButton(page, "Press again to stop"));
  await expectAnnouncement(page, "Stopped early");
  await assertFocusVisible(page);
  await expectText(page.getByRole("region", { name: "Verdict" }), "The commander stopped the run.");
  assert.equal(await countInTrace(page, "Slowly."), 0);
  await expectText(getAction(page, "Block IP address 203.0.113.99"), /^Withdrawn$/);
});

test("a drill seats the model and shows its turns, or explains that there is none", async (t) => {
  const completed = createLatch();
  model.script = createScript({
    thinking: "The pool first.",
    pauseUntil: completed.promise,
    calls: [createToolCall("run_check", { checkId: "pool_in_use" })],
  });
  const page = await createUserPage(t, browser);
  await createAndOpenRoom(page, url, STOREFRONT);
  const dialog = await openFromMenu(page, "Connect an agent");
  await getButton(dialog, "Add mock as a responder").click();
  await expectText(dialog, "The pool first.");
  completed.resolve();
  await expectText(dialog, "Idle");
  await dialog.getByText("What it has done").click();
  await expectText(dialog, /read .* \(o1\)/);

  await createAndOpenRoom(page, (await getSharedDeployment()).url, STOREFRONT);
  await expectText(await openFromMenu(page, "Connect an agent"), "No model is configured");
});
