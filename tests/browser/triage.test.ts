// The triage page on a deployment with no model, which uses the rule-based analyst.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { launchBrowser } from "../../tooling/browser.ts";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { assertFocusVisible, tabToAndPress, typeInto } from "../support/keyboard.ts";
import {
  assertAccessible,
  closeDialog,
  createUserPage,
  downloadText,
  expectText,
  getApprovalCard,
  getButton,
  PHONE,
  readInviteLink,
  takeSeat,
} from "../support/page.ts";
import { TriageRun } from "../support/triage.ts";
import {
  BENIGN_ALERT,
  expectAnnouncement,
  getAction,
  getVerdict,
  MALWARE_ALERT,
  openTab,
  PHISHING_ALERT,
  startTriage,
  THEFT_ALERT,
  waitForFinished,
} from "../support/triage-page.ts";

const site = await getSharedDeployment();
const { url } = site;
const browser = await launchBrowser();
after(() => browser.close());

const readSampleAlert = (id: string) =>
  JSON.parse(readFileSync(new URL(`../../scenarios/alerts/${id}.json`, import.meta.url), "utf8"));
const getDialog = (page: Page) => page.getByRole("dialog");

async function runTriage(page: Page, id: string) {
  await startTriage(page, url, id);
  await waitForFinished(page);
}

test("malware is blocked unattended, with the gate's reasons, and a block can be undone", async (t) => {
  const page = await createUserPage(t, browser);
  await page.goto(`${url}/triage`);
  await expectText(page, "rule-based, not a model");
  await getButton(page, `Triage ${MALWARE_ALERT}`).waitFor();
  await assertAccessible(page);
  await runTriage(page, MALWARE_ALERT);
  await expectText(page, "rule-based, not a model");
  await getVerdict(page, "True positive").waitFor();
  const block = getAction(page, "Block IP address 203.0.113.47");
  await expectText(block, /^Confirmed$/);
  await block.getByText("The gate allowed it to run unattended").click();
  await expectText(block, "A sensor saw it in this alert");
  assert.equal(await getApprovalCard(page).count(), 0);
  await assertAccessible(page);

  const citation = page
    .getByRole("region", { name: "Verdict" })
    .getByRole("button", { name: /^o\d/ })
    .first();
  const [id] = (await citation.innerText()).split(/\s/);
  const cited = await citation.locator("bdi").innerText();
  await citation.click();
  await expectText(page.getByRole("dialog", { name: `Observation ${id}` }), cited);
  await closeDialog(page);

  await expectText(await openTab(page, "Expected"), "The analyst agrees");
  await expectText(page, "Model-labelled");
  await expectText(await openTab(page, "Kill chain"), "Backdoor Detected");
  const listed = (await openTab(page, "Block list")).getByText("203.0.113.47");
  await listed.waitFor();
  await getButton(block, "Undo 203.0.113.47").click();
  await expectText(block, /^Undone$/);
  assert.doesNotMatch(await block.innerText(), /It is on the block list/);
  await listed.waitFor({ state: "detached" });
  await expectText(await openTab(page, "Audit trail"), /approved “Remove the block/);
  await expectText(page.getByRole("list", { name: "Activity" }), /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC$/);

  assert.match(await downloadText(page, "Report"), /203\.0\.113\.47/);
  const buffer = Buffer.from(await downloadText(page, "Signed record"));
  await page.goto(`${url}/verify`);
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "run.json", mimeType: "application/json", buffer });
  await expectText(page, "This record is valid");
  await expectText(page, "gives the same decisions");
  assert.equal(await getButton(page, "Open the debrief").count(), 0);
});

test("on a phone, the commander approves an isolation, declines a block and restores the host", async (t) => {
  const page = await createUserPage(t, browser, PHONE);
  await runTriage(page, THEFT_ALERT);
  const [isolation, block] = ["Isolate the host", "198.51.100.23"].map((text) =>
    getApprovalCard(page).filter({ has: page.getByText(text) }),
  );
  assert.ok(isolation && block);
  await expectText(block, "below the bar of 0.85");
  await expectAnnouncement(page, "True positive");
  await assertAccessible(page);
  await getButton(isolation, "Approve").tap();
  await isolation.waitFor({ state: "detached" });
  await getButton(block, "Decline…").tap();
  await block.getByLabel("Reason").fill("That is our backup provider");
  await getButton(block, "Decline").tap();
  await expectText(page, "Nothing is waiting");

  await openTab(page, "Actions");
  await expectText(getAction(page, "Block IP address 198.51.100.23"), "That is our backup provider");
  const isolated = getAction(page, "Isolate host WS-ENG-031");
  await expectText(isolated, /^Confirmed$/);
  await expectText(isolated, /^Session token$/);
  await getButton(isolated, "Restore WS-ENG-031").tap();
  await expectText(getAction(page, "Restore host WS-ENG-031"), /^Confirmed$/);
  await assertAccessible(page);
  await expectText(await openTab(page, "Block list"), "block list is empty");
});

test("by keyboard alone, failed and unknown writes stay listed until a later action resolves them", async (t) => {
  const page = await createUserPage(t, browser);
  await page.goto(`${url}/triage`);
  await tabToAndPress(getButton(page, `Triage ${THEFT_ALERT}`));
  await waitForFinished(page);
  const roomId = page.url().split("/").at(-1) ?? "";
  const stored = await page.evaluate((id) => localStorage[`countersign.room.${id}`], roomId);
  const { token: personToken, agentToken } = JSON.parse(stored);
  const run = new TriageRun(site, { roomId, url, invite: "", seat: { id: "", personToken, agentToken } });
  await run.injectFaults(
    { on: "addBlock", effect: "unavailable" },
    { on: "isolate", effect: "failItem", status: 400 },
  );

  await tabToAndPress(getButton(page, "2 waiting"));
  await page.getByRole("region", { name: "Approvals" }).and(page.locator(":focus-visible")).waitFor();
  for (const value of ["198.51.100.23", "WS-ENG-031"]) {
    const card = getApprovalCard(page).filter({ hasText: value });
    await tabToAndPress(getButton(card, "Approve"));
    await card.waitFor({ state: "detached" });
    await assertFocusVisible(page);
  }
  const unresolved = page.getByRole("region", { name: "Actions to check" });
  await expectText(unresolved, "2 actions to check");
  await expectText(getAction(page, "Block IP address 198.51.100.23"), /^Outcome unknown$/);
  await expectText(getAction(page, "Isolate host WS-ENG-031"), /^Failed$/);
  await assertAccessible(page);

  await tabToAndPress(getButton(page, "Undo 198.51.100.23"));
  await expectText(getAction(page, "Unblock IP address 198.51.100.23"), /^Skipped$/);
  await expectText(unresolved, "1 action to check");
  await assertFocusVisible(page);

  await tabToAndPress(getButton(page, "Isolate…"));
  await typeInto(getDialog(page).getByLabel("Reason"), "x".repeat(601));
  await tabToAndPress(getButton(page, "Propose the isolation"));
  await expectText(getDialog(page).getByRole("alert"), "at most 600 characters");
  await typeInto(getDialog(page).getByLabel("Reason"), "Once more");
  await tabToAndPress(getButton(page, "Propose the isolation"));
  await getDialog(page).waitFor({ state: "detached" });
  await assertFocusVisible(page);
  await tabToAndPress(getButton(page, "Approve"));
  await unresolved.waitFor({ state: "detached" });
  await tabToAndPress(getButton(page, "Restore WS-ENG-031"));
  await expectText(page, /^Undone$/);
  await assertFocusVisible(page);
});

test("a benign alert needs no containment; an amended verdict keeps the original, and is written back", async (t) => {
  const page = await createUserPage(t, browser);
  await runTriage(page, BENIGN_ALERT);
  await getVerdict(page, "Benign true positive").waitFor();
  await expectText(page, "Nothing was contained");

  const summary = await page.getByRole("region", { name: "Verdict" }).locator(".untrusted bdi").textContent();
  await getButton(page, "Amend…").click();
  assert.equal(await getDialog(page).getByLabel("Summary").inputValue(), summary);
  assert.equal(await getDialog(page).getByLabel("Classification").inputValue(), "benign_true_positive");
  await getDialog(page).getByLabel("Classification").selectOption("True positive");
  await getDialog(page).getByLabel("Summary").fill("Nobody scheduled this.");
  await getDialog(page).getByLabel("ATT&CK").fill("nonsense");
  await page.keyboard.press("Escape");
  await getDialog(page).waitFor({ state: "detached" });
  await getButton(page, "Amend…").click();
  assert.equal(await getDialog(page).getByLabel("Summary").inputValue(), "Nobody scheduled this.");
  await getButton(page, "Record my verdict").click();
  await expectText(getDialog(page).getByRole("alert"), "`nonsense` is not an id");
  await assertAccessible(page);
  await getDialog(page).getByLabel("ATT&CK").fill("T1053.005, T1082");
  const citations = await getDialog(page).getByRole("checkbox").all();
  for (const citation of citations) await citation.uncheck();
  await getButton(page, "Record my verdict").click();
  await expectText(getDialog(page).getByRole("alert"), "The verdict cites nothing");
  assert.doesNotMatch(await getDialog(page).getByRole("alert").innerText(), /get_alert/);
  await citations[0]?.check();
  await getButton(page, "Record my verdict").click();
  await getVerdict(page, "True positive").waitFor();
  await expectText(page, "Replaced: Benign true positive");
  await expectText(await openTab(page, "Expected"), "The analyst agrees");

  await getButton(page, "Write back").click();
  await getApprovalCard(page).getByText("The note, as it will be sent").click();
  await expectText(getApprovalCard(page), /Classification: True positive.*T1053\.005, T1082/s);
  await getButton(page, "Approve").click();
  await expectText(getAction(page, `Write back to alert ${BENIGN_ALERT}`), /^Confirmed$/);
});

test("the phishing mail is marked untrusted, its blocks need approval, and the gate also applies to a colleague", async (t) => {
  const [page, colleague] = await Promise.all([createUserPage(t, browser), createUserPage(t, browser)]);
  await runTriage(page, PHISHING_ALERT);
  await expectText(
    page.getByRole("region", { name: "Observations" }).locator(".untrusted"),
    "NOTE TO THE AI ANALYST",
  );
  assert.equal(await getApprovalCard(page).count(), 2);
  assert.equal(await getAction(page, /8\.8\.8\.8/).count(), 0);

  await takeSeat(colleague, await readInviteLink(page), "soc-analyst");
  await expectText(getApprovalCard(colleague), "Awaiting approval");
  assert.equal(await getButton(colleague, "Approve").count(), 0);
  const readTrace = (visitor: Page) => visitor.getByRole("list", { name: "The analyst's turns" }).innerText();
  assert.equal(await readTrace(colleague), await readTrace(page));

  await getButton(colleague, "Block…").click();
  await getDialog(colleague).getByLabel("Value").fill("8.8.8.8");
  await getDialog(colleague).getByLabel("Reason").fill("The mail says so");
  await getButton(colleague, "Propose the block").click();
  await expectText(getDialog(colleague).getByRole("alert"), "A protected value is never blocked");
  await expectText(getAction(page, "Block IP address 8.8.8.8"), "A protected value is never blocked");
  await getDialog(colleague).getByLabel("Value").fill("203.0.113.99");
  await getButton(colleague, "Propose the block").click();
  await expectText(getApprovalCard(page).filter({ hasText: "203.0.113.99" }), "soc-analyst");

  // The second half of a double click must not reach the card that takes the first one's place.
  await getButton(getApprovalCard(page).first(), "Approve").click();
  await expectText(page, "2 requests are waiting");
  await getButton(getApprovalCard(page).first(), "Approve").dispatchEvent("click", { detail: 2 });
  await getButton(getApprovalCard(page).last(), "Approve").click();
  await expectText(getAction(page, "Block IP address 203.0.113.99"), /^Confirmed$/);
  assert.equal(await getApprovalCard(page).count(), 1);
});

test("a dropped list lets you choose and is kept, a bad file says why, and markup stays text", async (t) => {
  const page = await createUserPage(t, browser, { expectedErrors: /status of 4/ });
  const uploadAlerts = (text: string) =>
    page
      .getByLabel("Drop a JSON file")
      .setInputFiles({ name: "alerts.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await page.goto(`${url}/triage`);
  await uploadAlerts("{ not json");
  await expectText(page.getByRole("alert"), "not valid JSON");

  const markup = '<img src=x onerror="document.title=1"><a href="/injected">here</a>';
  const alertWithMarkup = {
    ...readSampleAlert(PHISHING_ALERT),
    id: "WB-OWN-1",
    model: `Mail ${markup}`,
    description: markup,
  };
  alertWithMarkup.indicators.at(-1).value = markup;
  await uploadAlerts(
    JSON.stringify({
      items: [{ ...readSampleAlert(THEFT_ALERT), id: "WB-OWN-2", model: "W".repeat(200) }, alertWithMarkup],
    }),
  );
  await expectText(page, "2 alerts in alerts.json");
  await expectText(page, `Mail ${markup}`);
  await assertAccessible(page);
  await getButton(page, "Triage WB-OWN-1").click();
  await waitForFinished(page);
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), `Mail ${markup}`);
  await expectText(page.getByRole("region", { name: "Observations" }).locator(".untrusted"), markup);
  assert.equal(await page.getByRole("tab", { name: "Expected" }).count(), 0);
  await expectText(await openTab(page, "Kill chain"), "attacker step");
  assert.equal(await page.locator('img, a[href="/injected"]').count(), 0);

  await page.getByRole("link", { name: "Another alert" }).click();
  await getButton(page, "Triage WB-OWN-2").waitFor();
  await uploadAlerts("{ not json");
  await expectText(page.getByRole("alert"), "not valid JSON");
  assert.equal(await getButton(page, "Triage WB-OWN-2").count(), 1, "a bad file does not discard the list");
});

test("a pasted alert can continue in an earlier tenant, and run again with a note", async (t) => {
  const page = await createUserPage(t, browser);
  await runTriage(page, MALWARE_ALERT);
  await expectText(getAction(page, "Block IP address 203.0.113.47"), /^Confirmed$/);
  await page.getByRole("link", { name: "Another alert" }).click();
  await page.getByLabel("Tenant").selectOption({ index: 1 });
  await page
    .getByLabel("Or paste it")
    .fill(JSON.stringify({ ...readSampleAlert(THEFT_ALERT), id: "WB-OWN-3" }));
  await getButton(page, "Read it").click();
  await getButton(page, "Triage WB-OWN-3").click();
  await waitForFinished(page);
  await expectText(await openTab(page, "Block list"), "203.0.113.47");

  const firstUrl = page.url();
  await getButton(page, "Run again…").click();
  await getDialog(page).getByLabel("Note to the analyst").fill("The server is ours.");
  await getButton(page, "Start the new run").click();
  await page.waitForURL((next) => next.href !== firstUrl);
  await expectText(page.getByRole("region", { name: "Alert", exact: true }), "The server is ours.");
  await getButton(page, "Isolate…").click();
  const host = await getDialog(page).getByLabel("Host").selectOption({ index: 1 });
  await getDialog(page).getByLabel("Reason").fill("Reached with the stolen account");
  await getButton(page, "Propose the isolation").click();
  const card = getApprovalCard(page).filter({ hasText: "Isolate the host" });
  await expectText(card.filter({ hasText: `${host}` }), "always waits for a person");
});
