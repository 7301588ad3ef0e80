import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { openCommanderPage, openUserPage, url } from "../support/browser-fixture.ts";
import {
  assertAccessible,
  callWebMcpTool,
  closeDialog,
  createAndOpenRoom,
  expectText,
  getButton,
  getHypothesis,
  openFromMenu,
  readCopyableText,
  STOREFRONT,
  takeSeat,
  waitForRoom,
} from "../support/page.ts";

const FORBIDDEN = { expectedErrors: /status of 40[13]/ };

test("spectators and read-only links watch live, have no controls, and can be revoked", async (t) => {
  const [onCall, spectator, wallDisplay] = [
    await openUserPage(t),
    await openUserPage(t),
    await openUserPage(t),
  ];
  const room = await createAndOpenRoom(onCall, url, STOREFRONT);
  await spectator.goto(room.url);
  await expectText(spectator, "You are invited");
  await assertAccessible(spectator);
  await spectator.reload();
  await getButton(spectator, "Watch as a spectator").click();
  const inviteDialog = await openFromMenu(onCall, "Invite and share");
  await getButton(inviteDialog, "Create a read-only link").click();
  await wallDisplay.goto(await readCopyableText(inviteDialog, "Read-only link"));
  await assertAccessible(onCall);

  await callWebMcpTool(onCall, "propose_hypothesis", {
    title: "Seen by all",
    evidence: "A sign",
    confidence: 0.5,
  });
  for (const page of [spectator, wallDisplay]) {
    await expectText(getHypothesis(page, "h1"), "Seen by all");
    assert.equal(await getHypothesis(page, "h1").getByRole("button").count(), 0);
    assert.deepEqual(await page.webmcp.tools(), []);
    assert.equal(new URL(page.url()).hash, "");
  }
  await getButton(inviteDialog, "Revoke them all").click();
  await getButton(inviteDialog, "Press again to revoke").click();
  for (const page of [spectator, wallDisplay]) await expectText(page, "You no longer have access");

  await t.test("a person who leaves is told so, not that their seat was revoked", async () => {
    await takeSeat(spectator, room.url, "db-sre");
    await getButton(await openFromMenu(spectator, "People and agents"), "Leave").click();
    await getButton(spectator, "Press again").click();
    await spectator.getByRole("heading", { name: "You left the room" }).waitFor();
    assert.doesNotMatch(await spectator.locator("main").innerText(), /revoked/);
  });
});

test("the commander removes a seat, replaces the invite, moves to another device and deletes the room", async (t) => {
  const [onCall, dbSre, laptop] = [
    await openUserPage(t),
    await openUserPage(t, FORBIDDEN),
    await openUserPage(t),
  ];
  const room = await createAndOpenRoom(onCall, url, STOREFRONT);
  await takeSeat(dbSre, room.url, "db-sre");
  const people = await openFromMenu(onCall, "People and agents");
  await getButton(people, "Remove").click();
  await assertAccessible(onCall);
  await getButton(people, "Press again").click();
  await expectText(dbSre, "You no longer have access");
  await closeDialog(onCall);

  const inviteDialog = await openFromMenu(onCall, "Invite and share");
  await expectText(inviteDialog, room.invite);
  await getButton(inviteDialog, "Replace the invite").click();
  await inviteDialog.getByText(room.invite).waitFor({ state: "detached" });
  await closeDialog(onCall);
  await dbSre.goto(room.url);
  await getButton(dbSre, "Take a seat").click();
  await expectText(dbSre.getByRole("alert"), "That invite is wrong, or was replaced.");

  await getButton(await openFromMenu(onCall, "Room settings"), "Create a recovery link").click();
  const recoveryLink = await readCopyableText(onCall, "Your recovery link");
  await laptop.goto(recoveryLink);
  await getButton(laptop, "Move my seat here").click();
  await waitForRoom(laptop);
  await expectText(onCall, "You no longer have access");
  await dbSre.goto(recoveryLink);
  await getButton(dbSre, "Move my seat here").click();
  await expectText(dbSre.getByRole("alert"), "This recovery link has already been used");
  assert.doesNotMatch(await dbSre.getByRole("alert").innerText(), /token/);

  const settings = await openFromMenu(laptop, "Room settings");
  await expectText(settings, "deleted 90 days after its last use");
  await getButton(settings, "Keep it").click();
  await expectText(settings, "kept until someone deletes it");
  await getButton(settings, "Delete it now").click();
  await getButton(settings, /^Press again/).click();
  await getButton(laptop, "Start an unscripted drill").waitFor();
  assert.equal(await laptop.getByText("Your recent rooms").count(), 0);
  assert.equal((await fetch(`${url}/api/rooms/${room.roomId}/reclaim`)).status, 404);
});

test("the curl snippet works as pasted, for your own agent and for a headless seat", async (t) => {
  const { page, room } = await openCommanderPage(t);
  const { token } = room.creator.agent;
  const dialog = await openFromMenu(page, "Connect an agent");
  const runSnippet = async () => {
    await expectText(dialog, "No call yet");
    const command = await readCopyableText(dialog, "Run in a terminal");
    const { stdout } = await promisify(execFile)("sh", ["-c", command]);
    assert.equal(JSON.parse(stdout).result.structuredContent.ok, true);
    await expectText(dialog, "Has called a tool");
    return command;
  };
  await expectText(dialog, "its connectors need OAuth");
  assert.match(
    await readCopyableText(dialog, "Run in a terminal"),
    new RegExp(`^claude mcp remove .*countersign.*\\nclaude mcp add .* countersign ${url}/mcp .*${token}`),
    "the previous room's entry is removed first",
  );
  await dialog.getByRole("tab", { name: "Codex" }).click();
  assert.equal(
    await readCopyableText(dialog, "where you start Codex"),
    `export COUNTERSIGN_TOKEN=${token}\ncodex mcp add countersign --url ${url}/mcp --bearer-token-env-var COUNTERSIGN_TOKEN`,
  );
  await dialog.getByRole("tab", { name: "Cursor" }).click();
  assert.deepEqual(JSON.parse(await readCopyableText(dialog, "mcp.json")).mcpServers.countersign, {
    url: `${url}/mcp`,
    headers: { Authorization: `Bearer ${token}` },
  });
  await dialog.getByRole("tab", { name: "curl" }).click();
  assert.ok((await runSnippet()).includes(token));
  await assertAccessible(page);

  await dialog.getByLabel("Add an agent with").fill("Night agent");
  await getButton(dialog, "Add the agent").click();
  assert.ok(!(await runSnippet()).includes(token));
  await closeDialog(page);
  await expectText(
    page.getByRole("list", { name: "Activity" }),
    /Night agent agent made its first tool call/,
  );
});
