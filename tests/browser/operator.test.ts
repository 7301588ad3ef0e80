// The operator console, with Chromium's virtual authenticator. A second simulator acts as the real tenant.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser } from "../../tooling/browser.ts";
import { clickTab } from "../support/coached-page.ts";
import { assertFocusVisible, tabToAndPress, typeInto } from "../support/keyboard.ts";
import {
  addAuthenticator,
  assertAccessible,
  createUserPage,
  DESKTOP,
  downloadText,
  expectText,
  getApprovalCard,
  getButton,
  PHONE,
  waitForRoom,
} from "../support/page.ts";
import {
  createEnrolmentLink,
  getDetectedFileHash,
  Operator,
  startRealTenant,
} from "../support/real-tenant.ts";
import { Room } from "../support/room.ts";
import { expectAnnouncement } from "../support/triage-page.ts";

const [{ site, tenant, stop }, browser] = await Promise.all([startRealTenant(), launchBrowser()]);
after(() => Promise.all([browser.close(), stop()]));

test("by keyboard alone, an operator enrols, allows writes, triages, signs from the queue and is revoked", async (t) => {
  for (const number of [1, 2, 3]) await tenant.raiseAlert(`WB-REAL-${number}`, number);
  const page = await createUserPage(t, browser, { expectedErrors: /status of 40[01]|ERR_INTERNET/ });
  await addAuthenticator(page);
  const selectTab = async (name: string) => {
    const selected = page.getByRole("tab", { selected: true });
    await tabToAndPress(selected, "Home");
    while (!(await selected.innerText()).startsWith(name)) await page.keyboard.press("ArrowRight");
  };
  const assertAccessibleOnPhone = async () => {
    await page.setViewportSize(PHONE.viewport);
    await assertAccessible(page);
    await page.setViewportSize(DESKTOP.viewport);
  };

  await page.goto(await createEnrolmentLink(site, "day-shift"));
  await tabToAndPress(getButton(page, "Create my passkey"));
  await expectText(page, "Real tenant, read-only");
  await expectText(page, /alert content goes to/i);
  assert.equal(page.url(), `${site.url}/operator`);
  await expectText(page, "The exception list");
  await assertFocusVisible(page);
  await assertAccessibleOnPhone();
  await tabToAndPress(page.getByLabel("Read-only: show"), "ArrowDown");
  await typeInto(page.getByLabel("Your own domains and ranges"), "harborline.com\n45.33.9.0/24");
  await typeInto(page.getByLabel("Limit per run"), "41");
  await tabToAndPress(getButton(page, "Sign and save"));
  await expectText(page.getByRole("alert"), "A budget is at most 40");
  await typeInto(page.getByLabel("Limit per run"), "4");
  await tabToAndPress(getButton(page, "Sign and save"));
  await expectText(page, "Actions here change production.");
  await expectAnnouncement(page, "Saved.");
  await assertFocusVisible(page);

  await tabToAndPress(getButton(page, "Revoke"));
  await expectText(page.getByRole("alert"), "You are the last operator");
  await tabToAndPress(getButton(page, "Sign out"));
  await tabToAndPress(getButton(page, "Sign in with a passkey"));
  await selectTab("Inbox");
  await tabToAndPress(page.getByLabel("WB-REAL-1"), "Space");
  await tabToAndPress(page.getByLabel("WB-REAL-2"), "Space");
  await tabToAndPress(getButton(page, "Triage 2 alerts"));
  await expectText(page.getByRole("listitem").filter({ hasText: "WB-REAL-2" }), "2 waiting");
  await expectAnnouncement(page, /requests? waiting for a decision/);
  await assertFocusVisible(page);
  await assertAccessibleOnPhone();

  await page.context().setOffline(true);
  await tabToAndPress(getButton(page, "Refresh"));
  await expectText(page.getByRole("alert"), "The server did not answer");
  await assertAccessibleOnPhone();
  assert.equal(await page.getByRole("alert").count(), 1);
  assert.equal(await page.getByRole("listitem").count(), 3);
  await page.context().setOffline(false);

  await selectTab("Approvals");
  const isolation = getApprovalCard(page)
    .filter({ hasText: "Isolate the host" })
    .filter({ hasText: "WB-REAL-2" });
  await isolation.waitFor();
  await assertAccessibleOnPhone();
  assert.deepEqual((await tenant.getState()).writes, {});
  await tabToAndPress(getButton(isolation, "Approve with passkey"));
  await expectText(isolation, /^Confirmed$/);
  await assertFocusVisible(page);
  const block = getApprovalCard(page).filter({ hasText: getDetectedFileHash("WB-REAL-1") });
  await tabToAndPress(getButton(block, "Decline…"));
  await typeInto(block.getByLabel("Reason"), "Our own installer");
  await page.keyboard.press("Enter");
  await expectAnnouncement(page, "Declined");
  await assertFocusVisible(page);
  await selectTab("Ledger");
  await expectText(page, /^Confirmed$/);
  await expectText(page, "Signed by day-shift");
  await assertAccessibleOnPhone();
  assert.deepEqual((await tenant.getState()).writes, { isolate: 1 });
  assert.match(await downloadText(page, "CSV"), /"isolate","host".*"confirmed","false","day-shift"/);

  await selectTab("Runs");
  const firstRun = page.getByRole("listitem", { name: "Run on WB-REAL-1" });
  await tabToAndPress(getButton(firstRun, "Delete"));
  await tabToAndPress(getButton(firstRun, "Delete permanently"));
  await firstRun.waitFor({ state: "detached" });
  await assertFocusVisible(page);
  await tabToAndPress(getButton(page, "Open the run on WB-REAL-2"));
  await waitForRoom(page);
  const colleague = await Operator.createEnrolled(site, "night-shift");
  await colleague.joinRun(page.url().split("/").at(-1) ?? "", true);
  await expectText(page.getByRole("region", { name: "Real tenant" }), "night-shift's");
  await tabToAndPress(getButton(page, "Become incident commander"));
  await tabToAndPress(getButton(getApprovalCard(page), "Approve with passkey"));
  await expectText(page, "Nothing is waiting for a decision");
  await assertFocusVisible(page);

  await colleague.submitChange({ revoke: (await colleague.get("")).operators[0].id });
  await expectText(page, "You no longer have access");
  await page.goto(`${site.url}/operator`);
  await getButton(page, "Sign in with a passkey").waitFor();
});

test("the operator console reports outcomes, keeps edits, and leaves no alert behind", async (t) => {
  const page = await createUserPage(t, browser, { expectedErrors: /status of 404/ });
  await addAuthenticator(page);
  await page.goto(await createEnrolmentLink(site, "weekend-shift"));
  await getButton(page, "Create my passkey").click();
  const colleague = await Operator.createEnrolled(site, "team-lead");
  await colleague.updateSettings({ readOnly: false, runBudget: 5, dayBudget: 25 });
  await tenant.raiseAlert("WB-REAL-4", 2, { model: "A confidential title" });
  const run = await colleague.triageAlert("WB-REAL-4");

  await t.test("another operator's save keeps unsaved edits, and a conflict is shown", async () => {
    await clickTab(page, "Settings");
    const [domains, runLimit, dayLimit] = [
      page.getByLabel("Your own domains"),
      page.getByLabel("Limit per run"),
      page.getByLabel("Limit per 24 hours"),
    ];
    await expectText(page, "Signed by team-lead");
    await domains.fill("ours.example");
    await runLimit.fill("2");
    await colleague.updateSettings({ runBudget: 7, dayBudget: 30 });
    await expectText(page.getByRole("alert"), /team-lead changed “Limit per run” to 7/);
    await clickTab(page, "Runs");
    await clickTab(page, "Settings");
    assert.deepEqual(await Promise.all([domains, runLimit, dayLimit].map((field) => field.inputValue())), [
      "ours.example",
      "2",
      "30",
    ]);
    await getButton(page, "Sign and save").click();
    await expectAnnouncement(page, "Saved.");
    const { own, runBudget, dayBudget } = (await colleague.get("")).settings;
    assert.deepEqual([own, runBudget, dayBudget], [["ours.example"], 2, 30]);
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  await t.test("an approved action that the tenant rejects is shown as failed", async () => {
    await tenant.injectFaults({ on: "isolate", effect: "failItem", status: 403 });
    await clickTab(page, "Approvals");
    const card = getApprovalCard(page)
      .filter({ hasText: "Isolate the host" })
      .filter({ hasText: "WB-REAL-4" });
    await getButton(card, "Approve with passkey").click();
    await expectText(card, /^Failed$/);
    await expectAnnouncement(page, "Failed: Isolate");
    assert.doesNotMatch(await card.innerText(), /Approved/);
  });

  await t.test("a run's address opens for a signed-in operator", async () => {
    const key = `countersign.room.${run.id}`;
    // First with no stored seat, then with one from an earlier session.
    for (const stored of [
      null,
      JSON.stringify({ id: run.id, token: "expired", agentToken: "expired", usedAt: 0 }),
    ]) {
      await page.evaluate(
        ({ key, stored }) => (stored ? localStorage.setItem(key, stored) : localStorage.removeItem(key)),
        { key, stored },
      );
      await page.goto(`${site.url}/r/${run.id}`);
      await page.getByRole("heading", { level: 1, name: "A confidential title" }).waitFor();
    }
    await page.goto(`${site.url}/r/${(await Room.create(site)).id}`);
    await expectText(page, "This room needs an invite");
  });

  await t.test("after signing out, no page or storage entry has the alert", async () => {
    await page.evaluate(() => {
      const room = {
        id: "old",
        token: "t",
        agentToken: "t",
        usedAt: 1,
        mode: "triage",
        title: "A confidential title",
      };
      localStorage.setItem("countersign.room.old", JSON.stringify(room));
    });
    await page.goto(`${site.url}/operator`);
    await getButton(page, "Sign out").click();
    await getButton(page, "Sign in with a passkey").waitFor();
    const forbidden = new RegExp(`confidential|${run.id}`);
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage])), forbidden);
    for (const [path, text] of [
      ["/", "Triage run"],
      ["/triage", "Sample alerts"],
    ] as const) {
      await page.goto(site.url + path);
      await expectText(page, text);
      assert.doesNotMatch(await page.content(), forbidden);
    }
  });
});
