//! Whether the variants can be told apart by evidence, and by nothing cheaper.

use std::rc::Rc;

use scenario::format::Variant;
use scenario::{Content, Query, Scenario, Story, World};

pub fn problems(scenario: &Scenario) -> Vec<String> {
    // With one seed for all, the names are the same, and only the variant makes a difference.
    let alone = |variant: &Variant| Story {
        scenario: Rc::new(Scenario { variants: vec![variant.clone()], ..scenario.clone() }),
        seed: 0,
    };
    let stories: Vec<_> = scenario.variants.iter().map(alone).collect();
    let worlds: Vec<_> = scenario.variants.iter().zip(stories.iter().map(World::new)).collect();

    let mut problems = Vec::new();
    for (variant, world) in &worlds {
        for (other, other_world) in worlds.iter().filter(|(other, _)| other.id != variant.id) {
            if variant.key_evidence.iter().all(|id| shown(world, id) == shown(other_world, id)) {
                problems.push(format!(
                    "`{}`: before any action, its key evidence reads the same in `{}`; add a row \
                     whose `when` tells them apart",
                    variant.id, other.id
                ));
            }
        }
    }
    let mut briefings: Vec<_> =
        worlds.iter().map(|(_, world)| (world.briefing(), world.say(&scenario.briefing.speaker))).collect();
    briefings.dedup();
    if briefings.len() > 1 {
        problems.push("the briefing gives the variant away; take out the placeholder that differs".into());
    }
    let public = scenario.facts.iter().filter(|(_, fact)| fact.label.is_some() && fact.known_from.is_empty());
    for (id, _) in public {
        let mut values: Vec<_> = worlds.iter().map(|(_, world)| world.facts().get(id.as_str())).collect();
        values.dedup();
        if values.len() > 1 {
            problems.push(format!(
                "the fact `{id}` is known from the start and gives the variant away; give it \
                 `known_from`, or no `label`"
            ));
        }
    }
    problems
}

/// What the evidence shows without its explanation, which a team does not get.
fn shown(world: &World, id: &str) -> Option<Content> {
    Some(match world.read(&Query::Evidence { id: id.to_owned() })?.content {
        Content::Rows { rows, .. } => Content::Rows { rows, explanation: None },
        other => other,
    })
}
