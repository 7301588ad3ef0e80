//! The heading, briefing, names, variants and coaching.

use super::place::Place;
use super::prose::{PARAGRAPH, SENTENCE, TITLE, WORD};
use super::vocabulary::{Vocabulary, distinct, id, spelling, texts};

pub fn check(file: Place, known: &Vocabulary) {
    id(file.key("id"), "-");
    known.literal(file.key("title"), TITLE);
    known.literal(file.key("teaches"), SENTENCE);
    known.literal(file.key("severity"), WORD);
    let start = file.key("starts_at");
    if start.text().is_some_and(|text| text.parse::<jiff::Timestamp>().is_err()) {
        start.wrong("write a time such as \"2026-06-02T14:12:00Z\"");
    }

    briefing(file.key("briefing"), known);
    names(file, known);
    for variant in file.list("variants") {
        known.set(variant.key("start"));
        known.text(variant.key("cause"), PARAGRAPH);
        known.text(variant.key("lesson"), PARAGRAPH);
        known.text(variant.key("way"), SENTENCE);
        known.evidence(variant.key("key_evidence"));
        distinct(&variant.list("key_evidence"));
    }
    hints(file.key("hints"), known);
    decoys(file, known);
    for term in file.key("glossary").entries() {
        known.term(term);
        known.literal(term, SENTENCE);
    }
}

fn briefing(briefing: Place, known: &Vocabulary) {
    known.text(briefing.key("alarm"), SENTENCE);
    known.text(briefing.key("speaker"), WORD);
    known.text(briefing.key("lines"), SENTENCE);
    let length: usize = texts(briefing.key("lines")).iter().map(|line| line.chars().count()).sum();
    if length > PARAGRAPH {
        briefing
            .key("lines")
            .wrong(&format!("the lines have {length} characters in all, and the limit is {PARAGRAPH}"));
    }
    for question in briefing.list("questions") {
        known.fixed(question.key("text"), SENTENCE);
        known.evidence(question.key("answered_by"));
    }
}

fn names(file: Place, known: &Vocabulary) {
    let mut entities = Vec::new();
    for name in known.names.entries() {
        known.literal(name.key("values"), TITLE);
        id(name.key("kind"), "_-");
        if name.key("kind").exists() {
            entities.extend(name.list("values"));
        }
    }
    // A target is given by its value, which must therefore stand for one name only.
    distinct(&entities);

    let keys = known.names.entries().chain(known.facts.entries()).map(|entry| (entry.at_name(), entry.name));
    let metrics = file.list("metrics").into_iter().map(|metric| metric.key("id"));
    let mut taken = vec!["now", "variant"];
    for (place, key) in keys {
        spelling(place, key, "_-");
        claim(place, key, &taken);
        taken.push(key);
    }
    metrics.for_each(|place| claim(place, place.text().unwrap_or_default(), &taken));
}

fn claim(place: Place, key: &str, taken: &[&str]) {
    if taken.contains(&key) {
        place.wrong(&format!("`{key}` is taken: names, facts, metrics, `now` and `variant` must all differ"));
    }
}

fn hints(hints: Place, known: &Vocabulary) {
    let mut lasting = Vec::new();
    for hint in hints.items() {
        id(hint.key("topic"), "_-");
        known.when(hint.key("when"));
        known.evidence(hint.key("until_opened"));
        known.text(hint.key("steps"), SENTENCE);
        if hint.list("until_opened").is_empty() {
            lasting.push(hint);
        }
    }
    if let Some(variant) = known.uncovered_variant(&lasting).filter(|_| !hints.items().is_empty()) {
        hints.wrong(&format!(
            "`{variant}` can run out of hints; add one with no `when` and no `until_opened`"
        ));
    }
}

fn decoys(file: Place, known: &Vocabulary) {
    let herring = file.key("herring");
    known.fixed(herring.key("title"), TITLE);
    known.fixed(herring.key("claim"), SENTENCE);
    known.fixed(herring.key("concession"), SENTENCE);
    known.evidence(herring.key("evidence"));
    known.evidence(herring.key("refuted_by"));
    herring.key("action").refers_to("action", &known.actions);

    let planted = file.key("planted");
    planted.key("action").refers_to("action", &known.actions);
    let action = |named: Place| {
        let id = named.key("action").text()?;
        file.list("actions").into_iter().find(|action| action.key("id").text() == Some(id))
    };
    let needs_target =
        |action: Place| !action.list("targets").is_empty() && !action.key("default_target").exists();
    if let Some(action) = action(planted) {
        known.target(planted.key("target"), &texts(action.key("targets")));
        if needs_target(action) && !planted.key("target").exists() {
            planted.wrong("`target` is missing, and the planted action has no `default_target`");
        }
    }
    if action(herring).is_some_and(needs_target) {
        herring
            .key("action")
            .wrong("the house responder names no target, so give this action a `default_target`");
    }
    let rows = file.list("evidence").into_iter().flat_map(|evidence| evidence.list("rows"));
    if planted.exists() && !rows.chain(file.list("logs")).any(|line| line.key("planted").is_true()) {
        planted.wrong("no evidence row or log line has `planted = true`");
    }
}
