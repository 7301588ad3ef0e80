use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use engine::Room;
use engine::record::{MAX_RECORD_BYTES, Verification, Verifier};
use engine::state::Assurance;
use serde::Deserialize;
use wire::plain;

use crate::files;

pub const KEY_PATH: &str = "/.well-known/countersign-key";
const LOCAL_SETTINGS: &str = "worker-room/.dev.vars";
/// An uncompressed P-256 point, in base64url.
const KEY_LENGTH: usize = 87;
const MAX_KEY_FILE_BYTES: usize = 4096;

/// Check a run's record, offline
///
/// Checks the hash chain, the signature and each passkey assertion, replays every command and works
/// the score out again. A record is valid only if a key that you trust signed it; the key inside the
/// record is never one. Exits with 0 if it is valid, and with 1 if it is not.
#[derive(clap::Args)]
pub struct Arguments {
    /// The record, as JSON
    file: PathBuf,
    /// A public key to trust, or a file that holds one, such as a deployment's
    /// /.well-known/countersign-key. May be repeated. Left out, the key of the deployment that
    /// `npm start` runs from the current folder, if there is one
    #[arg(long = "key", value_name = "KEY|FILE")]
    keys: Vec<String>,
    /// Print the result as JSON, as POST /api/verify gives it
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PublishedKey {
    pub public_key: String,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    let (keys, trusted) = match arguments.keys.as_slice() {
        [] => (Vec::from_iter(local_key()), format!("the local deployment's key, from {LOCAL_SETTINGS}")),
        given => (
            given.iter().map(|key| read_key(key)).collect::<Result<_, _>>()?,
            "a key given with --key".into(),
        ),
    };
    let (result, _) = check(&files::text(&arguments.file, MAX_RECORD_BYTES)?, &keys);
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&result)?)?;
    } else {
        describe(&result, &trusted, out)?;
    }
    Ok(if result.valid { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The verdict, and the replayed room if the record is intact and from our rules.
pub fn check(record: &str, trusted_keys: &[String]) -> (Verification, Option<Room>) {
    match Verifier::new(record, |hash| library::all().iter().any(|entry| entry.sha256 == hash)) {
        Ok(verifier) => verifier.finish(trusted_keys),
        Err(verification) => (*verification, None),
    }
}

fn read_key(given: &str) -> anyhow::Result<String> {
    let is_key = |text: &str| {
        text.len() == KEY_LENGTH && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    if is_key(given) {
        return Ok(given.to_owned());
    }
    ensure!(
        Path::new(given).exists(),
        "--key takes a public key of {KEY_LENGTH} characters, or a file that exists"
    );
    let text = files::text(Path::new(given), MAX_KEY_FILE_BYTES)?;
    let key = serde_json::from_str(&text)
        .map_or_else(|_| text.trim().to_owned(), |key: PublishedKey| key.public_key);
    ensure!(is_key(&key), "{given} holds no public key; save a deployment's {KEY_PATH} in it");
    Ok(key)
}

/// Only the current folder is tried: one above it, or beside the record, may be someone else's.
fn local_key() -> Option<String> {
    let settings = dotenvy::from_path_iter(LOCAL_SETTINGS).ok()?;
    let (_, secret) = settings.map_while(Result::ok).find(|(name, _)| name == "SIGNING_KEY")?;
    Some(proof::Signer::from_hex(&secret)?.public_key())
}

fn describe(result: &Verification, trusted: &str, out: &mut impl Write) -> io::Result<()> {
    if !result.intact {
        return writeln!(out, "INVALID. {}", plain(result.reason.as_deref().unwrap_or_default()));
    }
    if result.valid {
        writeln!(out, "VALID. The record is intact, and signed by {trusted}.\n")?;
    } else {
        writeln!(
            out,
            "UNTRUSTED. The record is intact, but no key that you trust signed it, so anyone could have made it."
        )?;
        writeln!(out, "Get the key from a deployment that you trust, and name it:")?;
        writeln!(
            out,
            "  curl -o key.json https://DEPLOYMENT{KEY_PATH}\n  countersign verify FILE --key key.json\n"
        )?;
    }
    for (label, value) in facts(result) {
        value.map_or(Ok(()), |value| writeln!(out, "  {label:<18} {}", plain(&value)))?;
    }
    Ok(())
}

fn facts(result: &Verification) -> [(&'static str, Option<String>); 7] {
    let either = |first: bool, yes: &'static str, no: &'static str| if first { yes } else { no };
    let checked =
        either(result.rescored, "replayed", "from other rules: chain and signature only, not re-scored");
    let origin = either(result.library, "the library's, to the byte", "not one of this version's library");
    let scored = either(result.rescored, "worked out again", "as stated");
    let seed = |chosen| either(chosen, "chosen by whoever made the room", "random and secret").to_owned();
    let parent = result
        .parent
        .as_ref()
        .map(|parent| format!("{}, retried after event {}", parent.room_id, parent.seq));
    let assurance = match result.weakest_assurance {
        Some(Assurance::Auto) => "auto (approved by no person)",
        Some(Assurance::Token) => "token (whoever held the commander's token)",
        Some(Assurance::Passkey) => "passkey",
        None => "none (nothing was approved)",
    };
    [
        ("Events", Some(format!("{}, {checked}", result.events))),
        ("Scenario", result.scenario.as_ref().map(|id| format!("{id}, {origin}"))),
        ("Scenario SHA-256", result.scenario_hash.clone()),
        ("Seed", result.seed_chosen.map(seed)),
        ("Score", result.score.map(|score| format!("{score}, {scored}"))),
        ("Parent room", Some(parent.unwrap_or_else(|| "none".to_owned()))),
        ("Weakest assurance", Some(assurance.to_owned())),
    ]
}
