import assert from "node:assert/strict";
import type { Browser } from "playwright-core";
import { FIX_ACTION, proposeMitigation } from "../../../tooling/client/drill-steps.ts";
import type { Journey, JourneyContext } from "../runner.ts";
import { teamTools } from "./team.ts";

interface WithWebMcp {
  modelContext?: { getTools(): Promise<{ name: string }[]> };
}

export const browserJourney: Journey = {
  title: "In a browser",
  async run(context) {
    // Imported lazily, so that the other journeys need no npm package.
    const chromium = await import("../../../tooling/browser.ts")
      .then(({ launchBrowser }) => launchBrowser())
      .catch((error: Error) =>
        context.skip(
          "tool registration and the approval card",
          `no browser. ${error.message.split("\n")[0]}`,
        ),
      );
    if (chromium) await approveInBrowser(chromium, context).finally(() => chromium.close());
  },
};

async function approveInBrowser(
  chromium: Browser,
  { site, createRoom, check, checkOrAbort }: JourneyContext,
) {
  const room = await createRoom();
  const { person, agent } = room.creator;
  const page = await chromium.newPage();
  const seat = { id: room.id, token: person.token, agentToken: agent.token, usedAt: Date.now() };
  await page.addInitScript(
    (seat) => localStorage.setItem(`countersign.room.${seat.id}`, JSON.stringify(seat)),
    seat,
  );
  await checkOrAbort("the room opens", async () => {
    await page.goto(`${site.url}/r/${room.id}`);
    await page.getByText("Storefront outage").first().waitFor();
  });
  await check("the 13 tools are registered with WebMCP", async () => {
    const listRegisteredTools = () =>
      page.evaluate(
        async () => (await (document as WithWebMcp).modelContext?.getTools())?.map(({ name }) => name) ?? [],
      );
    for (let attempt = 0; attempt < 100 && (await listRegisteredTools()).length < teamTools.length; attempt++)
      await page.waitForTimeout(200);
    assert.deepEqual((await listRegisteredTools()).sort(), teamTools);
  });

  const mitigationId = await proposeMitigation(agent);
  const rationale = "The pool is the bottleneck";
  await agent.callTool("vote", { targetId: mitigationId, choice: "yes" });
  await agent.callTool("explain_vote", { targetId: mitigationId, rationale });
  await agent.callTool("request_human_confirm", { mitigationId });
  const title = (await person.getView()).incident?.actions.find(({ id }) => id === FIX_ACTION)?.title;
  const card = page.getByRole("article", { name: `Approval: ${title}` }).first();
  const approveButton = card.getByRole("button", { name: "Approve", exact: true });
  await checkOrAbort("the approval card appears, and names the action", () => card.waitFor());
  await check("it shows the voters' reasons", () => card.getByText(rationale).waitFor());
  await check("Approve does not have the focus", async () => {
    assert.equal(await approveButton.evaluate((button) => button === document.activeElement), false);
  });
  await check("a click on Approve reaches the waiting agent", async () => {
    const pendingRequest = agent.callTool("request_human_confirm", { mitigationId, waitSeconds: 40 });
    const [{ status }] = await Promise.all([pendingRequest, approveButton.click()]);
    assert.equal(status, "granted");
  });
}
