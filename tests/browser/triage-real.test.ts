// A real tenant's room. A second simulator on loopback stands in for the tenant.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser } from "../../tooling/browser.ts";
import { assertAccessible, createUserPage, expectText, getApprovalCard, getButton } from "../support/page.ts";
import { Operator, startRealTenant } from "../support/real-tenant.ts";
import { getAction, waitForFinished } from "../support/triage-page.ts";

const [{ site, tenant, stop }, browser] = await Promise.all([startRealTenant(), launchBrowser()]);
after(() => Promise.all([browser.close(), stop()]));

test("a read-only tenant's room says that it is real, and shows what would have been done", async (t) => {
  await tenant.raiseAlert("WB-REAL-1", 2);
  const { id, creator } = await (await Operator.createEnrolled(site, "on-call")).triageAlert("WB-REAL-1");
  const page = await createUserPage(t, browser);
  await page.addInitScript(
    (room) => localStorage.setItem(`countersign.room.${room.id}`, JSON.stringify(room)),
    { id, token: creator.person.token, agentToken: creator.agent.token, usedAt: 0 },
  );
  await page.goto(`${site.url}/r/${id}`);
  await waitForFinished(page);
  const banner = page.getByRole("region", { name: "Real tenant" });
  await expectText(banner, "Real tenant, read-only");
  await expectText(banner, "signed with on-call's passkey");
  const isolation = getAction(page, "Isolate host WS-ENG-031");
  await expectText(isolation, /^Would have required approval$/);
  await expectText(isolation, "Isolating a host always waits for a person");
  for (const absent of [getApprovalCard(page), getButton(page, "Invite"), page.getByText("Simulated tenant")])
    assert.equal(await absent.count(), 0);
  assert.deepEqual((await tenant.getState()).writes, {});
  await assertAccessible(page);
});
