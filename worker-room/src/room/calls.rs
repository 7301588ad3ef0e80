//! A tool or control, from its name to its result. HTTP, MCP and the socket all come through here.

use std::rc::Rc;

use edge::{Fault, Outcome};
use engine::answer::{Audience, Plan, Reply, Work};
use engine::{Actor, Command, Origin, Sighting};
use scenario::Content;
use serde_json::Value;
use wire::Refusal;

use super::access::Holder;
use super::host::{Host, Live};
use super::repeats::{Key, Stage};

/// A result as JSON, with the status that a route other than a tool's would give it.
pub struct Answer {
    pub status: u16,
    pub text: String,
}

/// Whose call it is, and what makes a repeat of it recognisable.
struct Caller {
    actor: Actor,
    key: Option<Key>,
}

enum Progress {
    Answered(Answer),
    /// There is something to await first.
    Pending(Plan),
}

impl Host {
    /// A refusal is a result too. Only our own failure is an error.
    pub async fn call(self: &Rc<Self>, holder: &Holder, name: &str, arguments: Value) -> Outcome<Answer> {
        let mut caller = Caller { actor: holder.actor()?, key: None };
        let answered = async {
            let mut progress = self.with(|live| {
                live.charge(holder)?;
                let request = engine::calls::parse(live.room.mode(), caller.actor.origin, name, arguments)?;
                caller.key = Key::of(holder, &request)?;
                self.begin(live, &caller, live.room.plan(caller.actor, request.call, edge::now()))
            })?;
            loop {
                match progress {
                    Progress::Answered(answer) => return Ok(answer),
                    Progress::Pending(plan) => progress = self.proceed(&caller, plan).await?,
                }
            }
        };
        match answered.await {
            Err(Fault::Refused(refusal)) => {
                self.with(|live| Ok(Answer { status: refusal.status(), text: live.room.refusal(&refusal) }))
            }
            answered => answered,
        }
    }

    fn begin(&self, live: &mut Live, caller: &Caller, plan: Result<Plan, Refusal>) -> Outcome<Progress> {
        let runs_at_once = matches!(plan, Ok(Plan { work: Work::Run(_), .. }));
        if (live.has_met_repeat || !runs_at_once)
            && let Some(earlier) = self.earlier(caller)?
        {
            return Ok(earlier);
        }
        let mut plan = plan?;
        match std::mem::replace(&mut plan.work, Work::Nothing) {
            Work::Run(command) => self.run(live, caller, &command, plan),
            Work::Nothing if is_ready(live, &plan) => {
                let answer = live.word(caller.actor, &plan, None);
                Ok(live.deliver(caller.actor, answer))
            }
            work => Ok(Progress::Pending(Plan { work, ..plan })),
        }
    }

    /// Runs and logs a command, unless its key turns out to have been used.
    fn run(&self, live: &mut Live, caller: &Caller, command: &Command, mut plan: Plan) -> Outcome<Progress> {
        let executed = match live.room.execute(caller.actor, command, edge::now()) {
            Ok(executed) => executed,
            Err(refusal) => return self.earlier(caller)?.ok_or(refusal.into()),
        };
        let refused = matches!(plan.reply.get_or_insert_with(|| executed.reply.clone()), Reply::Refused(_));
        let answer = is_ready(live, &plan).then(|| live.word(caller.actor, &plan, None));
        let is_new = match &caller.key {
            Some(key) if !refused => {
                let stage = match &answer {
                    Some(answer) => Stage::Answered(answer.text.clone()),
                    None => Stage::Replied(serde_json::to_string(&plan.reply)?),
                };
                self.commit_once(live, executed, key, &stage)?
            }
            // A refused call did nothing, so its key stays free for when the cause is gone.
            _ if matches!(self.earlier(caller), Ok(None)) => self.commit(live, executed).map(|_| true)?,
            _ => false,
        };
        if !is_new {
            self.wind_back(live)?;
            return self.earlier(caller)?.ok_or_else(|| Fault::Broken("a used key was not found".into()));
        }
        Ok(match answer {
            Some(answer) => live.deliver(caller.actor, answer),
            None => Progress::Pending(plan),
        })
    }

    async fn proceed(self: &Rc<Self>, caller: &Caller, mut plan: Plan) -> Outcome<Progress> {
        let actor = caller.actor;
        let content = match std::mem::replace(&mut plan.work, Work::Nothing) {
            Work::Read(request) => {
                let reading = self.read_world(&request).await?;
                if plan.reply.is_none() {
                    let observe = Command::Observe(Sighting::new(request, &reading));
                    plan.reply = Some(self.with(|live| self.execute(live, actor, &observe))?);
                }
                Some(reading.content)
            }
            Work::Reread(id) => {
                let unknown = || Refusal::invalid("cursor must be one that a result gave");
                Some(self.read_world(&self.store.observation(id)?.ok_or_else(unknown)?).await?.content)
            }
            Work::Consult(asked) => {
                let mut lookup = self.look_up(asked.indicator.as_ref()).await?;
                self.reserve(actor, &asked.call, &mut lookup).await?;
                let command = Command::Consulted { call: asked.call, lookup: lookup.into() };
                return self.with(|live| self.run(live, caller, &command, plan));
            }
            Work::Nothing | Work::Run(_) => None,
        };
        if let Some(Reply::Approval(_)) = plan.reply {
            self.carry_out_effects().await?;
            self.await_settling(actor, plan.reply.as_ref()).await?;
        }
        if plan.wait_seconds > 0 {
            self.hold(actor, &plan).await?;
        }
        self.with(|live| {
            let answer = live.word(actor, &plan, content);
            if let Some(key) = caller.key.as_ref().filter(|_| answer.status == 200) {
                self.store.remember(key, &answer.text)?;
            }
            Ok(live.deliver(actor, answer))
        })
    }

    /// Holds a request until it is decided, and a report until there is something the agent has
    /// not been told, which may already be so.
    async fn hold(&self, actor: Actor, plan: &Plan) -> Outcome<()> {
        let until = edge::now() + i64::from(plan.wait_seconds) * 1000;
        let told = |live: &Live| live.told.get(&agent_seat(actor)?).copied();
        let known = self.with(|live| Ok(told(live).unwrap_or(live.news)))?;
        let waits = |live: &mut Live| {
            Ok(match &plan.reply {
                Some(reply @ (Reply::Approval(_) | Reply::Refused(_))) => live.room.is_pending(reply),
                _ => live.news <= known,
            })
        };
        while self.with(waits)? && self.news(until).await {}
        Ok(())
    }

    /// Takes up the call that used the caller's key, if one did.
    fn earlier(&self, caller: &Caller) -> Outcome<Option<Progress>> {
        let Some(key) = &caller.key else { return Ok(None) };
        Ok(match self.store.recall(key)? {
            Some(Stage::Answered(text)) => Some(Progress::Answered(Answer { status: 200, text })),
            Some(Stage::Replied(reply)) => {
                let reply = Some(serde_json::from_str(&reply)?);
                Some(Progress::Pending(Plan { work: Work::Nothing, reply, wait_seconds: 0, offset: 0 }))
            }
            None => None,
        })
    }
}

impl Live {
    fn word(&self, actor: Actor, plan: &Plan, content: Option<Content>) -> Answer {
        let reply = plan.reply.as_ref().unwrap_or(&Reply::Done);
        Answer {
            status: if let Reply::Refused(refusal) = reply { refusal.status() } else { 200 },
            text: self.room.answer(reply, content, Audience { actor, offset: plan.offset, now: edge::now() }),
        }
    }

    fn deliver(&mut self, actor: Actor, answer: Answer) -> Progress {
        self.told.extend(agent_seat(actor).map(|seat| (seat, self.news)));
        Progress::Answered(answer)
    }
}

fn is_ready(live: &Live, plan: &Plan) -> bool {
    plan.wait_seconds == 0 && live.room.effect().is_none() && live.room.jobs().next().is_none()
}

fn agent_seat(actor: Actor) -> Option<engine::SeatId> {
    actor.seat.filter(|_| actor.origin == Origin::Agent)
}
