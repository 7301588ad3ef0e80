import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import { encode } from "uqr";
import type { Assertion } from "../../pages/src/generated/engine.ts";
import { deployment, openCommanderPage, openUserPage, url } from "../support/browser-fixture.ts";
import { clickTab, getRegion, openConsole, STOLEN_SESSION } from "../support/coached-page.ts";
import {
  addAuthenticator,
  assertAccessible,
  callWebMcpTool,
  closeDialog,
  expectText,
  getApprovalCard,
  getButton,
  openFromMenu,
  PHONE,
  requestApprovalInPages,
  takeSeat,
  tryCallWebMcpTool,
} from "../support/page.ts";
import { DECOY_ACTION, FIX_ACTION, Room } from "../support/room.ts";

async function lockRoom(page: Page) {
  await getButton(await openFromMenu(page, "Room settings"), "Lock to a passkey").click();
  await getButton(page, "Unlock").waitFor();
  await closeDialog(page);
}

async function openLockedRoom(t: TestContext) {
  const { page, room } = await openCommanderPage(t, { name: "on-call" });
  const authenticator = await addAuthenticator(page);
  await lockRoom(page);
  const { person } = room.creator;
  return {
    page,
    room,
    ...authenticator,
    getStatus: async (id: string) => (await person.getView()).approvals[id]?.status,
    /** Approves with the commander's token, as a script could. Returns the error message, if any. */
    approveByApi: async (id: string, assertion?: Assertion): Promise<string | undefined> =>
      (await person.send("POST", `/approvals/${id}`, { decision: "approve", assertion })).body.error?.message,
    /** Signs a request's challenge, by default with the enrolled passkey. */
    async signApproval(id: string, credentialId?: string): Promise<Assertion> {
      const { approvals, room } = await person.getView();
      const allowCredentials = [{ type: "public-key", id: credentialId ?? room.lock.credentialId ?? "" }];
      const options = {
        challenge: approvals[id]?.challenge ?? "",
        allowCredentials,
        userVerification: "required",
      };
      return page.evaluate(async (options) => {
        const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(options);
        return (
          (await navigator.credentials.get({ publicKey })) as PublicKeyCredential
        ).toJSON() as Assertion;
      }, options);
    },
  };
}

test("in a locked room, only a valid assertion for this request approves it", async (t) => {
  const { page, cdp, authenticatorId, getStatus, approveByApi, signApproval } = await openLockedRoom(t);
  const approvalId = await requestApprovalInPages(FIX_ACTION, page);
  const card = getApprovalCard(page).filter({ hasText: "database pool" });
  const assertRejected = async (message: string | undefined, cause: RegExp, id = approvalId) => {
    assert.match(message ?? "", cause);
    assert.equal(await getStatus(id), "awaiting_human");
  };

  await t.test("an assertion without the verification flag is rejected", async () => {
    await cdp.send("WebAuthn.setResponseOverrideBits", { authenticatorId, isBadUV: true });
    await getButton(card, "Approve with passkey").click();
    await assertRejected(await card.getByRole("alert").innerText(), /verif/);
    await cdp.send("WebAuthn.setResponseOverrideBits", { authenticatorId });
  });

  await t.test("a scripted click, and the token alone, are rejected", async () => {
    await cdp.send("WebAuthn.setUserVerified", { authenticatorId, isUserVerified: false });
    await getButton(card, "Approve with passkey").evaluate((approve: HTMLElement) => approve.click());
    await expectText(card, "The passkey was not used");
    await assertRejected(await approveByApi(approvalId), /locked to a passkey/);
    assert.equal((await tryCallWebMcpTool(page, "apply_mitigation", { actionId: FIX_ACTION })).ok, false);
    await cdp.send("WebAuthn.setUserVerified", { authenticatorId, isUserVerified: true });
  });

  await t.test("another credential is rejected, even under the enrolled one's id", async () => {
    const other = await page.evaluate(async () => {
      const user = { id: new Uint8Array([1]), name: "Other", displayName: "Other" };
      const pubKeyCredParams = [{ type: "public-key" as const, alg: -7 }];
      const publicKey = { challenge: new Uint8Array(16), rp: { name: "Other" }, user, pubKeyCredParams };
      return (await navigator.credentials.create({ publicKey }))?.id;
    });
    const assertion = await signApproval(approvalId, other);
    await assertRejected(await approveByApi(approvalId, assertion), /another passkey/);
    await assertRejected(
      await approveByApi(approvalId, { ...assertion, id: (await signApproval(approvalId)).id }),
      /signature does not match/,
    );
  });

  await t.test("an assertion for a different action is rejected, and so is a replay", async () => {
    const otherApprovalId = await requestApprovalInPages(DECOY_ACTION, page);
    const assertion = await signApproval(otherApprovalId);
    await assertRejected(await approveByApi(approvalId, assertion), /something else|challenge/);
    assert.equal(await approveByApi(otherApprovalId, assertion), undefined);
    await callWebMcpTool(page, "request_human_confirm", { mitigationId: "m2", withdraw: true });
    assert.match((await approveByApi(otherApprovalId, assertion)) ?? "", /withdrawn/);
    const { approvalId: renewedId } = await callWebMcpTool(page, "request_human_confirm", {
      mitigationId: "m2",
    });
    await assertRejected(await approveByApi(renewedId, assertion), /something else|challenge/, renewedId);
  });

  await t.test("a valid assertion approves, and the card shows its assurance", async () => {
    await getButton(card, "Approve with passkey").click();
    await expectText(card, "Signed with a passkey");
    assert.equal(
      (await callWebMcpTool(page, "apply_mitigation", { actionId: FIX_ACTION })).status,
      "confirmed",
    );
  });
});

test("handing over needs the passkey, and the next commander enrols their own", async (t) => {
  const { page: onCall, room, cdp, authenticatorId } = await openLockedRoom(t);
  const dbSre = await openUserPage(t);
  await addAuthenticator(dbSre);
  await takeSeat(dbSre, room.url, "db-sre");
  const unsigned = await room.creator.person.tryCallTool("hand_over", { seatId: "s2" });
  assert.equal(unsigned.error?.code, "passkey_required");
  const people = await openFromMenu(onCall, "People and agents");
  const handOver = async (isBogusSignature: boolean) => {
    await cdp.send("WebAuthn.setResponseOverrideBits", { authenticatorId, isBogusSignature });
    await getButton(people, "Make incident commander").click();
    await getButton(people, "Press again to hand over").click();
  };
  await handOver(true);
  await expectText(people.getByRole("alert"), /signature/);
  await handOver(false);
  await expectText(people.getByRole("listitem").filter({ hasText: "db-sre" }), /^Incident commander$/);

  await requestApprovalInPages(FIX_ACTION, dbSre, onCall);
  await getButton(dbSre, "Enrol a passkey first").click();
  await getButton(dbSre, "Enrol a passkey").click();
  await getButton(dbSre, "Unlock").waitFor();
  await closeDialog(dbSre);
  await getButton(dbSre, "Approve with passkey").click();
  await expectText(getApprovalCard(onCall), "Signed with a passkey");
  await getButton(await openFromMenu(dbSre, "Room settings"), "Unlock").click();
  await getButton(dbSre, "Lock to a passkey").waitFor();
});

test("a phone signs in from a QR code that holds no token, and approves", async (t) => {
  const { page, room, cdp, authenticatorId } = await openLockedRoom(t);
  const address = `${url}/r/${room.id}#passkey`;
  const qrPath = await (await openFromMenu(page, "Room settings"))
    .getByRole("img")
    .locator("path")
    .getAttribute("d");
  const dark = encode(address, { border: 4 }).data.flatMap((row, y) =>
    row.flatMap((on, x) => (on ? `M${x} ${y}` : [])),
  );
  assert.deepEqual(qrPath?.match(/M\d+ \d+/g), dark);
  await assertAccessible(page);
  await closeDialog(page);

  const phone = await openUserPage(t, PHONE);
  const phoneAuthenticator = await addAuthenticator(phone);
  await phone.goto(address);
  await getButton(phone, "Sign in with the passkey").tap();
  await expectText(phone.getByRole("alert"), "The passkey was not used");
  const { credentials } = await cdp.send("WebAuthn.getCredentials", { authenticatorId });
  for (const credential of credentials)
    await phoneAuthenticator.cdp.send("WebAuthn.addCredential", {
      authenticatorId: phoneAuthenticator.authenticatorId,
      credential,
    });
  await getButton(phone, "Sign in with the passkey").tap();
  await requestApprovalInPages(FIX_ACTION, page);
  await getButton(phone, "Approve with passkey").tap();
  await expectText(getApprovalCard(page), "Signed with a passkey");
});

test("in a locked coached room, the commander's own action waits for their passkey", async (t) => {
  const [page, room] = await Promise.all([openUserPage(t), Room.create(deployment, STOLEN_SESSION)]);
  await addAuthenticator(page);
  await openConsole(page, room);
  const algorithms = await page.evaluateHandle(() => {
    const offered: number[] = [];
    const create = navigator.credentials.create.bind(navigator.credentials);
    navigator.credentials.create = (options) => {
      offered.push(...(options?.publicKey?.pubKeyCredParams.map(({ alg }) => alg) ?? []));
      return create(options);
    };
    return offered;
  });
  await lockRoom(page);
  assert.deepEqual(await algorithms.jsonValue(), [-7, -257], "enrolment offers ES256, then RS256");
  await clickTab(page, "Actions");
  await getButton(page, "Revoke an account's sessions").click();
  await getButton(page, "Review and sign").click();
  await page.locator(".proposals:focus").waitFor();
  assert.equal((await room.creator.person.getView()).room.stateVersion, 0, "nothing was carried out");
  await getButton(page, "Approve with passkey").click();
  await expectText(getRegion(page, "Known facts"), "cut off");
  const approvals = Object.values((await room.creator.person.getView()).approvals);
  assert.deepEqual(
    approvals.map(({ assurance }) => assurance),
    ["passkey"],
  );
});
