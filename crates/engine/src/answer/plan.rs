use scenario::{Query, ReadRequest, Reading};
use wire::Refusal;

use super::Reply;
use crate::calls::Call;
use crate::calls::team::GetState;
use crate::*;

/// A read is logged as use of the seat at most this often.
const TOUCH_MS: i64 = 60_000;

#[derive(Debug)]
pub struct Plan {
    pub work: Work,
    /// What to report, when that is not the command's own reply.
    pub reply: Option<Reply>,
    /// How long the caller may hold the result back for news.
    pub wait_seconds: u32,
    pub offset: usize,
}

#[derive(Debug)]
pub enum Work {
    Nothing,
    Run(Command),
    /// Ask the World, then run [`Command::Observe`] unless the room has ended.
    Read(ReadRequest),
    /// Ask the World again what it answered for this observation.
    Reread(ObservationId),
    /// Read the tenant's lists, then run [`Command::Consulted`].
    Consult(Box<super::Consultation>),
}

impl Room {
    pub fn plan(&self, actor: Actor, call: Call, now: i64) -> Result<Plan, Refusal> {
        self.seat_of(actor)?;
        if self.alert.is_some() {
            return self.plan_triage(actor, call).map(|(work, reply)| plan(work, reply, 0));
        }
        let evidence = |id: String| match id.strip_prefix("logs:") {
            Some(service) => Query::last_hour_of(service),
            None => Query::Evidence { id },
        };
        match call {
            Call::GetRoomState(ask) => self.plan_report(actor, Reply::Board, &ask, now),
            Call::GetServiceStatus(ask) => self.plan_report(actor, Reply::Status, &ask, now),
            Call::GetIncident(ask) => self.plan_report(actor, Reply::Incident, &ask, now),
            Call::RunCheck(ask) => self.plan_read(actor, evidence(ask.check_id), ask.cursor, now),
            Call::InspectArtifact(ask) => self.plan_read(actor, evidence(ask.artifact_id), ask.cursor, now),
            Call::RunDiagnostic(ask) => self.plan_read(actor, evidence(ask.diagnostic_id), ask.cursor, now),
            Call::QueryLogs(ask) => {
                let main = self.story()?.scenario.services().first().map(|service| (*service).to_owned());
                let service = ask.service.or(main).unwrap_or_default();
                let query = Query::Logs {
                    service,
                    window: ask.window.unwrap_or_default(),
                    filter: ask.filter.unwrap_or_default(),
                };
                self.plan_read(actor, query, ask.cursor, now)
            }
            Call::JoinRoom(_) if self.state.ended => Ok(plan(Work::Nothing, Some(Reply::Briefing), 0)),
            Call::RequestHumanConfirm(ref ask) => {
                let wait_seconds = ask.wait_seconds.unwrap_or(0);
                Ok(Plan { wait_seconds, ..plan(Work::Run(Command::Call(call)), None, 0) })
            }
            call => Ok(plan(Work::Run(Command::Call(call)), None, 0)),
        }
    }

    /// What the World answers, worked out here. Replays and the house responder have no World.
    pub fn simulate_reading(&self, request: &ReadRequest) -> Result<Reading, Refusal> {
        if !(0..=limits::TIME_MS).contains(&request.at_ms) {
            return Err(Refusal::invalid("The world has no such moment"));
        }
        let deeds = self.state.drill.deeds.get(..request.deeds).unwrap_or_default();
        let reading = self.story()?.world(deeds, request.at_ms).read(&request.query);
        reading.ok_or_else(|| Refusal::invalid("The scenario has no such evidence"))
    }

    pub(crate) fn read_request(&self, query: Query, now: i64) -> ReadRequest {
        ReadRequest { query, at_ms: self.world_ms(now), deeds: self.state.drill.deeds.len() }
    }

    fn plan_report(&self, actor: Actor, reply: Reply, ask: &GetState, now: i64) -> Result<Plan, Refusal> {
        let (_, offset) = cursor(ask.cursor.as_deref())?;
        let continues = ask.cursor.as_deref().is_some_and(|cursor| !cursor.is_empty());
        let seconds = ask.wait_seconds.filter(|_| !continues).unwrap_or(0);
        if self.state.ended || self.state.entries >= limits::EVENTS {
            return Ok(plan(Work::Nothing, Some(reply), offset));
        }
        if self.has_unheard_answer(actor) && !continues {
            return Ok(plan(Work::Run(Command::Touch), Some(reply), offset));
        }
        if seconds > 0 && self.waiting_is_a_move(actor) {
            return Ok(plan(Work::Run(Command::Wait { seconds }), Some(reply), offset));
        }
        let (_, seat) = self.seat_of(actor)?;
        let unnoticed = now - seat.last_used >= TOUCH_MS || actor.origin == Origin::Agent && !seat.agent_seen;
        let work = if unnoticed { Work::Run(Command::Touch) } else { Work::Nothing };
        Ok(Plan { wait_seconds: seconds, ..plan(work, Some(reply), offset) })
    }

    fn plan_read(&self, actor: Actor, query: Query, from: Option<String>, now: i64) -> Result<Plan, Refusal> {
        let (earlier, offset) = cursor(from.as_deref())?;
        if let Some(id) = earlier {
            return Ok(plan(Work::Reread(id), Some(Reply::Observation(Some(id))), offset));
        }
        self.player(actor)?;
        self.check_query(&query)?;
        let reply = self.state.ended.then_some(Reply::Observation(None));
        Ok(plan(Work::Read(self.read_request(query, now)), reply, offset))
    }
}

fn plan(work: Work, reply: Option<Reply>, offset: usize) -> Plan {
    Plan { work, reply, wait_seconds: 0, offset }
}

/// `12`, or `o3:12` within an observation.
fn cursor(text: Option<&str>) -> Result<(Option<ObservationId>, usize), Refusal> {
    let Some(text) = text.filter(|text| !text.is_empty()) else { return Ok((None, 0)) };
    let parsed = match text.split_once(':') {
        Some((id, offset)) => Id::parse(id).map(Some).zip(offset.parse::<u16>().ok()),
        None => text.parse().ok().map(|offset| (None, offset)),
    };
    parsed
        .map(|(id, offset)| (id, offset.into()))
        .ok_or_else(|| Refusal::invalid("cursor must be one that a result gave"))
}
