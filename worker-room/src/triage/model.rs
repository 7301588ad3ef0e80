//! The seated model: asking the agent Worker for its turns, and running its calls as its seat's.

use std::rc::Rc;

use edge::{Fault, Outcome};
use engine::answer::Audience;
use engine::api::{Preview, PreviewKind};
use engine::{Actor, Errand, Report, SeatId};
use futures_util::StreamExt;
use serde::de::IgnoredAny;
use turn::{Analyst, Ask, Health, Line, Reader};
use worker::{Env, Method};

use crate::room::{Holder, Host, Role};

/// Asking again is safe: the agent Worker gives the same turn.
const ASKS: u64 = 5;
const ASK_PAUSE_MS: u64 = 1_000;
const SILENCE_MS: i64 = 5 * 60_000;
/// How soon a silent turn notices that it was stopped.
const GLANCE_MS: u64 = 1_000;

pub async fn analyst(env: &Env) -> Outcome<Analyst> {
    let health: Health =
        edge::reply_of(env.service("AGENT")?.fetch("https://agent/health", None).await?).await?;
    Ok(health.analyst)
}

impl Host {
    pub(super) async fn run_model(self: Rc<Self>) -> Outcome<()> {
        while let Some(errand) = self.with(|live| Ok(live.room.errand()))? {
            let (seat, report) = match errand {
                Errand::Ask { seat, number, ask } => (seat, Some(self.take_turn(seat, number, &ask).await)),
                Errand::Call { seat, name, arguments } => {
                    let holder =
                        Holder { hash: format!("model {seat}"), role: Role::Agent, seat: Some(seat.0) };
                    self.check_in().await?;
                    let result = self.call(&holder, &name, arguments).await?.text;
                    // A call that changed something is worded by a later errand, once its write was tried.
                    let logged = self.with(|live| {
                        Ok(live.room.running_model().is_some_and(|(_, model)| model.reply.is_some()))
                    })?;
                    (seat, (!logged).then_some(Report::Result { seat, result }))
                }
                Errand::Word { seat, reply } => {
                    let audience = Audience { actor: Actor::agent(seat), offset: 0, now: edge::now() };
                    let result = self.with(|live| Ok(live.room.answer(&reply, None, audience)))?;
                    (seat, Some(Report::Result { seat, result }))
                }
            };
            self.driver.previews.take();
            if let Some(report) = report.filter(|_| self.is_running(seat)) {
                self.report_in(report)?;
            }
            if !self.is_running(seat) {
                self.forget_conversation(seat).await;
            }
            self.drive()?;
        }
        Ok(())
    }

    /// This also stops a turn under way. If it fails, the conversation expires by itself.
    pub(super) async fn forget_conversation(&self, seat: SeatId) {
        let forget = async {
            let url = format!("https://agent/conversations/{}", self.conversation(seat)?);
            Outcome::Ok(
                self.env
                    .service("AGENT")?
                    .fetch_request(edge::request(Method::Delete, &url, None, None)?)
                    .await?,
            )
        };
        let _ = forget.await;
    }

    async fn take_turn(&self, seat: SeatId, turn: u32, ask: &Ask) -> Report {
        let failure = |reason| Report::Failure { seat, reason, usage: None };
        for attempt in 1..=ASKS {
            match self.read_turn(seat, turn, ask).await {
                Ok(Some(report)) => return report,
                Err(Fault::Refused(refusal)) if refusal.status() < 500 => return failure(refusal.message),
                _ if !self.is_running(seat) => break,
                _ => self.preview(Preview {
                    seat,
                    turn,
                    kind: PreviewKind::Void,
                    text: "The reply broke off.".into(),
                }),
            }
            edge::sleep(attempt * ASK_PAUSE_MS).await;
        }
        failure("The agent Worker did not answer.".into())
    }

    /// `None` when the reply broke off, or the model was stopped meanwhile.
    async fn read_turn(&self, seat: SeatId, turn: u32, ask: &Ask) -> Outcome<Option<Report>> {
        let url = turn::url(&self.conversation(seat)?, turn);
        let request = edge::request(Method::Post, &url, None, Some(&serde_json::to_vec(ask)?))?;
        let mut response = self.env.service("AGENT")?.fetch_request(request).await?;
        if response.status_code() != 200 {
            return edge::reply_of::<IgnoredAny>(response).await.map(|_| None);
        }
        let (mut chunks, mut reader) = (response.stream()?, Reader::default());
        let mut heard_at = edge::now();
        while self.is_running(seat) && edge::now() - heard_at < SILENCE_MS {
            let Some(next) = edge::within(GLANCE_MS, chunks.next()).await else { continue };
            let Some(chunk) = next else { break };
            heard_at = edge::now();
            for line in reader.push(&chunk?)? {
                let (kind, text) = match line {
                    Line::Thinking { text } => (PreviewKind::Thinking, text),
                    Line::Text { text } => (PreviewKind::Text, text),
                    Line::Void { reason, .. } => (PreviewKind::Void, reason),
                    Line::Turn(turn) => return Ok(Some(Report::Turn { seat, turn: turn.into() })),
                    Line::Failure(failure) => {
                        return Ok(Some(Report::Failure {
                            seat,
                            reason: failure.reason,
                            usage: Some(failure.usage),
                        }));
                    }
                };
                self.preview(Preview { seat, turn, kind, text: wire::visible(&text) });
            }
        }
        Ok(None)
    }

    fn is_running(&self, seat: SeatId) -> bool {
        let running = self.with_stored(|live| Ok(live.room.running_model().map(|(seat, _)| seat)));
        running.is_ok_and(|running| running == Some(seat))
    }

    fn conversation(&self, seat: SeatId) -> Outcome<String> {
        Ok(format!("{}-{seat}", self.id()?))
    }
}
