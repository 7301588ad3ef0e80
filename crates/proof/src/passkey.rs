//! WebAuthn, for ES256 passkeys. The shapes are those of `PublicKeyCredential.toJSON()`.

use p256::ecdsa::signature::Verifier;
use p256::ecdsa::{Signature, VerifyingKey};
use p256::pkcs8::DecodePublicKey;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wire::Refusal;

use crate::decode;

const PRESENT_AND_VERIFIED: u8 = 0x01 | 0x04;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Passkey {
    pub id: String,
    /// SPKI, in base64url.
    pub public_key: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Enrolment {
    #[schemars(length(max = 1400))]
    pub id: String,
    pub response: EnrolmentResponse,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnrolmentResponse {
    #[serde(rename = "clientDataJSON")]
    pub client_data_json: String,
    pub authenticator_data: String,
    pub public_key: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Assertion {
    pub id: String,
    pub response: AssertionResponse,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AssertionResponse {
    #[serde(rename = "clientDataJSON")]
    pub client_data_json: String,
    pub authenticator_data: String,
    pub signature: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClientData {
    r#type: String,
    challenge: String,
    origin: String,
    #[serde(default)]
    cross_origin: bool,
}

impl Enrolment {
    /// Nothing attests an enrolment, so whoever may enrol is the real boundary.
    pub fn accept(&self, origin: &str, challenge: &str) -> Result<Passkey, Refusal> {
        let response = &self.response;
        ceremony(
            "webauthn.create",
            &response.client_data_json,
            &response.authenticator_data,
            origin,
            challenge,
        )?;
        let passkey = Passkey { id: self.id.clone(), public_key: response.public_key.clone() };
        passkey.key()?;
        Ok(passkey)
    }
}

impl Passkey {
    /// Whether this passkey, with its user verified, signed `challenge` at `origin`.
    /// The caller stops replays by never using a challenge twice.
    pub fn verify(&self, assertion: &Assertion, origin: &str, challenge: &str) -> Result<(), Refusal> {
        if assertion.id != self.id {
            return Err(bad("it comes from another passkey"));
        }
        let response = &assertion.response;
        let signed = ceremony(
            "webauthn.get",
            &response.client_data_json,
            &response.authenticator_data,
            origin,
            challenge,
        )?;
        let signature = decode(&response.signature).and_then(|der| Signature::from_der(&der).ok());
        let signature = signature.ok_or_else(|| bad("its signature cannot be read"))?;
        self.key()?.verify(&signed, &signature).map_err(|_| bad("its signature does not match"))
    }

    fn key(&self) -> Result<VerifyingKey, Refusal> {
        let key = decode(&self.public_key).and_then(|der| VerifyingKey::from_public_key_der(&der).ok());
        key.ok_or_else(|| bad("its key is not ES256"))
    }
}

/// Checks what both ceremonies share, and returns the bytes that the authenticator signs.
fn ceremony(
    kind: &str,
    client: &str,
    authenticator: &str,
    origin: &str,
    challenge: &str,
) -> Result<Vec<u8>, Refusal> {
    let (client, mut signed) =
        decode(client).zip(decode(authenticator)).ok_or_else(|| bad("it is not base64url"))?;
    let data: ClientData =
        serde_json::from_slice(&client).map_err(|_| bad("its client data cannot be read"))?;
    if data.r#type != kind || data.challenge != challenge {
        return Err(bad("it was made for something else"));
    }
    let host = origin.split_once("://").and_then(|(_, rest)| rest.split(':').next()).unwrap_or_default();
    if data.origin != origin || data.cross_origin || !signed.starts_with(&Sha256::digest(host)) {
        return Err(bad("it was made on another site"));
    }
    if signed.get(32).is_none_or(|flags| flags & PRESENT_AND_VERIFIED != PRESENT_AND_VERIFIED) {
        return Err(bad("the authenticator did not verify its user"));
    }
    signed.extend(Sha256::digest(client));
    Ok(signed)
}

fn bad(cause: &str) -> Refusal {
    let message = format!("The passkey's answer was refused: {cause}. Nothing changed.");
    Refusal::new("bad_assertion", message, "Sign this exact request again with the enrolled passkey.")
}
