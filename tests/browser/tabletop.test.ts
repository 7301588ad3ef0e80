import assert from "node:assert/strict";
import { test } from "node:test";
import { openUserPage, url } from "../support/browser-fixture.ts";
import { clickTab, getRegion } from "../support/coached-page.ts";
import { createKeyboardUser } from "../support/keyboard.ts";
import {
  assertAccessible,
  closeDialog,
  expectText,
  getButton,
  readCopyableText,
  takeSeat,
  tryCallWebMcpTool,
} from "../support/page.ts";

test("a facilitator runs a tabletop exercise for a trainee, from the waiting room to the debrief", async (t) => {
  const [facilitator, trainee] = [await openUserPage(t), await openUserPage(t)];
  await facilitator.goto(url);
  const lobbyKeyboard = createKeyboardUser(facilitator);
  await lobbyKeyboard.press(
    getButton(facilitator.getByRole("article", { name: "Storefront outage" }), "Tabletop"),
  );
  await lobbyKeyboard.type("Variant", "Variant 2");
  await lobbyKeyboard.press(getButton(facilitator, "Open the waiting room"));
  const { press, type } = createKeyboardUser(facilitator);
  await takeSeat(trainee, await readCopyableText(facilitator, "Invite link"), "db-sre");
  await expectText(trainee, "The incident has not started yet");
  assert.equal(
    (await tryCallWebMcpTool(trainee, "run_check", { checkId: "pool_in_use" })).error?.code,
    "not_started",
  );
  await press(facilitator.getByText("Answer key (facilitator only)"));
  await expectText(facilitator, "Variant held-locks");
  await assertAccessible(facilitator);

  await press(getButton(facilitator, "Make incident commander"));
  await expectText(trainee.getByRole("listitem").filter({ hasText: "db-sre" }), /^Incident commander$/);
  await press(getButton(facilitator, "Start the clock"));
  await getButton(trainee, "New hypothesis").waitFor();
  await press(getButton(facilitator, "Pause the clock"));
  await expectText(trainee, "The clock is paused");
  assert.equal(await getButton(facilitator, "New hypothesis").count(), 0, "the facilitator does not play");
  assert.equal(await trainee.getByRole("tab", { name: "Facilitate" }).count(), 0);
  assert.doesNotMatch(await trainee.content(), /held-locks/);
  await press(getButton(facilitator, "Resume the clock"));
  await trainee.getByText("The clock is paused").waitFor({ state: "detached" });

  await press(facilitator.getByText("Events you can trigger"));
  await press(getButton(facilitator, "Trigger now").first());
  await expectText(trainee.getByRole("list", { name: "Activity" }), "hurried the incident along");
  await type("From", "Head of support");
  await type("Their question", "What do I tell customers?");
  await press(getButton(facilitator, "Send message"));
  await expectText(
    trainee.getByRole("region", { name: "A stakeholder is asking" }),
    "What do I tell customers?",
  );
  await assertAccessible(facilitator);
  await trainee.getByLabel("Your answer").fill("Some orders fail. Next update in ten minutes.");
  await getButton(trainee, "Send").click();
  await facilitator.getByRole("region", { name: "A stakeholder is asking" }).waitFor({ state: "detached" });

  await trainee.getByRole("tab", { name: "Notes" }).click();
  await trainee.getByRole("textbox", { name: "Note" }).fill("Alert on lock waits");
  await trainee.getByLabel("This is a follow-up action").check();
  await getButton(trainee, "Add note").click();
  await expectText(trainee.getByRole("listitem").filter({ hasText: "Alert on lock waits" }), "Follow-up");

  await press(getButton(facilitator, "End the drill"));
  await press(getButton(facilitator, "End it for everyone"));
  await expectText(trainee.getByRole("region", { name: "Ending" }), "Still failing");
  await getButton(trainee, "Open the debrief").click();
  await getButton(trainee, "Back to the board").click();
  await trainee.getByRole("heading", { name: "Hypotheses" }).waitFor();
  await press(getButton(facilitator, "Room menu"));
  await press(getButton(facilitator, "People and agents"));
  const seat = facilitator
    .getByRole("list", { name: "Seats" })
    .getByRole("listitem")
    .filter({ hasText: "db-sre" });
  assert.doesNotMatch(await seat.innerText(), /here|active|away/, "an ended room shows no presence");
  assert.equal(await getButton(facilitator, "2 seats").count(), 0);
});

test("a coached tabletop exercise has the facilitator's controls, stakeholders and notes", async (t) => {
  const [facilitator, trainee] = [await openUserPage(t), await openUserPage(t, { reducedMotion: "reduce" })];
  await facilitator.goto(url);
  await getButton(facilitator.getByRole("article", { name: /stolen session/i }), "Tabletop").click();
  await facilitator.getByLabel("Played as").selectOption("coached");
  await facilitator.getByRole("combobox", { name: "Variant" }).selectOption("Variant 1");
  await getButton(facilitator, "Open the waiting room").click();
  await takeSeat(trainee, await readCopyableText(facilitator, "Invite link"), "on-call");
  await getButton(facilitator, "Start the clock").click();
  await getButton(facilitator, "Choose an incident commander").click();
  await getButton(facilitator, "Make incident commander").click();
  await facilitator.getByText("There is no incident commander").waitFor({ state: "detached" });
  await closeDialog(facilitator);
  await getButton(trainee, "Play without an agent").click();
  await getButton(trainee, "Skip to the console").click();
  await getRegion(trainee, "Coach").waitFor();
  assert.equal(await trainee.getByRole("tab", { name: "Facilitate" }).count(), 0);

  await facilitator.getByLabel("From", { exact: true }).fill("Legal");
  await facilitator.getByLabel("Their question").fill("Has any data left?");
  await getButton(facilitator, "Send message").click();
  await expectText(getRegion(trainee, "A stakeholder is asking"), "Has any data left?");
  await assertAccessible(facilitator);
  await trainee.getByLabel("Your answer").fill("Yes. We are counting the files.");
  await getButton(trainee, "Send").click();
  await getRegion(facilitator, "A stakeholder is asking").waitFor({ state: "detached" });
  await clickTab(trainee, "Notes");
  await trainee.getByRole("textbox", { name: "Note" }).fill("Shorten session lifetimes");
  await getButton(trainee, "Add note").click();
  await facilitator.getByRole("tab", { name: "Notes 1" }).waitFor();

  const prompt = await trainee.locator("[id^=decision-]").first().innerText();
  await getButton(facilitator, "End the drill").click();
  await getButton(facilitator, "End it for everyone").click();
  await expectText(trainee.getByRole("list", { name: "Decisions that were never made" }), prompt);
  await expectText(getRegion(trainee, "Notes and follow-ups"), "Shorten session lifetimes");
});
