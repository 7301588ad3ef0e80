// A software passkey, for tests that have no browser.
import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import type { Assertion, Enrolment } from "../../pages/src/generated/engine.ts";

const PRESENT_AND_VERIFIED = 0x05;
const sha256 = (authenticatorData: string | Buffer) =>
  createHash("sha256").update(authenticatorData).digest();

export class Authenticator {
  readonly id = randomBytes(16).toString("base64url");
  readonly #keys = generateKeyPairSync("ec", { namedCurve: "P-256" });
  readonly #origin: string;

  constructor(origin: string) {
    this.#origin = origin;
  }

  createCredential(challenge: string): Enrolment {
    const publicKey = this.#keys.publicKey.export({ type: "spki", format: "der" }).toString("base64url");
    const { encoded } = this.#buildCeremonyData("webauthn.create", challenge, PRESENT_AND_VERIFIED);
    return { id: this.id, response: { ...encoded, publicKey } };
  }

  signChallenge(challenge: string, flags = PRESENT_AND_VERIFIED): Assertion {
    const { encoded, signed } = this.#buildCeremonyData("webauthn.get", challenge, flags);
    const signature = sign("sha256", signed, this.#keys.privateKey).toString("base64url");
    return { id: this.id, response: { ...encoded, signature } };
  }

  #buildCeremonyData(type: string, challenge: string, flags: number) {
    const clientData = Buffer.from(JSON.stringify({ type, challenge, origin: this.#origin }));
    const authenticatorData = Buffer.concat([
      sha256(new URL(this.#origin).hostname),
      Buffer.of(flags, 0, 0, 0, 0),
    ]);
    return {
      encoded: {
        clientDataJSON: clientData.toString("base64url"),
        authenticatorData: authenticatorData.toString("base64url"),
      },
      signed: Buffer.concat([authenticatorData, sha256(clientData)]),
    };
  }
}
