// A retry after a lost response must reuse its idempotency key, and a new request must not.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { deployment, openUserPage, url } from "../support/browser-fixture.ts";
import { clickTab } from "../support/coached-page.ts";
import {
  closeDialog,
  createAndOpenRoom,
  expectText,
  getButton,
  openFromMenu,
  readCopyableText,
  readInviteLink,
  STOREFRONT,
  waitForRoom,
} from "../support/page.ts";
import { Room } from "../support/room.ts";
import { BENIGN_ALERT } from "../support/triage-page.ts";

const UUID = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;

/** Clicks `button`, fails its POST to `path`, clicks again, and returns the key that both requests had. */
async function retryAfterFailure(button: Locator, path: string, beforeRetry?: () => Promise<unknown>) {
  const page = button.page();
  const clickAndReadKey = async () => {
    const [request] = await Promise.all([page.waitForRequest(`**${path}`), button.click()]);
    return request.headers()["idempotency-key"] ?? "";
  };
  await page.route(`**${path}`, (route) => route.abort(), { times: 1 });
  const key = await clickAndReadKey();
  await expectText(page.getByRole("alert"), "The server did not answer");
  await beforeRetry?.();
  assert.match(key, UUID, path);
  assert.equal(await clickAndReadKey(), key, path);
  return key;
}

test("each request that creates a room, run or seat keeps its key until it gets a response", async (t) => {
  const [page, guest] = [
    await openUserPage(t, { expectedErrors: /ERR_FAILED/ }),
    await openUserPage(t, { expectedErrors: /ERR_FAILED/ }),
  ];
  const keys: string[] = [];
  await page.goto(`${url}/triage`);
  keys.push(await retryAfterFailure(getButton(page, `Triage ${BENIGN_ALERT}`), "/api/runs"));
  await waitForRoom(page);
  await page.goto(url);
  keys.push(await retryAfterFailure(getButton(page, "Start an unscripted drill"), "/api/rooms"));

  await guest.goto(await readInviteLink(page));
  await guest.getByLabel("Your name").fill("db-sre");
  keys.push(await retryAfterFailure(getButton(guest, "Take a seat"), "/seats"));
  await waitForRoom(guest);

  await openFromMenu(page, "Connect an agent");
  for (const seatCount of [3, 4]) {
    await page.getByLabel("Add an agent with").fill("The same name");
    keys.push(await retryAfterFailure(getButton(page, "Add the agent"), "/agents"));
    await expectText(page, `${seatCount} seats`);
    await page.waitForFunction(() => !document.querySelector<HTMLInputElement>("dialog [name=name]")?.value);
  }
  await closeDialog(page);

  await getButton(await openFromMenu(page, "Room settings"), "Create a recovery link").click();
  await guest.goto(await readCopyableText(page, "Your recovery link"));
  keys.push(await retryAfterFailure(getButton(guest, "Move my seat here"), "/reclaim", () => guest.reload()));

  await getButton(await openFromMenu(guest, "End the drill"), "End it for everyone").click();
  await getButton(guest, "Open the debrief").click();
  keys.push(await retryAfterFailure(getButton(guest, "Run it for another team"), "/again"));
  await closeDialog(guest);
  keys.push(await retryAfterFailure(getButton(guest, "Try again from here"), "/fork"));
  assert.equal(new Set(keys).size, keys.length);
});

test("retrying the 90-second drill after its second request fails does not create another room", async (t) => {
  const page = await openUserPage(t, { expectedErrors: /ERR_FAILED/ });
  let roomCount = 0;
  page.on("request", (request) => request.url().endsWith("/api/rooms") && roomCount++);
  await page.route("**/start_house", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.goto(url);
  await getButton(page, "Run the 90-second drill").click();
  await page.getByRole("alert").waitFor();
  await getButton(page, "Run the 90-second drill").click();
  await getButton(page, "2 seats").waitFor();
  assert.equal(roomCount, 1);
});

test("a socket call that is retried after its timeout takes effect once", async (t) => {
  const page = await openUserPage(t);
  let dropsResults = true;
  await page.routeWebSocket(/\/ws$/, (socket) =>
    socket.connectToServer().onMessage((message) => {
      if (!dropsResults || !String(message).startsWith('{"result"')) socket.send(message);
    }),
  );
  await page.clock.install();
  const room = new Room(deployment, await createAndOpenRoom(page, url, STOREFRONT));
  await clickTab(page, "Notes");
  await page.getByRole("textbox", { name: "Note" }).fill("Only once");
  await getButton(page, "Add note").click();
  await page.getByRole("tab", { name: "Notes 1" }).waitFor();
  await page.clock.fastForward(20_000);
  await expectText(page.getByRole("alert"), "The server did not answer");
  dropsResults = false;
  await getButton(page, "Add note").click();
  await page.waitForFunction(() => document.querySelector("textarea")?.value === "");
  assert.deepEqual(Object.keys((await room.creator.person.getView()).notes), ["n1"]);
});
