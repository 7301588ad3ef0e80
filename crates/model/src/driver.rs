//! One turn, over as many requests as it takes.

use std::time::Duration;

use serde_json::value::RawValue;
use turn::{Analyst, Failure, FailureCode, Stop, Turn};

use crate::message::{Ending, frozen};
use crate::trouble::backoff_ms;
use crate::{Answer, Api, Assembler, Conversation, Message, Meter, Model, Trouble, anthropic, openai};

/// Retries, continued pauses and requests lost to a crash all count.
const MAX_REQUESTS_PER_TURN: u32 = 6;
/// With its ask, a turn must fit in one 2 MB row.
const MAX_ANSWER_BYTES: usize = 1024 * 1024;

/// Holds the key, so it can be neither printed nor serialised.
pub struct HttpRequest {
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

/// What one request asks of either API.
pub(crate) struct Prompt<'a> {
    pub model: &'a Model,
    pub conversation: &'a Conversation,
    pub paused: &'a [Box<RawValue>],
    pub max_tokens: u32,
    pub lax: bool,
}

#[derive(Debug)]
pub enum Next {
    Finished(Answer),
    /// The provider paused. Ask again at once; the previews stand.
    Continue,
    /// Void the previews, wait, and ask again.
    Retry {
        reason: String,
        wait_ms: u64,
    },
}

/// Call [`request`](Self::request), store the [`meter`](Self::meter), send, feed the response to the
/// assembler and hand that to [`settle`](Self::settle), until the turn finishes or fails.
/// Times are milliseconds on any one clock.
pub struct Driver<'a> {
    model: &'a Model,
    conversation: &'a Conversation,
    meter: Meter,
    metered_at: i64,
    limit_raised: bool,
    /// What the model has said in this turn, before each pause.
    echoes: Vec<Box<RawValue>>,
    thoughts: Vec<String>,
    texts: Vec<String>,
}

impl<'a> Driver<'a> {
    pub fn new(model: &'a Model, conversation: &'a Conversation, meter: Meter, now: i64) -> Self {
        let (echoes, thoughts, texts) = Default::default();
        Self { model, conversation, meter, metered_at: now, limit_raised: false, echoes, thoughts, texts }
    }

    pub fn meter(&self) -> Meter {
        self.meter
    }

    pub fn request(&mut self, now: i64) -> Result<(HttpRequest, Assembler), Failure> {
        self.tick(now);
        self.conversation.check_caps(self.meter)?;
        if self.meter.requests >= MAX_REQUESTS_PER_TURN {
            return Err(self.gave_up("The turn kept being interrupted."));
        }
        self.meter.requests += 1;
        let mut headers = vec![("content-type", "application/json".to_owned())];
        headers.extend(self.model.key.iter().map(|key| ("authorization", format!("Bearer {key}"))));
        let body = match self.model.api {
            Api::Anthropic => {
                headers.push(("anthropic-version", anthropic::VERSION.into()));
                anthropic::body(&self.prompt(anthropic::OUTPUT_LIMITS))
            }
            Api::OpenAi => openai::body(&self.prompt(openai::OUTPUT_LIMITS)),
        };
        let request = HttpRequest { url: self.model.endpoint.to_string(), headers, body };
        Ok((request, Assembler::new(self.model, self.conversation.number())))
    }

    /// How long to wait for the next bytes before calling the response silent. Zero once time is up.
    pub fn patience(&mut self, now: i64) -> Duration {
        self.tick(now);
        self.model.silence.min(Duration::from_millis(self.conversation.time_left_ms(self.meter)))
    }

    /// `random` spreads out the retries of conversations that failed together.
    pub fn settle(&mut self, response: Assembler, now: i64, random: u8) -> Result<Next, Failure> {
        self.tick(now);
        let (usage, message) = response.finish();
        self.meter.usage = self.meter.usage.plus(usage);
        match message {
            Ok(message) => self.accept(message),
            Err(trouble) => self.recover(trouble, random),
        }
    }

    fn accept(&mut self, message: Message) -> Result<Next, Failure> {
        let (code, reason) = match &message.ending {
            Ending::Complete | Ending::Calling | Ending::Paused => return self.extend(message),
            Ending::OffSchema => return self.retry("The model's call did not fit its schema.".into(), 0),
            Ending::OutputLimit if !self.limit_raised => {
                self.limit_raised = true;
                return self.retry("The model ran out of room for its reply.".into(), 0);
            }
            Ending::OutputLimit => {
                (FailureCode::TooLong, "The model's reply passed its output limit.".into())
            }
            Ending::ContextFull => (FailureCode::TooLong, "The model's context is full.".into()),
            Ending::Refused(why) => (FailureCode::Refused, self.sentence("The model declined to go on", why)),
            Ending::Unknown(reason) => {
                (FailureCode::Rejected, self.sentence("The model stopped for an unknown reason", reason))
            }
        };
        Err(self.meter.failure(code, reason))
    }

    fn extend(&mut self, message: Message) -> Result<Next, Failure> {
        self.echoes.extend(message.echo);
        self.thoughts.extend(message.thoughts);
        self.texts.extend(message.texts);
        if message.ending == Ending::Paused {
            return Ok(Next::Continue);
        }
        let turn = Turn {
            number: self.conversation.number(),
            thoughts: std::mem::take(&mut self.thoughts),
            text: self.texts.join("\n\n"),
            stop: Stop::after(&message.calls),
            calls: message.calls,
            usage: self.meter.usage,
            analyst: Analyst::Model { name: self.model.name.clone() },
        };
        let answer = Answer { turn, messages: std::mem::take(&mut self.echoes), call_ids: message.call_ids };
        if frozen(&answer).get().len() > MAX_ANSWER_BYTES {
            return Err(self.oversized());
        }
        Ok(Next::Finished(answer))
    }

    fn recover(&mut self, trouble: Trouble, random: u8) -> Result<Next, Failure> {
        // Only before the model has spoken: its thinking is bound to the tools that it saw.
        if trouble.blames_strict_mode() && !self.meter.lax && self.conversation.number() == 0 {
            self.meter.lax = true;
            return self.retry("The tools are too complex for the provider's strict mode.".into(), 0);
        }
        let backoff = backoff_ms(self.meter.requests, random);
        let reason = match trouble {
            Trouble::Unreachable => "The model's server could not be reached.",
            Trouble::Silent => "The model went silent.",
            Trouble::Cut => "The model's reply was cut short.",
            Trouble::Garbled => "The model's reply could not be read.",
            Trouble::Oversized => return Err(self.oversized()),
            Trouble::Reported { what, detail, retry, wait_ms } => {
                let reason = self.sentence(&what, &detail);
                if !retry {
                    return Err(self.meter.failure(FailureCode::Rejected, reason));
                }
                return self.retry(reason, wait_ms.unwrap_or(backoff));
            }
        };
        self.retry(reason.into(), backoff)
    }

    fn retry(&self, reason: String, wait_ms: u64) -> Result<Next, Failure> {
        let left = self.conversation.time_left_ms(self.meter);
        if left == 0 {
            return Err(self.conversation.out_of_time(self.meter));
        }
        if self.meter.requests >= MAX_REQUESTS_PER_TURN {
            return Err(self.gave_up(&reason));
        }
        if wait_ms >= left {
            let wait = wait_ms.div_ceil(1_000);
            let reason = format!("{reason} Waiting {wait} s to try again would pass the time limit.");
            return Err(self.meter.failure(FailureCode::TimeCap, reason));
        }
        Ok(Next::Retry { reason, wait_ms })
    }

    fn prompt(&self, (first, raised): (u32, u32)) -> Prompt<'_> {
        let limit = if self.limit_raised { raised } else { first };
        let left = self.conversation.opening.caps.tokens.saturating_sub(self.meter.usage.total());
        Prompt {
            model: self.model,
            conversation: self.conversation,
            paused: &self.echoes,
            max_tokens: left.min(limit.into()) as u32,
            lax: self.meter.lax,
        }
    }

    fn tick(&mut self, now: i64) {
        self.meter.waited_ms += u64::try_from(now - self.metered_at).unwrap_or(0);
        self.metered_at = now;
    }

    fn sentence(&self, ours: &str, theirs: &str) -> String {
        match self.model.quote(theirs).trim_end_matches('.') {
            "" => format!("{ours}."),
            theirs => format!("{ours}: {theirs}."),
        }
    }

    fn gave_up(&self, reason: &str) -> Failure {
        let reason = format!("{reason} Gave up after {MAX_REQUESTS_PER_TURN} tries.");
        self.meter.failure(FailureCode::Unavailable, reason)
    }

    fn oversized(&self) -> Failure {
        self.meter.failure(FailureCode::TooLong, "The model's reply was larger than a turn may be.")
    }
}
