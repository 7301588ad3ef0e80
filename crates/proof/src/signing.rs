use p256::ecdsa::signature::{Signer as _, Verifier};
use p256::ecdsa::{Signature, SigningKey, VerifyingKey};

use crate::{decode, encode};

/// The deployment's ES256 key. Signatures are deterministic (RFC 6979).
pub struct Signer(SigningKey);

impl Signer {
    /// From 32 bytes in hex.
    pub fn from_hex(secret: &str) -> Option<Self> {
        let bytes: [u8; 32] = hex::decode(secret).ok()?.try_into().ok()?;
        SigningKey::from_slice(&bytes).ok().map(Self)
    }

    /// The SEC1 point, in base64url.
    pub fn public_key(&self) -> String {
        encode(self.0.verifying_key().to_sec1_bytes())
    }

    pub fn sign(&self, message: &str) -> String {
        let signature: Signature = self.0.sign(message.as_bytes());
        encode(signature.to_bytes())
    }
}

pub fn signature_holds(public_key: &str, message: &str, signature: &str) -> bool {
    let key = decode(public_key).and_then(|bytes| VerifyingKey::from_sec1_bytes(&bytes).ok());
    let signature = decode(signature).and_then(|bytes| Signature::from_slice(&bytes).ok());
    key.zip(signature).is_some_and(|(key, signature)| key.verify(message.as_bytes(), &signature).is_ok())
}
