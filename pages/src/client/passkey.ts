import type { Assertion, Enrolment, LockView } from "../generated/engine.ts";
import { RequestError } from "./errors.ts";

/** COSE algorithms in order of preference. Some Windows Hello authenticators support only RS256. */
const ALGORITHMS = { ES256: -7, RS256: -257 };

/** Creates a passkey for the server's `challenge`. `label` is shown by the user's passkey manager. */
export async function enrolPasskey(challenge: string, label: string): Promise<Enrolment> {
  const { id, response } = await runCeremony<Enrolment>(() =>
    navigator.credentials.create({
      publicKey: PublicKeyCredential.parseCreationOptionsFromJSON({
        challenge,
        rp: { name: "Countersign" },
        // A new user handle each time, so that one passkey never overwrites another.
        user: { id: challenge, name: label, displayName: label },
        pubKeyCredParams: Object.values(ALGORITHMS).map((alg) => ({ type: "public-key", alg })),
        // Operators sign in without a username, so the passkey must be discoverable.
        authenticatorSelection: { residentKey: "required", userVerification: "required" },
      }),
    }),
  );
  const { authenticatorData, clientDataJSON, publicKey } = response;
  return { id, response: { authenticatorData, clientDataJSON, publicKey } };
}

/** Without `credentialId`, the user selects one of their passkeys for this site. */
export async function signWithPasskey(challenge: string, credentialId?: string | null): Promise<Assertion> {
  const { id, response } = await runCeremony<Assertion>(() =>
    navigator.credentials.get({
      publicKey: PublicKeyCredential.parseRequestOptionsFromJSON({
        challenge,
        allowCredentials: credentialId ? [{ type: "public-key", id: credentialId }] : [],
        userVerification: "required",
      }),
    }),
  );
  const { authenticatorData, clientDataJSON, signature } = response;
  return { id, response: { authenticatorData, clientDataJSON, signature } };
}

export async function signIfLocked(
  lock: LockView,
  challenge?: string | null,
): Promise<Assertion | undefined> {
  return lock.credentialId && challenge ? signWithPasskey(challenge, lock.credentialId) : undefined;
}

async function runCeremony<T>(perform: () => Promise<Credential | null>): Promise<T> {
  try {
    return ((await perform()) as PublicKeyCredential).toJSON() as T;
  } catch (error) {
    const cancelled = error instanceof DOMException && error.name === "NotAllowedError";
    throw new RequestError({
      code: "passkey_unused",
      message: cancelled ? "The passkey was not used. Nothing changed." : "Passkeys do not work here.",
      recovery: cancelled
        ? "Try again, and confirm on your device."
        : "Open the room in a current browser, over HTTPS or on localhost, and not by IP address.",
    });
  }
}
