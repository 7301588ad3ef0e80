// The setup of a browser test file: the shared deployment, and one browser.
import { after, type TestContext } from "node:test";
import type { NewRoom } from "../../pages/src/generated/engine.ts";
import { launchBrowser } from "../../tooling/browser.ts";
import { getSharedDeployment } from "../../tooling/deployment.ts";
import { createAndOpenRoom, createUserPage, STOREFRONT, type UserPageOptions } from "./page.ts";
import { Room } from "./room.ts";

export const deployment = await getSharedDeployment();
export const { url } = deployment;
const browser = await launchBrowser();
after(() => browser.close());

export const openUserPage = (t: TestContext, options?: UserPageOptions) =>
  createUserPage(t, browser, options);

/** Creates a storefront outage, and opens it as its commander. */
export async function openCommanderPage(t: TestContext, overrides?: NewRoom, options?: UserPageOptions) {
  const page = await openUserPage(t, options);
  return {
    page,
    room: new Room(deployment, await createAndOpenRoom(page, url, { ...STOREFRONT, ...overrides })),
  };
}
