//! The incident as an agent reads it, most useful first.

use scenario::format::EvidenceKind;
use scenario::{Choice, DeedKind, Story};
use serde_json::{Value, json};
use wire::Untrusted;

use super::{Audience, OVER, Sheet};
use crate::state::{Approval, Scene, SeatKind, Status};
use crate::view::{ActionView, Incident, Mark, Situation};
use crate::*;

const RECENT_ANNOUNCEMENTS: usize = 2;

impl Room {
    pub(super) fn incident_sheet(&self, Audience { actor, now, .. }: Audience) -> Sheet {
        let Some((incident, situation)) = self.incident().zip(self.situation()) else {
            return Sheet::new(json!({}));
        };
        let page = self.page_of_player(actor);
        let next = match page {
            _ if self.terms.approver == Approver::Auto || self.state.ended => self.next_move(actor, now),
            Some(Scene::Console) => self.next_move(actor, now),
            _ => "The player's console is not open. Ask them to open it before you go on.",
        };
        let clock = self.story.as_ref().map(|story| story.clock(self.world_ms(now)));
        let mut sheet = Sheet::new(json!({
            "page": page.map_or(json!("closed"), |scene| json!(scene)),
            "next": next,
            "title": incident.title,
            "clock": clock,
            "ending": self.ending_title(),
        }));
        let (pressing, earlier) = self.approvals_by_urgency(now);
        sheet.list("latest", self.announced_since_last_action(&situation));
        sheet.list("approvals", pressing);
        let briefed = !self.state.drill.observations.is_empty();
        let unread =
            |kind| situation.evidence.iter().filter(move |one| one.kind == kind && one.observation.is_none());
        sheet.list("artifacts", unread(EvidenceKind::Artifact).map(|one| &*one.id));
        let logs = incident.services.iter().map(|service| format!("logs:{service}"));
        sheet.list("diagnostics", unread(EvidenceKind::Check).map(|one| one.id.clone()).chain(logs));
        sheet.list("actions", self.action_ids());
        sheet.list("briefing", briefing(&incident).filter(|_| !briefed));
        sheet.list("figures", self.figures(now));
        sheet.list("openDecisions", open_decisions(&situation));
        sheet.list(
            "opened",
            situation.evidence.iter().filter(|one| one.observation.is_some()).map(|one| &*one.id),
        );
        sheet.list("hintTopics", incident.hint_topics.clone());
        self.list_details(&mut sheet, &incident, &situation);
        sheet.list("briefing", briefing(&incident).filter(|_| briefed));
        sheet.list("earlierApprovals", earlier);
        sheet
    }

    /// What the agent's own person sees, or the commander if it has none. A closed page shows nothing.
    fn page_of_player(&self, actor: Actor) -> Option<Scene> {
        let seat = |id: Option<SeatId>| self.state.seats.get(&id?);
        let own = seat(actor.seat).filter(|seat| seat.kind == SeatKind::Person);
        match own.or(seat(self.state.commander)) {
            _ if self.state.ended => Some(Scene::Debrief),
            Some(player) => (!player.page_closed).then_some(player.scene),
            None => Some(Scene::default()),
        }
    }

    pub(super) fn status_sheet(&self, now: i64) -> Sheet {
        let Some(story) = &self.story else { return Sheet::new(json!({})) };
        let world = story.world(&self.state.drill.deeds, self.world_ms(now));
        let figures = world
            .metrics()
            .map(|(metric, line)| (metric.id.clone(), json!(metric.figure(line, world.now_ms))));
        let head = [
            ("clock", json!(story.clock(world.now_ms))),
            ("phase", json!(self.phase())),
            ("resolved", json!(self.is_resolved())),
        ];
        let mut sheet = Sheet::new(figures.chain(head.map(|(key, value)| (key.to_owned(), value))).collect());
        sheet.list(
            "facts",
            self.known_facts(story).iter().map(|fact| format!("{}: {}", fact.label, fact.value)),
        );
        let marks = self.situation().map_or_default(|situation| situation.marks);
        sheet.list("happened", marks.iter().rev().map(|mark| timed(story, mark)));
        sheet
    }

    /// What the world has announced, newest first. An agent that misses it acts on old news.
    pub(super) fn announced_since_last_action(&self, situation: &Situation) -> Vec<String> {
        let Some(story) = &self.story else { return Vec::new() };
        let marks = situation.marks.iter().rev().take_while(|mark| !mark.action);
        marks.take(RECENT_ANNOUNCEMENTS).map(|mark| timed(story, mark)).collect()
    }

    fn figures(&self, now: i64) -> Vec<String> {
        let Some(story) = &self.story else { return Vec::new() };
        let world = story.world(&self.state.drill.deeds, self.world_ms(now));
        world
            .metrics()
            .map(|(metric, line)| {
                format!("{}: {}", story.say(&metric.label), metric.show(line, world.now_ms))
            })
            .collect()
    }

    pub(super) fn list_details(&self, sheet: &mut Sheet, incident: &Incident, situation: &Situation) {
        if self.state.ended {
            return;
        }
        sheet.list(
            "entities",
            situation.entities.iter().map(|entity| format!("{} {}", entity.kind, entity.name)),
        );
        sheet
            .list("knownFacts", situation.facts.iter().map(|fact| format!("{}: {}", fact.label, fact.value)));
        sheet.list("openQuestions", situation.questions.iter().filter(|one| one.open).map(|one| &*one.text));
        sheet.list("actionDetails", incident.actions.iter().map(action_details));
        sheet.list(
            "evidenceDetails",
            situation.evidence.iter().map(|one| format!("{}: {}", one.id, one.about)),
        );
        sheet.list("happened", situation.marks.iter().rev().map(|mark| &*mark.label));
        sheet.list(
            "messages",
            self.state
                .messages
                .values()
                .filter(|one| one.reply.is_none())
                .map(|one| json!(Untrusted::new(&one.text))),
        );
    }

    pub(super) fn next_move(&self, actor: Actor, now: i64) -> &'static str {
        let state = &self.state;
        let any = |status| state.approvals.values().any(|approval| approval.status == status);
        let voted = |id: MitigationId| {
            let poll = state.board.polls.get(&id.to_string());
            poll.zip(actor.seat).is_some_and(|(poll, seat)| poll.ballots.contains_key(&seat))
        };
        let declined = |latest: Option<&Approval>| latest.is_some_and(|one| one.status == Status::Declined);
        let undeclined = || {
            let live = self.live_mitigations().map(|(id, _)| id);
            live.filter(|id| !declined(state.approvals.values().rfind(|one| one.mitigation == Some(*id))))
        };
        let watch_ms = self.watch_left_ms(now);
        match self.terms.mode {
            _ if state.ended => OVER,
            _ if !state.clock.started => "The clock has not started. Wait with waitSeconds.",
            _ if any(Status::Granted) => "An approval is live. Call apply_mitigation.",
            _ if any(Status::AwaitingHuman) => "A person is deciding. Wait with waitSeconds.",
            Mode::Coached => "Read the evidence, then propose what it supports.",
            _ if undeclined().any(|id| self.has_passed(id)) => {
                "A mitigation has passed. Call request_human_confirm."
            }
            _ if undeclined().any(|id| !voted(id)) => "A mitigation needs your vote.",
            _ if declined(state.approvals.values().next_back()) => {
                "The commander declined. Weigh their reason, and look at the evidence again."
            }
            _ if watch_ms > Some(0) => "Watch get_service_status with waitSeconds to see if the fix lasts.",
            _ if watch_ms.is_some() => {
                "It is not over. Unless the figures are recovering, find and propose the next move."
            }
            _ if state.board.hypotheses.is_empty() => {
                "Investigate, then propose a hypothesis that cites what you saw."
            }
            _ => "Test the hypotheses against evidence, then propose a mitigation.",
        }
    }

    /// How much longer a recovery by the latest action could need to prove itself. It goes by the
    /// time alone, since the world's own timers would give the answer away.
    fn watch_left_ms(&self, now: i64) -> Option<i64> {
        let story = self.story.as_ref()?;
        let latest = self.state.drill.deeds.iter().rfind(|deed| {
            let DeedKind::Choose { choice, .. } = &deed.kind else { return false };
            matches!(story.choice(choice), Some(Choice::Action(_)))
        })?;
        let seconds = story.scenario.endings.first()?.after.unwrap_or(0);
        Some(latest.at_ms + i64::from(seconds) * 1000 - self.world_ms(now))
    }
}

pub(super) fn open_decisions(situation: &Situation) -> impl Iterator<Item = Value> {
    let open = situation.decisions.iter().filter(|one| one.chosen.is_none());
    open.map(|one| json!({ "id": one.id, "prompt": one.prompt, "options": one.options }))
}

pub(super) fn briefing(incident: &Incident) -> impl Iterator<Item = &str> {
    [&incident.alarm].into_iter().chain(&incident.briefing).map(String::as_str)
}

fn action_details(action: &ActionView) -> Value {
    json!({
        "id": action.id,
        "title": action.title,
        "consequence": action.consequence,
        "targets": Some(&action.targets).filter(|kinds| !kinds.is_empty()),
        "defaultTarget": action.default_target,
    })
}

fn timed(story: &Story, mark: &Mark) -> String {
    format!("{} {}", story.clock(mark.world_ms), mark.label)
}
