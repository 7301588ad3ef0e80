import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { startDeployment } from "../../tooling/deployment.ts";
import { openUserPage, url } from "../support/browser-fixture.ts";
import {
  assertAccessible,
  expectText,
  getButton,
  getMetric,
  openFromMenu,
  PHONE,
  startIncident,
  waitForRoom,
} from "../support/page.ts";
import { MALWARE_ALERT } from "../support/triage-page.ts";

test("one click reaches the storefront outage, on less than 60 KB gzipped", async (t) => {
  const page = await openUserPage(t);
  const files = new Set<string>();
  page.on("request", (request) => request.url().includes("/assets/") && files.add(request.url()));
  await startIncident(page, url, "on-call");
  await page.waitForLoadState("networkidle");
  const sizes = [url, ...files].map(async (file) => gzipSync(await (await fetch(file)).arrayBuffer()).length);
  const total = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes in ${sizes.length} files`);
  assert.ok(files.size > 0 && total < 60_000, `${total} bytes`);
  assert.equal(await getMetric(page, "Error rate").innerText(), "23%");
  await assertAccessible(page);
});

test("the lobby lists the scenarios, starts a random variant, and remembers the room and its score", async (t) => {
  const page = await openUserPage(t, PHONE);
  await page.goto(url);
  const card = page.getByRole("article", { name: "Stolen session" });
  await expectText(card, /beginner/i);
  await expectText(card, /\d+ minutes · \d+ variants/);
  assert.equal(await page.getByRole("article").count(), 8);
  const [created] = await Promise.all([
    page.waitForRequest(`${url}/api/rooms`),
    getButton(card, "Team").tap(),
  ]);
  assert.deepEqual(created.postDataJSON(), { scenario: "stolen-session", mode: "team" });
  await waitForRoom(page);
  await assertAccessible(page);
  await getButton(await openFromMenu(page, "End the drill"), "End it for everyone").tap();
  await getButton(page, "Open the debrief").tap();
  await page.waitForFunction(() => Object.values(localStorage).some((room) => room.includes('"score"')));

  await page.goto(url);
  await expectText(page.getByRole("link", { name: /Stolen session/ }), /\d+ \/ 100/);
  await assertAccessible(page);
});

test("an uploaded scenario's errors are listed by line and column, and a corrected file survives a reload and plays", async (t) => {
  const page = await openUserPage(t);
  const source = readFileSync(
    new URL("../../scenarios/storefront-outage.toml", import.meta.url),
    "utf8",
  ).replace('title = "Storefront outage"', 'title = "Our own outage"');
  const uploadScenario = (text: string) =>
    page
      .getByLabel("Drop a scenario file")
      .setInputFiles({ name: "ours.toml", mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.goto(url);
  await uploadScenario(source.replace('difficulty = "beginner"', 'difficulty = "easy"'));
  const line = source.split("\n").indexOf('difficulty = "beginner"') + 1;
  await expectText(page.getByRole("list", { name: "Scenario errors" }), `Line ${line}, column 14`);
  await assertAccessible(page);
  await uploadScenario(source);
  await page.getByRole("article", { name: "Our own outage" }).waitFor();
  await page.reload();
  await getButton(page.getByRole("article", { name: "Our own outage" }), "Team").click();
  await page.getByRole("heading", { level: 1, name: "Our own outage" }).waitFor();
});

test("the selected theme persists after a reload", async (t) => {
  const page = await openUserPage(t, { colorScheme: "light" });
  const getColorScheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
  await page.goto(url);
  await getButton(page, "Switch theme").click();
  await page.reload();
  await getButton(page, "Switch theme").waitFor();
  assert.equal(await getColorScheme(), "dark");
});

test("an unreachable server, an unknown page and a room without an invite each say what to do", async (t) => {
  const page = await openUserPage(t, { expectedErrors: /ERR_FAILED/ });
  await page.goto(`${url}/nowhere`);
  await expectText(page, "There is no such page");
  await page.goto(`${url}/r/unknown`);
  await expectText(page, "This room needs an invite");
  await page.route("**/api/scenarios", (route) => route.abort());
  await page.goto(url);
  await expectText(page.getByRole("alert"), "The server did not answer");
});

test("errors use the server's wording for a person, or else the page's own", async (t) => {
  const page = await openUserPage(t, { expectedErrors: /status of [45]0/ });
  const error = { code: "unauthorized", message: "The token is missing.", recovery: "Send a bearer token." };
  const responses = [
    [
      { status: 401, json: { error: { ...error, userMessage: "Sign in <b>first</b>." } } },
      "Sign in <b>first</b>.",
    ],
    [
      { status: 401, json: { error } },
      "Your sign-in or link is no longer valid. Sign in again, or ask for a new link.",
    ],
    [{ status: 502, body: "Bad gateway" }, "The server returned an error (HTTP 502). Try again."],
  ] as const;
  await page.goto(url);
  for (const [response, expected] of responses) {
    await page.route("**/api/rooms", (route) => route.fulfill(response), { times: 1 });
    await getButton(page, "Start an unscripted drill").click();
    await page.getByRole("alert").getByText(expected, { exact: true }).waitFor();
  }
});

test("a chunk that fails to load shows an error, and a reload recovers", async (t) => {
  const page = await openUserPage(t, { expectedErrors: /ERR_FAILED|TriagePage/ });
  await page.route("**/assets/TriagePage*", (route) => route.abort());
  await page.goto(`${url}/triage`);
  await expectText(page.getByRole("alert"), "Part of this page could not be loaded.");
  await page.unrouteAll();
  await page.reload();
  await page.getByRole("heading", { level: 1 }).waitFor();
});

test("a deployment with an access code prompts until the code is correct", async (t) => {
  const page = await openUserPage(t, { expectedErrors: /status of (40[13]|503)/ });
  const protectedDeployment = await startDeployment({
    vars: {
      room: { ACCESS_CODE: "open-sesame-please" },
      agent: { MODEL: "any", MODEL_BASE_URL: "not a URL" },
    },
  });
  t.after(() => protectedDeployment.stop());
  await page.goto(protectedDeployment.url);
  await getButton(page, "Start an unscripted drill").click();
  await enterAccessCode(page);
  await waitForRoom(page);

  await page.goto(`${protectedDeployment.url}/viewer`);
  await getButton(page, "Create an account").click();
  await enterAccessCode(page);
  await expectText(page, "VSTRIKE_PASSWORD");

  await t.test("a wrong model setting is reported as such", async () => {
    await page.goto(`${protectedDeployment.url}/triage`);
    await expectText(page.getByRole("alert"), "its model settings are wrong");
    await getButton(page, `Triage ${MALWARE_ALERT}`).click();
    await expectText(page.getByRole("alert"), "MODEL_BASE_URL");
    assert.equal(await page.getByText("did not answer").count(), 0);
  });
});

async function enterAccessCode(page: Page) {
  for (const [prompt, code] of [
    ["asks for a code", "guess"],
    ["was not accepted", "open-sesame-please"],
  ] as const) {
    await expectText(page, prompt);
    await page.getByRole("textbox", { name: "Access code" }).and(page.locator(":focus")).fill(code);
    await getButton(page, "Continue").click();
  }
}
