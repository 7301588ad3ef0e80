//! A conversation only grows: the provider's cache and its thinking signatures both cover every
//! earlier byte.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use turn::{Ask, Call, Caps, Failure, FailureCode, Opening, ToolResult, Turn, Usage};
use wire::Refusal;

const MAX_TOOLS: usize = 64;
const MAX_CONVERSATION_BYTES: usize = 4 * 1024 * 1024;

#[derive(Debug)]
pub struct Conversation {
    pub opening: Opening,
    pub finished: Vec<Exchange>,
    /// The input of the turn to be taken.
    pub ask: Ask,
}

#[derive(Debug)]
pub struct Exchange {
    pub ask: Ask,
    pub answer: Answer,
}

/// A finished turn, and what the provider must be shown of it from now on.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub turn: Turn,
    /// In the provider's own form. More than one when the provider paused the turn.
    pub(crate) messages: Vec<Box<RawValue>>,
    pub(crate) call_ids: Vec<String>,
}

impl From<Turn> for Answer {
    /// A turn that no provider took.
    fn from(turn: Turn) -> Self {
        Self { turn, messages: Vec::new(), call_ids: Vec::new() }
    }
}

/// What a conversation has spent. Stored before each request, so that a crash cannot reset a cap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meter {
    pub usage: Usage,
    pub waited_ms: u64,
    /// Requests made for the current turn.
    pub requests: u32,
    /// The provider could not compile the tools' schemas, so they go without strict mode.
    pub lax: bool,
}

impl Meter {
    pub fn for_next_turn(self) -> Self {
        Self { requests: 0, ..self }
    }

    pub fn failure(self, code: FailureCode, reason: impl Into<String>) -> Failure {
        Failure { code, reason: reason.into(), usage: self.usage }
    }
}

/// One user message, and the assistant messages that answered it.
pub(crate) struct Round<'a> {
    /// Each with the id of its call.
    pub results: Vec<(&'a str, &'a ToolResult)>,
    pub texts: Vec<&'a str>,
    pub replies: &'a [Box<RawValue>],
}

impl Conversation {
    /// Checks that `ask` can follow the `finished` turns.
    pub fn new(finished: Vec<Exchange>, ask: Ask) -> Result<Self, Refusal> {
        let opening = match (finished.first(), &ask.opening) {
            (None, Some(opening)) => check_opening(opening).map(|()| opening)?,
            (Some(Exchange { ask: Ask { opening: Some(opening), .. }, .. }), None) => opening,
            _ => return Err(Refusal::invalid("Turn 0 needs an opening, and no other turn may have one")),
        };
        let calls = finished.last().map_or(0, |last| last.answer.turn.calls.len());
        if ask.results.len() != calls {
            return Err(Refusal::invalid(format!("results must have {calls} items, one for each call")));
        }
        if ask.nudge.as_deref().is_some_and(is_blank) {
            return Err(Refusal::invalid("nudge must not be blank"));
        }
        if calls == 0 && ask.opening.is_none() && ask.nudge.is_none() {
            return Err(Refusal::invalid("The last turn made no call, so this one needs a nudge"));
        }
        Ok(Self { opening: opening.clone(), finished, ask })
    }

    /// The number of the turn to be taken.
    pub fn number(&self) -> u32 {
        self.finished.len() as u32
    }

    /// Every call so far, with its result.
    pub fn calls(&self) -> impl Iterator<Item = (&Call, &ToolResult)> {
        let calls = self.finished.iter().flat_map(|exchange| &exchange.answer.turn.calls);
        calls.zip(self.asks().flat_map(|ask| &ask.results))
    }

    /// Whether the caps leave room for more work.
    pub fn check_caps(&self, meter: Meter) -> Result<(), Failure> {
        let Caps { turns, tokens, .. } = self.opening.caps;
        let (code, reason) = if self.number() >= turns {
            (FailureCode::TurnCap, format!("The analyst used all {turns} of its turns."))
        } else if meter.usage.total() >= tokens {
            (FailureCode::TokenCap, format!("The model used all {tokens} of its tokens."))
        } else if self.time_left_ms(meter) == 0 {
            return Err(self.out_of_time(meter));
        } else if self.bytes() > MAX_CONVERSATION_BYTES {
            (FailureCode::TooLong, format!("The conversation grew past {MAX_CONVERSATION_BYTES} bytes."))
        } else {
            return Ok(());
        };
        Err(meter.failure(code, reason))
    }

    pub(crate) fn time_left_ms(&self, meter: Meter) -> u64 {
        (u64::from(self.opening.caps.seconds) * 1_000).saturating_sub(meter.waited_ms)
    }

    pub(crate) fn out_of_time(&self, meter: Meter) -> Failure {
        let seconds = self.opening.caps.seconds;
        meter.failure(FailureCode::TimeCap, format!("The model used all {seconds} seconds of its time."))
    }

    /// The history in order. `paused` is what the model has said so far in the current turn.
    pub(crate) fn rounds<'a>(&'a self, paused: &'a [Box<RawValue>]) -> impl Iterator<Item = Round<'a>> {
        let answers = || self.finished.iter().map(|exchange| &exchange.answer);
        let earlier_ids = [&[][..]].into_iter().chain(answers().map(|answer| &answer.call_ids[..]));
        let replies = answers().map(|answer| &answer.messages[..]).chain([paused]);
        self.asks().zip(earlier_ids).zip(replies).map(|((ask, ids), replies)| Round {
            results: ids.iter().map(String::as_str).zip(&ask.results).collect(),
            texts: ask.opening.iter().map(|o| o.message.as_str()).chain(ask.nudge.as_deref()).collect(),
            replies,
        })
    }

    fn asks(&self) -> impl Iterator<Item = &Ask> {
        self.finished.iter().map(|exchange| &exchange.ask).chain([&self.ask])
    }

    fn bytes(&self) -> usize {
        let size = |round: Round| -> usize {
            let results = round.results.iter().map(|(_, result)| result.content.len());
            let texts = round.texts.iter().map(|text| text.len());
            results.chain(texts).chain(round.replies.iter().map(|reply| reply.get().len())).sum()
        };
        self.rounds(&[]).map(size).sum()
    }
}

fn check_opening(opening: &Opening) -> Result<(), Refusal> {
    let (caps, most) = (opening.caps, Caps::MAX);
    let limits: [(&str, u64, u64); 5] = [
        ("caps.turns", caps.turns.into(), most.turns.into()),
        ("caps.tokens", caps.tokens, most.tokens),
        ("caps.seconds", caps.seconds.into(), most.seconds.into()),
        ("caps.idleSeconds", caps.idle_seconds.into(), most.idle_seconds.into()),
        ("The number of tools", opening.tools.len() as u64, MAX_TOOLS as u64),
    ];
    if let Some((name, _, most)) = limits.iter().find(|(_, value, most)| !(1..=*most).contains(value)) {
        return Err(Refusal::invalid(format!("{name} must be from 1 to {most}")));
    }
    if is_blank(&opening.system) || is_blank(&opening.message) {
        return Err(Refusal::invalid("system and message must not be blank"));
    }
    Ok(())
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}
