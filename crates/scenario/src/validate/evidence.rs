//! Evidence and logs.

use std::collections::BTreeMap;

use super::place::Place;
use super::prose::{PARAGRAPH, SENTENCE, TITLE};
use super::vocabulary::{Vocabulary, first_match, id, no_cycles};

/// A log query looks through the recent lines of each of these.
const MAX_REPEATING_PER_SERVICE: usize = 40;

pub fn check(file: Place, known: &Vocabulary) {
    let all = file.list("evidence");
    no_cycles(&all, "requires");
    all.into_iter().for_each(|one| evidence(one, known));
    let mut repeating = BTreeMap::new();
    for stream in file.list("logs") {
        log(stream, known);
        if stream.key("every").exists() {
            let count = repeating.entry(stream.key("service").text()).or_insert(0);
            *count += 1;
            if *count == MAX_REPEATING_PER_SERVICE + 1 {
                stream.wrong(&format!("a service has at most {MAX_REPEATING_PER_SERVICE} lines that repeat"));
            }
        }
    }
}

fn evidence(evidence: Place, known: &Vocabulary) {
    if evidence.key("id").text().is_some_and(|id| id.starts_with("logs:")) {
        evidence.key("id").wrong("`logs:` opens a service's logs, so no evidence id may start with it");
    }
    known.fixed(evidence.key("title"), TITLE);
    known.fixed(evidence.key("source"), TITLE);
    known.fixed(evidence.key("about"), SENTENCE);
    known.evidence(evidence.key("requires"));
    known.when(evidence.key("gone").key("when"));
    known.text(evidence.key("gone").key("text"), SENTENCE);
    for row in evidence.list("rows") {
        known.when(row.key("when"));
        known.text(row.key("label"), TITLE);
        known.text(row.key("value"), PARAGRAPH);
    }

    let explanations = evidence.list("explain");
    for explanation in &explanations {
        known.when(explanation.key("when"));
        known.text(explanation.key("text"), PARAGRAPH);
    }
    first_match(&explanations, "explanation", false);
    if let Some(variant) = known.uncovered_variant(&explanations).filter(|_| !explanations.is_empty()) {
        let advice = "end the list with one that has no `when`";
        evidence.key("explain").wrong(&format!("`{variant}` can be left with no explanation; {advice}"));
    }
}

fn log(stream: Place, known: &Vocabulary) {
    id(stream.key("service"), "_-.");
    known.log_line(stream.key("text"));
    known.when(stream.key("when"));
    let until = stream.key("until");
    if until.exists() && !stream.key("every").exists() {
        until.wrong("`until` needs `every`: this line does not repeat");
    }
    if until.number().zip(stream.key("at").number()).is_some_and(|(until, at)| until < at) {
        until.wrong("`until` comes before `at`, so the line is never written");
    }
}
