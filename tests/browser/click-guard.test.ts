// A click or key press acts once, and only on what the person was looking at.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { deployment, openUserPage, url } from "../support/browser-fixture.ts";
import { clickTab, openConsole, STOLEN_SESSION } from "../support/coached-page.ts";
import { createAndOpenRoom, getApprovalCard, getButton, STOREFRONT } from "../support/page.ts";
import { DECOY_ACTION, FIX_ACTION, Room, requestApproval, stolenSessionSolution } from "../support/room.ts";

/** The centre of `button`, once it accepts clicks. */
async function aimAt(button: Locator): Promise<[x: number, y: number]> {
  await button.click({ trial: true });
  const { x, y, width, height } = (await button.boundingBox()) ?? assert.fail("The button is not visible");
  return [x + width / 2, y + height / 2];
}

/** Stops the page's timers during `action`, so that a slow machine cannot outlast the guard. */
async function withPausedClock(page: Page, action: () => Promise<void>): Promise<void> {
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 5000));
  await action();
  await page.clock.resume();
}

const readTextAt = (page: Page, point: [number, number]) =>
  page.evaluate((point) => document.elementFromPoint(...point)?.textContent, point);

test("in a coached case, an action runs only on what the person saw", async (t) => {
  const [page, room] = await Promise.all([openUserPage(t), Room.create(deployment, STOLEN_SESSION)]);
  const { agent, person } = room.creator;
  await page.clock.install();
  await openConsole(page, room);
  const propose = async (actionId: string, target?: string): Promise<string> =>
    (await agent.callTool("take_response_action", { actionId, target })).approvalId;
  for (const artifactId of stolenSessionSolution.evidence)
    await agent.callTool("inspect_artifact", { artifactId });
  const waitForEarlierCalls = async () => {
    // The page's calls are processed in order, so this one follows any that a stray click sent.
    await clickTab(page, "Notes");
    await page.getByRole("textbox", { name: "Note" }).fill("Barrier");
    await getButton(page, "Add note").click();
    await page.waitForFunction(() => document.querySelector("textarea")?.value === "");
  };
  const getStatus = async (approvalId: string) => {
    await waitForEarlierCalls();
    return (await person.getView()).approvals[approvalId]?.status;
  };

  await t.test("a second click does not approve the card that moves under the pointer", async () => {
    const [first, second] = [
      await propose("revoke_sessions"),
      await propose("revoke_sessions", "buy-vendor5"),
    ];
    await getApprovalCard(page).nth(1).waitFor();
    const point = await aimAt(getButton(page, "Approve").first());
    await withPausedClock(page, async () => {
      await page.mouse.click(...point);
      await getApprovalCard(page).nth(1).waitFor({ state: "detached" });
      await page.clock.runFor(400);
      // The remaining card may have grown a warning, so the click follows its button.
      await getButton(page, "Approve").click({ force: true });
    });
    assert.deepEqual([await getStatus(first), await getStatus(second)], ["confirmed", "awaiting_human"]);
    await getButton(page, "Approve").click();
    assert.equal(await getStatus(second), "confirmed");
  });

  await t.test("a click does not approve a card that someone else's action has just moved", async () => {
    const [first, second] = [await propose("wipe_endpoint"), await propose("wipe_endpoint", "LT-0958")];
    await getApprovalCard(page).nth(1).waitFor();
    const point = await aimAt(getButton(page, "Approve").first());
    await withPausedClock(page, async () => {
      await person.decideApproval(first, "reject");
      await getApprovalCard(page).nth(1).waitFor({ state: "detached" });
      assert.equal(await readTextAt(page, point), "Approve");
      await page.mouse.click(...point);
    });
    assert.equal(await getStatus(second), "awaiting_human");

    await getButton(page, "Decline…").focus();
    await withPausedClock(page, async () => {
      await page.keyboard.press("Enter");
      await page.getByLabel("Reason").and(page.locator(":focus")).waitFor();
      await page.keyboard.press("Enter");
    });
    assert.equal(
      await getStatus(second),
      "awaiting_human",
      "a repeated Enter does not submit the form that it opened",
    );
    await person.decideApproval(second, "reject");
  });

  await t.test("a double click on a query advances the clock once", async () => {
    const countObservations = async () => Object.keys((await person.getView()).observations).length;
    const countBefore = await countObservations();
    await clickTab(page, "Logs");
    await getButton(page, "Query the logs").click();
    await page.getByRole("list", { name: "Log lines" }).waitFor();
    await getButton(page, "Query the logs").dispatchEvent("click", { detail: 2 });
    await waitForEarlierCalls();
    assert.equal(await countObservations(), countBefore + 1);
  });

  await t.test("pivoting to a host changes the target of an action that is already open", async () => {
    await clickTab(page, "Actions");
    await getButton(page, "Isolate a laptop").click();
    const target = page.getByRole("combobox", { name: "Target" });
    await clickTab(page, "Evidence");
    await page.getByLabel("Search the evidence").fill("LT-0958");
    // The second round pivots to the same host after the target was changed manually.
    for (let round = 0; round < 2; round++) {
      await target.selectOption("LT-0412");
      await getButton(page, "Act on this host").click();
      assert.equal(await target.inputValue(), "LT-0958");
    }
    await getButton(page, "Run the action").click();
    await target.waitFor({ state: "detached" });
    const approvals = Object.values((await person.getView()).approvals);
    assert.deepEqual(
      approvals.flatMap(({ action }) =>
        action.drill?.id === "isolate_endpoint" ? [action.drill.target] : [],
      ),
      ["LT-0958"],
    );
  });
});

test("in a team room, a second click or Enter on Approve does not apply the action", async (t) => {
  const page = await openUserPage(t);
  await page.clock.install();
  const room = new Room(deployment, await createAndOpenRoom(page, url, STOREFRONT));
  const { agent, person } = room.creator;
  const approveTwice = {
    async click() {
      const point = await aimAt(getButton(page, "Approve"));
      await withPausedClock(page, async () => {
        await page.mouse.click(...point);
        await getButton(page, "Apply now").waitFor();
        await page.clock.runFor(400);
        await getButton(page, "Apply now").click({ force: true });
      });
    },
    async enter() {
      await getButton(page, "Approve").press("Enter");
      await getButton(page, "Apply now").waitFor();
      await page.keyboard.press("Enter");
    },
  };
  for (const [name, actionId] of [
    ["click", DECOY_ACTION],
    ["enter", FIX_ACTION],
  ] as const) {
    const approvalId = await requestApproval([agent], actionId);
    await approveTwice[name]();
    // Revoking succeeds only while the approval is unused.
    await getButton(page, "Revoke approval…").click();
    await getButton(page, "Revoke approval").click();
    await getApprovalCard(page).waitFor({ state: "detached" });
    assert.equal((await person.getView()).approvals[approvalId]?.status, "declined", name);
  }
});
