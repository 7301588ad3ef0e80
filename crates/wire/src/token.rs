use sha2::{Digest, Sha256};

/// A bearer token, `<object id>.<secret>`. The id routes the request, and its first letter names
/// the kind of object: `r` a room, `v` a viewer account, `t` a simulated tenant, `o` an operator.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub object: &'a str,
    text: &'a str,
}

impl<'a> Token<'a> {
    /// A kind letter, then 20 hex digits.
    pub const ID_LENGTH: usize = 21;

    pub fn parse(text: &'a str) -> Option<Self> {
        let (object, secret) = text.split_once('.')?;
        (Self::is_id(object) && (1..=128).contains(&secret.len())).then_some(Self { object, text })
    }

    pub fn is_id(id: &str) -> bool {
        id.len() == Self::ID_LENGTH && id.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    }

    /// The only form in which a token is stored.
    pub fn hash(&self) -> String {
        sha256_hex(self.text)
    }
}

pub fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}
