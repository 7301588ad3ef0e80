//! A room in memory, with the pure world standing where the World object would. The scenario
//! checker and the engine's tests play through it.

use std::collections::BTreeMap;
use std::rc::Rc;

use scenario::{ReadRequest, Scenario};
use serde_json::Value;
use wire::Refusal;

use crate::answer::{Audience, Reply, Work};
use crate::state::SeatKind;
use crate::view::View;
use crate::*;

pub struct Rehearsal {
    pub room: Room,
    /// Wall time, which moves only by [`Self::pass`].
    pub now: i64,
    pub log: Vec<String>,
    /// Set it to `Some` to collect patches from then on.
    pub patches: Option<Vec<View>>,
    /// What the tenant's lists say in a triage run.
    pub lookup: triage::Lookup,
    requests: BTreeMap<ObservationId, ReadRequest>,
}

impl Rehearsal {
    /// The seat of whoever made the room.
    pub const CREATOR: SeatId = Id(1);

    /// A room on the stepped clock that approves by itself, as for scoring an agent.
    pub fn setup(scenario: &str, seed: u64, mode: Mode) -> Setup {
        Setup {
            format: FORMAT,
            rules: RULES,
            room_id: "rehearsal".to_owned(),
            origin: "http://localhost".to_owned(),
            salt: String::new(),
            mode,
            clock: ClockKind::Stepped,
            approver: Approver::Auto,
            tenant: TenantKind::Simulated,
            name: String::new(),
            facilitated: false,
            waiting_room: false,
            subject: Subject::Drill(DrillSetup { scenario: scenario.to_owned(), seed, seed_chosen: true }),
        }
    }

    /// The setup's own scenario text is only logged, so it may be empty if no record is wanted.
    pub fn open(setup: Setup, scenario: Rc<Scenario>) -> Result<Self, Refusal> {
        Self::start(Room::new(&setup, |_| Ok(scenario))?, setup)
    }

    /// A triage run. The caller plays the model and the platform, by [`Room::errand`] and [`Room::jobs`].
    pub fn open_run(setup: Setup) -> Result<Self, Refusal> {
        Self::start(Room::new(&setup, |_| Err(Refusal::invalid("A run has no scenario")))?, setup)
    }

    fn start(room: Room, setup: Setup) -> Result<Self, Refusal> {
        let mut rehearsal = Self {
            room,
            now: 0,
            log: Vec::new(),
            patches: None,
            lookup: triage::Lookup::default(),
            requests: BTreeMap::new(),
        };
        rehearsal.execute(Actor::SYSTEM, &Command::Open(Box::new(setup)))?;
        Ok(rehearsal)
    }

    pub fn join(&mut self, name: &str) -> Result<SeatId, Refusal> {
        match self.execute(Actor::SYSTEM, &Command::Seat { name: name.to_owned(), kind: SeatKind::Person })? {
            Reply::Seat(seat) => Ok(seat),
            _ => Err(Refusal::invalid("No seat was given")),
        }
    }

    /// Calls a tool or control, and gives the result that the Worker would.
    pub fn call(&mut self, actor: Actor, name: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.call_for_text(actor, name, arguments)).unwrap_or_default()
    }

    pub fn call_for_text(&mut self, actor: Actor, name: &str, arguments: Value) -> String {
        self.try_call(actor, name, arguments).unwrap_or_else(|refusal| self.room.refusal(&refusal))
    }

    /// Lets wall time pass, meeting every deadline on the way.
    pub fn pass(&mut self, ms: i64) {
        self.now += ms;
        while let Some(executed) = self.room.tick(self.now) {
            self.keep(executed);
        }
    }

    /// Runs a command, and confirms any write that it sends.
    pub fn execute(&mut self, actor: Actor, command: &Command) -> Result<Reply, Refusal> {
        let executed = self.room.execute(actor, command, self.now)?;
        let reply = self.keep(executed);
        if let Some(Effect::WriteWorld { approval, .. }) = self.room.effect() {
            self.execute(Actor::SYSTEM, &Command::Settle { approval, confirmed: true })?;
        }
        Ok(reply)
    }

    fn try_call(&mut self, actor: Actor, name: &str, arguments: Value) -> Result<String, Refusal> {
        let request = calls::parse(self.room.mode(), actor.origin, name, arguments)?;
        let plan = self.room.plan(actor, request.call, self.now)?;
        let (reply, content) = match plan.work {
            Work::Nothing => (Reply::Done, None),
            Work::Run(command) => (self.execute(actor, &command)?, None),
            Work::Consult(asked) => {
                let command = Command::Consulted { call: asked.call, lookup: self.lookup.clone().into() };
                (self.execute(actor, &command)?, None)
            }
            Work::Reread(id) => {
                let request = self
                    .requests
                    .get(&id)
                    .ok_or_else(|| Refusal::invalid("cursor must be one that a result gave"))?;
                (Reply::Done, Some(self.room.simulate_reading(request)?.content))
            }
            Work::Read(request) => {
                let reading = self.room.simulate_reading(&request)?;
                let reply = match plan.reply {
                    Some(_) => Reply::Done,
                    None => self.execute(actor, &Command::Observe(Sighting::new(request, &reading)))?,
                };
                (reply, Some(reading.content))
            }
        };
        let audience = Audience { actor, offset: plan.offset, now: self.now };
        Ok(self.room.answer(&plan.reply.unwrap_or(reply), content, audience))
    }

    fn keep(&mut self, executed: Executed) -> Reply {
        for logged in &executed.events {
            if let Event::Observed { observation, request } = &logged.event {
                self.requests.insert(*observation, request.clone());
            }
        }
        if let Some(patches) = &mut self.patches {
            patches.push(self.room.patch(&executed.events));
        }
        self.log.push(executed.entry);
        executed.reply
    }
}
