//! Bodies that have no schema of their own, such as those that a Worker puts together in place.
#![expect(dead_code, reason = "only their schemas are used")]

use engine::api::{SampleSummary, ScenarioSummary};
use engine::calls::controls::Decision;
use proof::Assertion;
use schemars::JsonSchema;
use serde_json::{Map, Value};

macro_rules! bodies {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub struct $name { $($field: $type),* }
    )*};
}

bodies! {
    Refused { ok: bool, state_version: u32, error: wire::Refusal }
    Accepted { ok: bool, state_version: u32, data: Map<String, Value> }
    Library { scenarios: Vec<LibraryItem> }
    PublicKey { algorithm: String, public_key: String }
    Tools { tools: Vec<wire::tool::Tool> }
    ModelSeat { id: engine::SeatId }
    Ruling { decision: Decision, reason: Option<String>, assertion: Option<Assertion>, state_version: Option<u32> }
    JsonReport { debrief: Option<engine::debrief::Debrief>, run: engine::view::View }
    Record {
        format: u32,
        room_id: String,
        scenario: Option<String>,
        seed: Option<u64>,
        score: Option<i32>,
        head: String,
        signature: engine::record::Signature,
        events: Vec<Map<String, Value>>
    }
    ViewerAccount { username: String, password: String }
    ViewerToken { jsonwebtoken: String, token: String, expires_in: u32 }
    EnrolmentLink { url: String, ends_at: i64 }
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum CallResult {
    Accepted(Accepted),
    Refused(Refused),
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum LibraryItem {
    Drill(ScenarioSummary),
    Alert(SampleSummary),
}
