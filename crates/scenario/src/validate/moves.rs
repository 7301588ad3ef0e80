//! Actions and decisions.

use super::place::Place;
use super::prose::{PARAGRAPH, SENTENCE, TITLE};
use super::vocabulary::{Vocabulary, first_match, no_cycles, texts};

pub fn check(file: Place, known: &Vocabulary) {
    let mut kinds: Vec<_> = known.names.entries().filter_map(|name| name.key("kind").text()).collect();
    kinds.sort_unstable();
    kinds.dedup();
    for action in file.list("actions") {
        if let Some(id) = action.key("id").text().filter(|id| known.options.iter().any(|option| option == id))
        {
            action
                .key("id")
                .wrong(&format!("`{id}` is also how a decision's option is proposed; rename one"));
        }
        known.fixed(action.key("title"), TITLE);
        known.fixed(action.key("consequence"), SENTENCE);
        action.key("targets").refers_to("kind of name", &kinds);
        known.target(action.key("default_target"), &texts(action.key("targets")));
        outcomes(action, known);
    }

    let decisions = file.list("decisions");
    no_cycles(&decisions, "follows");
    for decision in decisions {
        known.fixed(decision.key("prompt"), SENTENCE);
        known.text(decision.key("hints"), SENTENCE);
        known.evidence(decision.key("requires"));
        decision.key("follows").refers_to("decision", &known.decisions);
        for option in decision.list("options") {
            known.fixed(option.key("label"), TITLE);
            outcomes(option, known);
        }
    }
}

fn outcomes(choice: Place, known: &Vocabulary) {
    let outcomes = choice.list("outcomes");
    first_match(&outcomes, "outcome", true);
    for outcome in outcomes {
        known.when(outcome.key("when"));
        known.target(outcome.key("target"), &texts(choice.key("targets")));
        known.set(outcome.key("set"));
        known.text(outcome.key("result"), SENTENCE);
        known.text(outcome.key("why"), SENTENCE);
        known.text(outcome.key("review"), PARAGRAPH);
        known.evidence(outcome.key("informed_by"));
        known.node(outcome.key("node"));
    }
}
