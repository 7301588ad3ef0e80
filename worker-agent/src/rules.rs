//! Turns of the rule-based analyst, which stands in when no model is configured.

use edge::Outcome;
use model::{Conversation, Meter};
use triage::analyst::{Exchange, next_turn};
use turn::{Analyst, Call, FailureCode, Purpose, Stop, Turn};

use crate::store::Ending;

const NEEDS_A_MODEL: &str = "A responder or coach needs a model, and none is configured. The rule-based \
    analyst only triages alerts. Set ANTHROPIC_API_KEY, or MODEL_BASE_URL and MODEL.";

pub fn take_turn(conversation: &Conversation, meter: Meter) -> Outcome<Ending> {
    if conversation.opening.purpose != Purpose::Triage {
        return Ok(Ending::Failed(meter.failure(FailureCode::NotConfigured, NEEDS_A_MODEL)));
    }
    if let Err(failure) = conversation.check_caps(meter) {
        return Ok(Ending::Failed(failure));
    }
    // The analyst takes a result that is not JSON as a failed call.
    let history = conversation.calls().map(|(call, result)| Exchange {
        name: call.name.clone(),
        result: serde_json::from_str(&result.content).unwrap_or_default(),
    });
    let next = next_turn(&history.collect::<Vec<_>>());
    let calls: Vec<Call> = serde_json::from_value(serde_json::to_value(next.calls)?)?;
    let turn = Turn {
        number: conversation.number(),
        thoughts: vec![next.thoughts],
        text: String::new(),
        stop: Stop::after(&calls),
        calls,
        usage: meter.usage,
        analyst: Analyst::RuleBased,
    };
    Ok(Ending::Answered(turn.into()))
}
