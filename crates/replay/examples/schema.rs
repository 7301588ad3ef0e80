//! Prints the JSON Schema from which the viewer's TypeScript types are generated.

use replay::frame::{FromViewer, ToViewer};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use wire::graph::KillChain;

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct ReplayTypes {
    chain: KillChain,
    to_viewer: ToViewer,
    from_viewer: FromViewer,
}

fn main() {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    println!("{}", generator.into_root_schema_for::<ReplayTypes>().as_value());
}
