//! The table of routes. tests/api/openapi.test.ts holds it against the running Workers.

use engine::AnswerKey;
use engine::api::*;
use engine::calls::controls::Decide;
use engine::debrief::Debrief;
use engine::view::{Run, View};
use operators::api::*;
use operators::{LedgerEntry, RunSummary, Waiting};
use replay::network::Upload;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};
use wire::graph::Network;

use crate::bodies::*;

/// A body's schema by its media type, if there is a body.
pub type Content = fn(&mut SchemaGenerator) -> Option<Value>;

/// The method, path and query; the tokens it takes; the request; the reply's status and body; a summary.
pub struct Route(pub &'static str, pub &'static str, pub Content, pub u16, pub Content, pub &'static str);

const OPEN: &str = "";
const PERSON: &str = "personToken";
const READER: &str = "personToken agentToken readOnlyToken";
const VIEWER: &str = "viewerToken";
const OPERATOR: &str = "operatorToken";

const NONE: Content = |_| None;
const FILE: Content = |_| Some(json!({ "application/octet-stream": {} }));
const EVENTS: Content = |_| Some(json!({ "text/event-stream": {} }));
const CSV: Content = |_| Some(json!({ "text/csv": {} }));
const MCP: Content = |_| Some(json!({ "application/json": { "schema": true }, "text/event-stream": {} }));
const REPORT: Content = |generator| {
    let schema = generator.subschema_for::<JsonReport>();
    Some(json!({ "text/markdown": {}, "application/json": { "schema": schema } }))
};

pub fn json<T: JsonSchema>(generator: &mut SchemaGenerator) -> Option<Value> {
    Some(json_of(generator.subschema_for::<T>().into()))
}

pub fn json_of(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

#[rustfmt::skip]
pub const ROUTES: &[Route] = &[
    Route("GET /api/health", OPEN, NONE, 200, json::<Health>, "Whether each Worker answers, and which analyst is configured"),
    Route("GET /api/scenarios", OPEN, NONE, 200, json::<Library>, "The drills and the sample alerts"),
    Route("POST /api/scenarios/check", OPEN, FILE, 200, json::<ScenarioCheck>, "The mistakes in a scenario file"),
    Route("POST /api/verify?debrief", OPEN, FILE, 200, json::<Verified>, "Verify a record under this deployment's key"),
    Route("GET /.well-known/countersign-key", OPEN, NONE, 200, json::<PublicKey>, "The key that signs records"),
    Route("POST /mcp", "agentToken viewerToken", json::<Value>, 200, MCP, "A seat's tools, or the replay's, over MCP"),

    Route("POST /api/rooms", OPEN, json::<NewRoom>, 201, json::<CreatedRoom>, "Start a drill"),
    Route("GET /api/rooms/{id}", READER, NONE, 200, json::<View>, "A fresh view"),
    Route("DELETE /api/rooms/{id}", PERSON, NONE, 204, NONE, "Delete the room, as its host"),
    Route("GET /api/rooms/{id}/ws", OPEN, NONE, 101, NONE, "A WebSocket of ClientFrame and ServerFrame. The token goes in the first frame"),
    Route("POST /api/rooms/{id}/seats", OPEN, json::<Admission>, 201, json::<SeatTokens>, "Take a seat with the invite"),
    Route("POST /api/rooms/{id}/spectators", OPEN, json::<Admission>, 201, json::<Pass>, "Watch with the invite"),
    Route("GET /api/rooms/{id}/reclaim", OPEN, NONE, 200, json::<SignInChallenge>, "What the room's passkey must sign"),
    Route("POST /api/rooms/{id}/reclaim", OPEN, json::<Reclaim>, 201, json::<SeatTokens>, "Get a seat back"),
    Route("POST /api/rooms/{id}/agents", PERSON, json::<NewAgent>, 201, json::<AgentSeat>, "Make a seat for an agent alone"),
    Route("POST /api/rooms/{id}/model", PERSON, NONE, 201, json::<ModelSeat>, "Seat the deployment's model"),
    Route("POST /api/rooms/{id}/links", PERSON, NONE, 201, json::<Pass>, "Make a read-only token"),
    Route("POST /api/rooms/{id}/recovery", PERSON, NONE, 201, json::<Pass>, "Make a recovery code, good for one use"),
    Route("GET /api/rooms/{id}/settings", READER, NONE, 200, json::<Settings>, "The invite, and when the room will be deleted"),
    Route("PATCH /api/rooms/{id}/settings", PERSON, json::<SettingsChange>, 200, json::<Settings>, "Keep the room, replace its invite or revoke its links"),
    Route("GET /api/rooms/{id}/tools", READER, NONE, 200, json::<Tools>, "The mode's tools"),
    Route("POST /api/rooms/{id}/approvals/{approvalId}", PERSON, json::<Ruling>, 200, json::<CallResult>, "Approve or reject, as the commander"),
    Route("GET /api/rooms/{id}/observations/{observationId}", READER, NONE, 200, json::<ObservationBody>, "A drill's observation, whole"),
    Route("GET /api/rooms/{id}/answer", PERSON, NONE, 200, json::<AnswerKey>, "The answer, for the facilitator"),
    Route("GET /api/rooms/{id}/report?format", READER, NONE, 200, REPORT, "The report in Markdown, or with format=json"),
    Route("GET /api/rooms/{id}/debrief", READER, NONE, 200, json::<Debrief>, "An ended drill's debrief"),
    Route("GET /api/rooms/{id}/history?from", READER, NONE, 200, json::<History>, "An ended room's patches"),
    Route("GET /api/rooms/{id}/record", READER, NONE, 200, json::<Record>, "The signed record"),
    Route("POST /api/rooms/{id}/fork", PERSON, json::<NewFork>, 201, json::<CreatedRoom>, "Retry an ended drill from an event"),
    Route("POST /api/rooms/{id}/again", PERSON, NONE, 201, json::<CreatedRoom>, "Run an ended drill afresh"),

    Route("POST /api/alerts/read", OPEN, FILE, 200, json::<AlertFile>, "The alerts in a saved file"),
    Route("POST /api/runs", OPEN, json::<NewRun>, 201, json::<CreatedRun>, "Triage an alert in a simulated tenant"),
    Route("POST /api/runs/file?alertId&name", OPEN, FILE, 201, json::<CreatedRun>, "Triage a saved file's alert in a simulated tenant"),
    Route("GET /api/runs/{id}", READER, NONE, 200, json::<Run>, "The verdict and the actions"),
    Route("GET /api/runs/{id}/stream", READER, NONE, 200, EVENTS, "The trace. Last-Event-ID resumes it"),
    Route("POST /api/runs/{id}/approve", PERSON, json::<Decide>, 200, json::<CallResult>, "Approve or reject, as the commander"),
    Route("GET /api/runs/{id}/tenant", PERSON, NONE, 200, json::<Value>, "The writes that reached the simulated tenant"),
    Route("POST /api/runs/{id}/tenant/faults", PERSON, json::<Vec<Value>>, 200, json::<Value>, "Queue faults in the simulated tenant"),

    Route("POST /api/viewers", OPEN, NONE, 201, json::<ViewerAccount>, "Make an account for the kill-chain viewer"),
    Route("POST /mcp-login", OPEN, json::<ViewerAccount>, 200, json::<ViewerToken>, "Sign in to it"),
    Route("DELETE /api/viewers/me", VIEWER, NONE, 204, NONE, "Delete the account, with its networks"),
    Route("PUT /api/networks/{id}", VIEWER, json::<Upload>, 200, json::<replay::frame::Summary>, "Store a network"),
    Route("GET /api/networks/{id}", VIEWER, NONE, 200, json::<Network>, "A stored or built-in network"),
    Route("DELETE /api/networks/{id}", VIEWER, NONE, 204, NONE, "Delete a stored network"),

    Route("POST /api/operator/links", "adminSecret", json::<NewLink>, 201, json::<EnrolmentLink>, "Make an enrolment link"),
    Route("POST /api/operator/challenges", OPEN, json::<Purpose>, 200, json::<Challenge>, "What a passkey must sign. A change needs the session's token"),
    Route("POST /api/operator/enrol", OPEN, json::<Enrol>, 201, json::<Pass>, "Enrol a passkey, and sign in"),
    Route("POST /api/operator/session", OPEN, json::<SignIn>, 201, json::<Pass>, "Sign in"),
    Route("DELETE /api/operator/session", OPERATOR, NONE, 204, NONE, "Sign out"),
    Route("GET /api/operator", OPERATOR, NONE, 200, json::<Desk>, "The operators and the tenant's settings"),
    Route("POST /api/operator/changes", OPERATOR, json::<SignedChange>, 204, NONE, "Change the settings, revoke an operator or delete a room"),
    Route("GET /api/operator/connection", OPERATOR, NONE, 200, json::<Connection>, "Try each kind of read"),
    Route("GET /api/operator/alerts?since&until&severity&cursor", OPERATOR, NONE, 200, json::<Inbox>, "The tenant's open alerts"),
    Route("GET /api/operator/runs?cursor", OPERATOR, NONE, 200, json::<Page<RunSummary>>, "The newest runs"),
    Route("POST /api/operator/runs", OPERATOR, json::<NewRuns>, 200, json::<Vec<Dispatched>>, "Triage real alerts"),
    Route("POST /api/operator/runs/{id}/seat", OPERATOR, json::<WantedSeat>, 201, json::<SeatTokens>, "Take a seat in a real room"),
    Route("GET /api/operator/approvals", OPERATOR, NONE, 200, json::<Vec<Waiting>>, "Every waiting request"),
    Route("GET /api/operator/ledger?cursor", OPERATOR, NONE, 200, json::<Page<LedgerEntry>>, "The newest writes"),
    Route("GET /api/operator/ledger.json", OPERATOR, NONE, 200, json::<Vec<LedgerEntry>>, "The whole ledger"),
    Route("GET /api/operator/ledger.csv", OPERATOR, NONE, 200, CSV, "The whole ledger"),
];
