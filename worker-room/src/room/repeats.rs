//! Idempotency. A call's key and result are kept in the log row that the call made, under a unique
//! index. Repeats are rare, so a command runs without looking its key up first: if the index then
//! turns the row away, the room is wound back to its log, and looks first from then on.

use edge::Outcome;
use engine::calls::Request;
use serde::Deserialize;
use wire::Refusal;

use super::access::Holder;
use super::store::Store;

/// Of a token's hash: enough to tell a room's tokens apart, and it keeps the index small.
const SCOPE_LENGTH: usize = 16;

/// An idempotency key within its token, and the hash of the call that came with it.
pub struct Key {
    pub scoped: String,
    pub input: String,
}

/// How far a call has come, as JSON.
pub enum Stage {
    /// The engine's reply. The call is still under way, or died with the runtime.
    Replied(String),
    Answered(String),
}

#[derive(Deserialize)]
struct Row {
    input: String,
    reply: Option<String>,
    result: Option<String>,
}

impl Key {
    pub fn of(holder: &Holder, request: &Request) -> Outcome<Option<Self>> {
        let Some(key) = &request.idempotency_key else { return Ok(None) };
        Ok(Some(Self {
            scoped: format!("{:.SCOPE_LENGTH$} {key}", holder.hash),
            input: wire::sha256_hex(serde_json::to_vec(&request.call)?),
        }))
    }
}

impl Store {
    /// Appends an entry with its call's key. False, and nothing is written, if the key was used.
    pub fn append_once(
        &self,
        seq: u32,
        entry: String,
        patch: Option<&str>,
        key: &Key,
        stage: &Stage,
    ) -> Outcome<bool> {
        let (reply, result) = match stage {
            Stage::Replied(reply) => (Some(reply.as_str()), None),
            Stage::Answered(result) => (None, Some(result.as_str())),
        };
        let Key { scoped, input } = key;
        self.0.writes(
            "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) WHERE key NOT NULL DO NOTHING",
            [
                f64::from(seq).into(),
                entry.into(),
                patch.into(),
                scoped.as_str().into(),
                input.as_str().into(),
                reply.into(),
                result.into(),
            ],
        )
    }

    /// What became of the call that used this key. A different call with it is refused.
    pub fn recall(&self, key: &Key) -> Outcome<Option<Stage>> {
        let query = "SELECT input, reply, result FROM log WHERE key = ?";
        let Some(row) = self.0.rows::<Row>(query, [key.scoped.as_str().into()])?.pop() else {
            return Ok(None);
        };
        if row.input != key.input {
            let message = "That idempotencyKey was used for a different call. Nothing changed.";
            let recovery = "Use a new key for a new call.";
            return Err(Refusal::new("idempotency_key_reused", message, recovery).into());
        }
        Ok(row.result.map(Stage::Answered).or(row.reply.map(Stage::Replied)))
    }

    /// Of several repeats that were under way at once, the first to finish stands.
    pub fn remember(&self, key: &Key, result: &str) -> Outcome<()> {
        let query = "UPDATE log SET result = ? WHERE key = ? AND input = ? AND result IS NULL";
        self.0.run(query, [result.into(), key.scoped.as_str().into(), key.input.as_str().into()])
    }
}
