//! The one check behind `countersign verify`, `POST /api/verify` and the page's drop zone.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use wire::Refusal;

use super::{Entry, Record};
use crate::state::{Assurance, Parent};
use crate::*;

pub const MAX_RECORD_BYTES: usize = 64 << 20;
/// A small event can have a large patch, so the record's own size does not bound this.
const MAX_HISTORY_BYTES: usize = 8 << 20;
/// Re-simulating a reading takes about as long as this many other events.
const READING_WORK: usize = 50;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    /// The record is intact, and a trusted key signed it.
    pub valid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The first event that fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_event: Option<usize>,
    /// Everything holds, whoever signed it.
    pub intact: bool,
    /// False for a record from other rules, which is checked by chain and signature alone.
    pub rescored: bool,
    pub events: usize,
    pub scenario: Option<String>,
    pub scenario_hash: Option<String>,
    /// Whether the scenario is, to the byte, one of the library's.
    pub library: bool,
    pub seed_chosen: Option<bool>,
    pub score: Option<i32>,
    pub parent: Option<Parent>,
    pub weakest_assurance: Option<Assurance>,
}

/// Works through a record a few events at a time, so that a Worker can let other requests in.
pub struct Verifier<'a> {
    record: Record<'a>,
    result: Verification,
    /// Missing when the record's rules are not ours.
    room: Option<Room>,
    head: String,
    checked: usize,
    /// The room's patches, when asked for, until they pass [`MAX_HISTORY_BYTES`].
    pub history: Option<Vec<Box<RawValue>>>,
    history_bytes: usize,
    /// What is left of the work that [`Self::advance`] was allowed.
    allowance: usize,
}

#[derive(Deserialize)]
struct Genesis {
    command: Opening,
}

#[derive(Deserialize)]
struct Opening {
    open: Map<String, Value>,
}

impl<'a> Verifier<'a> {
    /// `in_library` is asked about the scenario's SHA-256.
    pub fn new(text: &'a str, in_library: impl Fn(&str) -> bool) -> Result<Self, Box<Verification>> {
        let invalid =
            |reason: String| Box::new(Verification { reason: Some(reason), ..Verification::default() });
        let record: Record = serde_json::from_str(text)
            .map_err(|error| invalid(format!("This is not a run record: {error}.")))?;
        if record.format != FORMAT {
            return Err(invalid(format!(
                "This version reads records of format {FORMAT}, not {}.",
                record.format
            )));
        }
        let result = Verification { events: record.events.len(), ..Verification::default() };
        let mut verifier = Self {
            record,
            result,
            room: None,
            head: String::new(),
            checked: 0,
            history: None,
            history_bytes: 0,
            allowance: 0,
        };
        if let Err(cause) = verifier.begin(in_library) {
            verifier.fail(&cause);
        }
        Ok(verifier)
    }

    /// Checks about `count` ordinary events' worth, and says whether any are left.
    pub fn advance(&mut self, count: usize) -> bool {
        self.allowance = count;
        while self.allowance > 0 {
            self.allowance -= 1;
            let Some(event) = self.record.events.get(self.checked).filter(|_| self.result.reason.is_none())
            else {
                return false;
            };
            match self.check(event) {
                Ok(()) => self.checked += 1,
                Err(cause) => self.fail(&cause),
            }
        }
        true
    }

    /// The verdict, and the replayed room if the record is intact.
    pub fn finish(mut self, trusted_keys: &[String]) -> (Verification, Option<Room>) {
        self.advance(usize::MAX);
        let (record, signature) = (&self.record, &self.record.signature);
        if self.result.reason.is_none() && self.head != record.head {
            self.fail("the log stops before the signed head");
        } else if self.result.reason.is_none() {
            self.result.reason =
                if !proof::signature_holds(&signature.public_key, &record.statement(), &signature.value) {
                    Some(
                        "The signature does not match the record's score, seed, scenario or head.".to_owned(),
                    )
                } else if self.room.as_ref().is_some_and(|room| {
                    !room.is_concluded() || room.unsigned_record().statement() != record.statement()
                }) {
                    Some("Replaying the log gives another result than the record states.".to_owned())
                } else {
                    None
                };
        }
        let mut result = self.result;
        if result.reason.is_some() {
            return (result, None);
        }
        (result.intact, result.rescored) = (true, self.room.is_some());
        (result.scenario, result.score) = (self.record.scenario, self.record.score);
        if let Some(room) = &self.room {
            (result.parent, result.weakest_assurance) =
                (room.state.parent.clone(), room.state.weakest_assurance);
        }
        result.valid = trusted_keys.contains(&self.record.signature.public_key);
        result.reason = (!result.valid)
            .then(|| "The record is intact, but the key that signed it is not a trusted one.".to_owned());
        (result, self.room)
    }

    fn begin(&mut self, in_library: impl Fn(&str) -> bool) -> Result<(), String> {
        let first = self.record.events.first().ok_or("it is missing")?;
        self.check_link(first)?;
        let Genesis { command } = serde_json::from_str(first.get()).map_err(|_| "it does not open a room")?;
        let drill = command.open.get("subject").and_then(|subject| subject.get("drill"));
        self.result.scenario_hash =
            drill.and_then(|drill| drill.get("scenario")?.as_str()).map(wire::sha256_hex);
        self.result.library = self.result.scenario_hash.as_deref().is_some_and(in_library);
        self.result.seed_chosen = drill.and_then(|drill| drill.get("seedChosen")?.as_bool());
        if command.open.get("rules") == Some(&RULES.into()) {
            let setup: Setup =
                serde_json::from_value(command.open.into()).map_err(|error| error.to_string())?;
            let read = |text: &str| {
                scenario::parse(text).map(Rc::new).map_err(|_| Refusal::invalid("its scenario has mistakes"))
            };
            self.room = Some(Room::new(&setup, read).map_err(|refusal| refusal.message)?);
        }
        Ok(())
    }

    fn check(&mut self, event: &RawValue) -> Result<(), String> {
        let Some(room) = &mut self.room else {
            self.head = self.check_link(event)?;
            self.note_claims(event);
            return Ok(());
        };
        let replayed = serde_json::from_str::<Entry>(event.get())
            .map_err(|error| format!("it cannot be read: {error}"))
            .and_then(|entry| {
                if let Command::Observe(sighting) = &entry.command {
                    self.allowance = self.allowance.saturating_sub(READING_WORK);
                    let reading =
                        room.simulate_reading(&sighting.request).map_err(|refusal| refusal.message)?;
                    if Sighting::new(sighting.request.clone(), &reading) != *sighting {
                        return Err("the simulated world shows something else".to_owned());
                    }
                }
                let executed = room.replay(&entry)?;
                if let Some(history) = &mut self.history {
                    let patch = serde_json::value::to_raw_value(&room.patch(&executed.events))
                        .map_err(|error| error.to_string())?;
                    self.history_bytes += patch.get().len();
                    history.push(patch);
                }
                self.history.take_if(|_| self.history_bytes > MAX_HISTORY_BYTES);
                Ok((executed.entry, entry.hash))
            });
        // An entry that was not re-indented is the very text that replaying it gives.
        if replayed.as_ref().map_or(true, |(text, _)| text != event.get()) {
            self.check_link(event)?;
        }
        self.head = replayed?.1;
        Ok(())
    }

    /// With no replay, the events themselves say whether this is a retry and what approved it.
    fn note_claims(&mut self, entry: &RawValue) {
        let entry: Value = serde_json::from_str(entry.get()).unwrap_or_default();
        for event in entry.get("events").and_then(Value::as_array).into_iter().flatten() {
            let text = |field| event.get(field).and_then(Value::as_str);
            if let (Some("forked"), Some(room_id)) = (text("type"), text("parent")) {
                self.result.parent = Some(Parent {
                    room_id: room_id.to_owned(),
                    seq: (self.checked as u32).saturating_sub(1),
                });
            }
            let assurance = match text("type") {
                Some("ran_unattended") => Some(Assurance::Auto),
                _ => event.get("assurance").and_then(|assurance| Assurance::deserialize(assurance).ok()),
            };
            self.result.weakest_assurance = self.result.weakest_assurance.into_iter().chain(assurance).min();
        }
    }

    /// Checks an event's own hash and its place in the chain, and returns the hash.
    fn check_link(&self, event: &RawValue) -> Result<String, String> {
        let mut fields: Map<String, Value> =
            serde_json::from_str(event.get()).map_err(|error| format!("it cannot be read: {error}"))?;
        let stated = fields.remove("hash");
        let hash = wire::sha256_hex(proof::canonical(&fields).map_err(|error| error.to_string())?);
        if stated.as_ref().and_then(Value::as_str) != Some(&hash) {
            return Err("its content does not match its hash".to_owned());
        }
        if fields.get("seq") != Some(&self.checked.into())
            || fields.get("prev").and_then(Value::as_str) != Some(&self.head)
        {
            return Err("it does not follow the event before it".to_owned());
        }
        Ok(hash)
    }

    fn fail(&mut self, cause: &str) {
        self.result.failed_event = Some(self.checked);
        self.result.reason = Some(format!(
            "Event {} fails: {}.",
            self.checked,
            wire::clip(&wire::plain(cause), 300).trim_end_matches('.')
        ));
    }
}
