//! A drill's attack path, with the responders' moves against it.

use scenario::{Cause, Choice, World};
use wire::graph::{Countermove, KillChain, Step};

pub(super) fn kill_chain(world: &World) -> KillChain {
    let story = world.story;
    let step = |node: &Option<String>, technique: &Option<String>, text: &str, at_ms: i64| {
        let (timestamp, label) = (story.timestamp(at_ms).to_string(), Some(world.say_at(text, at_ms)));
        Some((
            at_ms,
            Step { node_id: node.clone()?, timestamp, technique: technique.clone(), label, dwell_ms: None },
        ))
    };
    let mut steps: Vec<_> = world
        .history()
        .filter_map(|past| step(&past.node, &past.technique, &past.text, i64::from(past.at) * 1000))
        .collect();
    let mut countermoves = Vec::new();
    for happening in &world.happenings {
        match happening.cause {
            Cause::Event(event) => {
                steps.extend(step(&event.node, &event.technique, &event.text, happening.at_ms))
            }
            Cause::Chosen { choice: choice @ Choice::Action(action), outcome, .. } if !action.closes => {
                countermoves.push(Countermove {
                    timestamp: story.timestamp(happening.at_ms).to_string(),
                    label: story.say(choice.title()),
                    node_id: outcome.node.clone(),
                })
            }
            Cause::Chosen { .. } => {}
        }
    }
    steps.sort_by_key(|(at_ms, _)| *at_ms);
    KillChain {
        network: story.network(),
        steps: steps.into_iter().map(|(_, step)| step).collect(),
        countermoves,
    }
}
