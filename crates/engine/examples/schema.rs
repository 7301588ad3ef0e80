//! Prints the JSON Schema from which the page's types are generated.

use engine::api::*;
use engine::limits;
use schemars::generate::SchemaSettings;
use serde_json::json;

fn main() {
    let mut received = SchemaSettings::draft07().for_serialize().into_generator();
    let mut sent = SchemaSettings::draft07().for_deserialize().into_generator();
    macro_rules! add {
        ($generator:ident: $($type:ty),*) => { [$($generator.subschema_for::<$type>()),*].to_vec() };
    }
    let mut all = add!(received: ServerFrame, Health, CreatedRoom, AgentSeat, Pass, SignInChallenge, Settings, ObservationBody,
        CreatedRun, AlertFile, SampleSummary, History, Verified, ScenarioCheck, engine::AnswerKey, wire::tool::Tool);
    all.extend(add!(sent: ClientFrame, NewRoom, Admission, NewAgent, Reclaim, SettingsChange, NewFork, NewRun, engine::calls::Call));
    let mut definitions = sent.take_definitions(true);
    definitions.extend(received.take_definitions(true));
    let constants = json!({
        "APPROVAL_SECONDS": limits::APPROVAL_MS / 1000,
        "RETENTION_DAYS": limits::RETENTION_DAYS,
        "WAIT_SECONDS": limits::WAIT_SECONDS,
    });
    println!(
        "{}",
        json!({ "title": "Api", "anyOf": all, "definitions": definitions, "constants": constants })
    );
}
