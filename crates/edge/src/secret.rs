use subtle::ConstantTimeEq;
use worker::Env;

use crate::{Fault, Outcome, setting};

pub fn random_bytes<const N: usize>() -> Outcome<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| Fault::Broken(error.to_string()))?;
    Ok(bytes)
}

/// 128 random bits.
pub fn random_hex() -> Outcome<String> {
    random_bytes::<16>().map(hex::encode)
}

/// An object id of the given kind. See [`wire::Token`].
pub fn new_id(kind: char) -> Outcome<String> {
    Ok(format!("{kind}{}", hex::encode(random_bytes::<10>()?)))
}

pub fn new_token(object: &str) -> Outcome<String> {
    Ok(format!("{object}.{}", random_hex()?))
}

/// Whether `offered` is the secret called `name`. An unset secret matches nothing.
pub fn holds_secret(env: &Env, name: &str, offered: Option<&str>) -> bool {
    setting(env, name)
        .zip(offered)
        .is_some_and(|(secret, offered)| secret.as_bytes().ct_eq(offered.as_bytes()).into())
}
