//! Canonical hashes, passkey assertions and the deployment's signature. Pure.

mod canonical;
mod passkey;
mod signing;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
pub use canonical::canonical;
pub use passkey::{Assertion, Enrolment, Passkey};
use sha2::{Digest, Sha256};
pub use signing::{Signer, signature_holds};

/// A WebAuthn challenge that commits to every part of `subject`.
pub fn challenge(subject: &serde_json::Value) -> String {
    // A `Value` always serialises.
    encode(Sha256::digest(canonical(subject).unwrap_or_default()))
}

fn encode(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64_URL_SAFE_NO_PAD.decode(text).ok()
}
