//! One run: make a room, let the agent work, end it, verify its record and delete it.

use std::slice;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use engine::api::{CreatedRoom, NewRoom};
use engine::{Approver, ClockKind};
use scorecard::{Outcome, Run, Slot, Stop};
use serde_json::{Value, json};

use super::Evaluation;
use crate::client::As;
use crate::{files, verify};

/// An agent may leave an action on its way to the world, and a room cannot end until that settles.
const SETTLING: Duration = Duration::from_secs(30);

/// The room, with the token that the agent never gets.
pub struct Room<'a> {
    pub path: String,
    pub host: As<'a>,
    pub agent_token: &'a str,
}

/// How the agent's part of a run ended.
pub struct Stopped {
    pub stop: Stop,
    pub detail: Option<String>,
    pub tokens: Option<u64>,
}

impl Evaluation<'_> {
    /// An error is a failure of ours or the deployment's, never the agent's.
    pub(super) fn attempt(&self, slot: &Slot) -> anyhow::Result<()> {
        let source = self.sources.get(&slot.scenario).cloned();
        let new = NewRoom {
            scenario: source.is_none().then(|| slot.scenario.clone()),
            source,
            mode: Some(self.plan.mode),
            seed: Some(slot.seed),
            approver: Some(Approver::Auto),
            clock: Some(ClockKind::Stepped),
            // A command works in the creator's seat. The model gets its own, and a facilitator has no
            // vote that could hold it up.
            facilitated: Some(self.command.is_empty()),
            waiting_room: Some(false),
            ..NewRoom::default()
        };
        let CreatedRoom { room_id, seat, .. } = self.client.post("/api/rooms", As::Owner, &new)?;
        ensure!(wire::Token::is_id(&room_id), "the deployment gave a room id that cannot name a file");
        let room = Room {
            path: format!("/api/rooms/{room_id}"),
            host: As::Seat(&seat.person_token),
            agent_token: &seat.agent_token,
        };
        let run = Run {
            scenario: slot.scenario.clone(),
            case: slot.case,
            repeat: slot.repeat,
            room_id,
            // What the report is left saying if this process is killed.
            stop: Stop::Interrupted,
            detail: None,
            seconds: 0.0,
            tokens: None,
            outcome: None,
        };
        let played = self.folder.note(&run).and_then(|()| self.play_in(&room, slot, run));
        if let Err(error) = self.client.delete(&room.path, room.host) {
            self.say(wire::plain(&format!("{} was not deleted, and will expire: {error:#}", room.path)));
        }
        played
    }

    /// Why the agent must stop now, if it must.
    pub(super) fn cut_short(&self, started: Instant) -> Option<Stop> {
        let late = started.elapsed().as_secs() >= self.plan.timeout_seconds;
        self.is_interrupted().then_some(Stop::Interrupted).or(late.then_some(Stop::TimedOut))
    }

    fn play_in(&self, room: &Room, slot: &Slot, mut run: Run) -> anyhow::Result<()> {
        let started = Instant::now();
        let never_started = |error| self.folder.forget(&run).err().unwrap_or(error);
        let stopped = if self.command.is_empty() {
            self.seat_model(room).map_err(never_started)?;
            self.await_model(room, started)
        } else {
            let process = self.start_command(room, &run).map_err(never_started)?;
            self.await_command(process, started)
        };
        run.seconds = started.elapsed().as_millis() as f64 / 1000.0;
        let scored = stopped.and_then(|Stopped { stop, detail, tokens }| {
            (run.stop, run.detail, run.tokens) = (stop, detail, tokens);
            self.end(room)?;
            self.score(room, slot, &run)
        });
        match &scored {
            Ok(outcome) => run.outcome = Some(outcome.clone()),
            Err(error) => (run.stop, run.detail) = (Stop::Lost, Some(format!("{error:#}"))),
        }
        self.folder.note(&run)?;
        self.say(&run);
        self.progress.inc(run.scored().is_some().into());
        scored.map(drop)
    }

    fn end(&self, room: &Room) -> anyhow::Result<()> {
        let asked = Instant::now();
        loop {
            let result: Value =
                self.client.post(&format!("{}/tools/end_room", room.path), room.host, &json!({}))?;
            let Some(code) = result.pointer("/error/code").filter(|code| *code != "room_ended") else {
                return Ok(());
            };
            ensure!(
                code == "apply_in_progress" && asked.elapsed() < SETTLING,
                "the room could not be ended: {code}"
            );
            sleep(Duration::from_millis(250));
        }
    }

    fn score(&self, room: &Room, slot: &Slot, run: &Run) -> anyhow::Result<Outcome> {
        let record = self.client.text(&format!("{}/record", room.path), room.host)?;
        files::replace(&self.folder.path.join(run.record_path()), &record)?;
        let (verification, replayed) = verify::check(&record, slice::from_ref(&self.plan.public_key));
        ensure!(
            verification.valid,
            "its record does not verify. {}",
            verification.reason.unwrap_or_default()
        );
        let replayed =
            replayed.context("the deployment has other rules; use the countersign of its version")?;
        let outcome = Outcome::read(run, &record, &verification, &replayed);
        outcome
            .filter(|outcome| outcome.seed == slot.seed && replayed.state().room_id == run.room_id)
            .context("the deployment gave the record of another run")
    }
}
