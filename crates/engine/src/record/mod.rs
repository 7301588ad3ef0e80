//! A run's record: the whole log, and the deployment's signature over its head.

mod verify;

use proof::Signer;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
pub use verify::{MAX_RECORD_BYTES, Verification, Verifier};
use wire::Refusal;

use crate::*;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Record<'a> {
    pub format: u32,
    pub room_id: String,
    /// The scenario's id. Its text is in event 0.
    pub scenario: Option<String>,
    pub seed: Option<u64>,
    pub score: Option<i32>,
    /// The hash of the last event.
    pub head: String,
    pub signature: Signature,
    #[serde(borrow)]
    pub events: Vec<&'a RawValue>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Signature {
    /// Says who signed. It is never a reason to trust them.
    pub public_key: String,
    /// ES256 over the canonical JSON of every field but `signature` and `events`.
    pub value: String,
}

impl Record<'_> {
    fn statement(&self) -> String {
        let Self { format, room_id, scenario, seed, score, head, signature: _, events: _ } = self;
        let claims = serde_json::json!({ "format": format, "roomId": room_id, "scenario": scenario, "seed": seed, "score": score, "head": head });
        proof::canonical(&claims).unwrap_or_default()
    }
}

/// The parts of a log entry from which the rest follows.
#[derive(Deserialize)]
pub struct Entry {
    pub at: i64,
    pub actor: Actor,
    pub command: Command,
    pub hash: String,
}

impl Room {
    /// The signed record, to which the caller adds the stored log.
    pub fn record(&self, signer: &Signer) -> Result<Record<'static>, Refusal> {
        self.require_ended()?;
        let mut record = self.unsigned_record();
        record.signature =
            Signature { public_key: signer.public_key(), value: signer.sign(&record.statement()) };
        Ok(record)
    }

    fn unsigned_record(&self) -> Record<'static> {
        let story = self.story.as_ref();
        Record {
            format: FORMAT,
            room_id: self.state.room_id.clone(),
            scenario: story.map(|story| story.scenario.id.clone()),
            seed: story.map(|story| story.seed),
            score: story.map(|_| self.score()),
            head: self.state.head.clone(),
            signature: Signature { public_key: String::new(), value: String::new() },
            events: Vec::new(),
        }
    }

    /// Takes in an entry of the room's own stored log. If the room was made under other rules, the
    /// same command may now give other events or be refused, and the stored chain stands regardless.
    pub fn resume(&mut self, entry: &Entry) -> Result<(), String> {
        let next = self.state.entries + 1;
        match self.replay(entry) {
            Err(cause) if self.terms.rules == RULES => return Err(cause),
            _ => (self.state.entries, self.state.at) = (next, entry.at),
        }
        self.state.head.clone_from(&entry.hash);
        Ok(())
    }

    /// Runs a logged command again. It fails unless that gives the very same entry.
    pub fn replay(&mut self, entry: &Entry) -> Result<Executed, String> {
        let executed = self.execute(entry.actor, &entry.command, entry.at);
        let executed =
            executed.map_err(|refusal| format!("the rules refuse its command: {}", refusal.message))?;
        (self.state.head == entry.hash)
            .then_some(executed)
            .ok_or_else(|| "replaying it gives other events".to_owned())
    }
}
