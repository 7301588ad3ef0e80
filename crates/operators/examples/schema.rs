//! Prints the JSON Schema from which the operator page's TypeScript types are generated.

use operators::api::*;
use operators::{LedgerEntry, RunSummary, Waiting};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct OperatorTypes {
    purpose: Purpose,
    challenge: Challenge,
    desk: Desk,
    connection: Connection,
    inbox: Inbox,
    new_runs: NewRuns,
    dispatched: Dispatched,
    waiting: Waiting,
    runs: Page<RunSummary>,
    ledger: Page<LedgerEntry>,
}

fn main() {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    println!("{}", generator.into_root_schema_for::<OperatorTypes>().as_value());
}
