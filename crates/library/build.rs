//! Validates every file in `scenarios/` and writes the table that `lib.rs` includes.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use scenario::format::Kind;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../../scenarios");
    let mut found = Vec::new();
    for file in fs::read_dir("../../scenarios")? {
        let path = file?.path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let text = fs::read_to_string(&path)?;
        match scenario::parse(&text) {
            Ok(scenario) if scenario.id == name => found.push((scenario, text)),
            Ok(scenario) => println!("cargo::error=scenarios/{name}.toml must be named {}.toml", scenario.id),
            Err(mistakes) => {
                for scenario::Mistake { line, column, message } in mistakes {
                    println!("cargo::error=scenarios/{name}.toml:{line}:{column}: {message}");
                }
            }
        }
    }
    let featured = fs::read_to_string("../../scenarios/featured.txt")?;
    found.sort_by_key(|(one, _)| {
        (one.id != featured.trim(), one.difficulty, one.kind != Kind::Reliability, one.id.clone())
    });

    let mut table = String::from("&[\n");
    for (scenario, text) in &found {
        let scenario::Scenario { id, title, kind, difficulty, minutes, teaches, variants, .. } = scenario;
        writeln!(
            table,
            "Entry {{ id: {id:?}, title: {title:?}, kind: Kind::{kind:?}, \
             difficulty: Difficulty::{difficulty:?}, minutes: {minutes}, teaches: {teaches:?}, \
             variants: {}, sha256: {:?}, text: {text:?} }},",
            variants.len(),
            wire::sha256_hex(text),
        )?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("entries.rs"), table + "]")?;
    Ok(())
}
