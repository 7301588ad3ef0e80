//! Facts, metrics, history, events, endings and the network.

use super::place::Place;
use super::prose::{PARAGRAPH, SENTENCE, TITLE, WORD};
use super::vocabulary::{Vocabulary, distinct, first_match, ids};

const NODE_KINDS: [&str; 7] = ["host", "server", "account", "mail", "service", "database", "external"];

/// What stands beside the metrics in a status result.
const STATUS_FIELDS: [&str; 7] = ["clock", "phase", "resolved", "facts", "happened", "cut", "cursor"];

pub fn check(file: Place, known: &Vocabulary) {
    for fact in known.facts.entries() {
        known.literal(fact.key("values"), WORD);
        distinct(&fact.list("values"));
        known.fixed(fact.key("label"), TITLE);
        known.evidence(fact.key("known_from"));
    }
    file.list("metrics").into_iter().for_each(|one| metric(one, known));
    file.list("history").into_iter().for_each(|past| step(past, known));
    for event in file.list("events") {
        step(event, known);
        known.set(event.key("set"));
        known.text(event.key("announce"), SENTENCE);
        if let Some(id) = event.key("id").text().filter(|id| known.actions.contains(id)) {
            event.key("id").wrong(&format!("`{id}` is also an action's id"));
        }
    }
    endings(file, known);
    network(file.key("network"), known);
}

fn metric(metric: Place, known: &Vocabulary) {
    if let Some(id) = metric.key("id").text().filter(|id| STATUS_FIELDS.contains(id)) {
        metric.key("id").wrong(&format!("`get_service_status` has a `{id}` of its own; rename the metric"));
    }
    known.fixed(metric.key("label"), WORD);
    let rules = metric.list("rules");
    rules.iter().for_each(|rule| known.when(rule.key("when")));
    first_match(&rules, "rule", false);
    if metric.key("unit").text() == Some("ratio") {
        let values =
            rules.iter().map(|rule| rule.key("value")).chain([metric.key("normal"), metric.key("start")]);
        for value in
            values.filter(|value| value.number().is_some_and(|number| !(0..=10_000).contains(&number)))
        {
            value.wrong("a ratio runs from 0 to 10000, which is 100%");
        }
    }
}

/// What a past step and an event have in common.
fn step(step: Place, known: &Vocabulary) {
    known.when(step.key("when"));
    known.text(step.key("text"), SENTENCE);
    known.evidence(step.key("known_from"));
    known.node(step.key("node"));
    let outline = |id: &str| id.replace(|c: char| c.is_ascii_digit(), "0");
    if step.key("technique").text().is_some_and(|id| !["T0000", "T0000.000"].contains(&&*outline(id))) {
        step.key("technique").wrong("write an ATT&CK technique id such as `T1539` or `T1566.002`");
    }
}

fn endings(file: Place, known: &Vocabulary) {
    ids(file.key("endings"), "_-");
    let endings = file.list("endings");
    first_match(&endings, "ending", true);
    let Some(best) = endings.first().map(|best| best.key("points").number()) else { return };
    for ending in &endings {
        known.when(ending.key("when"));
        known.fixed(ending.key("title"), TITLE);
        known.text(ending.key("text"), PARAGRAPH);
        if best.is_some() && ending.key("points").number() > best {
            ending.key("points").wrong("the first ending is the best, so no other may earn more");
        }
    }
    let closes = file.list("actions").iter().any(|action| action.key("closes").is_true());
    if !closes && !endings.iter().any(|ending| ending.key("after").exists()) {
        file.key("endings")
            .wrong("nothing ends the drill; give an ending `after`, or an action `closes = true`");
    }
}

fn network(network: Place, known: &Vocabulary) {
    known.fixed(network.key("label"), TITLE);
    for node in network.list("nodes") {
        known.fixed(node.key("name"), TITLE);
        node.key("kind").refers_to("kind of node", &NODE_KINDS);
    }
    for edge in network.list("edges") {
        known.node(edge.key("source"));
        known.node(edge.key("target"));
    }
}
