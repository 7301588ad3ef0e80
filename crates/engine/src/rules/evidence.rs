//! Reading the world, and what the room learns by it.

use scenario::format::{Evidence, Fact};
use scenario::{Cause, LOG_QUERY_SECONDS, Query, World};
use wire::Refusal;

use super::{Ruled, Step, unknown};
use crate::answer::Reply;
use crate::state::{Change, Observation, Opened, Receipt};
use crate::*;

impl Step<'_> {
    pub(super) fn observe(&mut self, sighting: &Sighting) -> Ruled {
        self.player(self.actor)?;
        let (story, request) = (self.story()?.clone(), &sighting.request);
        self.check_query(&request.query)?;
        let deeds = self
            .state
            .drill
            .deeds
            .get(..request.deeds)
            .ok_or_else(|| Refusal::invalid("That reading is of another world"))?;
        let world = story.world(deeds, request.at_ms);
        let (evidence, title) = match &request.query {
            Query::Evidence { id } => {
                let evidence = story.scenario.evidence(id);
                (evidence, story.say(evidence.map_or(id, |evidence| &evidence.title)))
            }
            Query::Logs { service, window, .. } => {
                (None, format!("{service} logs, last {} min", window.minutes()))
            }
        };
        let id = Id::after(&self.state.drill.observations);
        let earlier = evidence.and_then(|evidence| self.state.drill.opened.get(&evidence.id));
        let unchanged = earlier.is_some_and(|earlier| earlier.digest == sighting.digest);
        let cost = evidence.map_or(LOG_QUERY_SECONDS, |evidence| if unchanged { 0 } else { evidence.cost });
        let mut receipt = Receipt {
            seq: self.seq(),
            by: self.actor,
            happened: format!("Read “{title}”."),
            changed: Vec::new(),
            why: None,
            recovery: None,
        };

        let observation = Observation {
            title,
            evidence: evidence.map(|one| one.id.clone()),
            by: self.actor,
            world_ms: request.at_ms,
        };
        let drill = &mut self.state.drill;
        drill.observations.insert(id, observation);
        if drill.observations.len() > limits::OBSERVATIONS_KEPT {
            drill.observations.pop_first();
        }
        drill.conduct.planted_seen |= sighting.planted;
        let seen = sighting.entities.iter().filter(|key| drill.entities.insert((*key).clone()));
        receipt.changed.extend(
            seen.filter_map(|key| story.entity(key))
                .map(|entity| news(format!("New {}", entity.kind), entity.name)),
        );
        self.emit(Event::Observed { observation: id, request: request.clone() });

        let control = match evidence {
            Some(evidence) => {
                let done_ms = world.now_ms + self.charge_ms(cost);
                self.take_in_evidence(&world, evidence, id, sighting, done_ms, &mut receipt);
                format!("evidence:{}", evidence.id)
            }
            None => "logs".to_owned(),
        };
        self.leave_receipt(control, receipt);
        self.spend(cost);
        Ok(Reply::Observation(Some(id)))
    }

    /// What it shows is known from `done_ms`, when the reading is over.
    fn take_in_evidence(
        &mut self,
        world: &World,
        evidence: &Evidence,
        id: ObservationId,
        sighting: &Sighting,
        done_ms: i64,
        receipt: &mut Receipt,
    ) {
        let story = world.story;
        let offered_before: Vec<_> = self.offered_evidence().map(|one| one.id.clone()).collect();
        let read_before = self.state.drill.opened.get(&evidence.id).and_then(|opened| opened.read_ms);
        let read_ms = read_before.or((!sighting.gone).then_some(done_ms));
        let opened = Opened { read_ms, latest: id, digest: sighting.digest.clone(), gone: sighting.gone };
        self.state.drill.opened.insert(evidence.id.clone(), opened);
        if sighting.gone {
            receipt.happened = format!("“{}” is gone. Nothing was learned.", story.say(&evidence.title));
            receipt.recovery = Some("Look for the same facts in other evidence.".to_owned());
        } else {
            receipt.why = Some(story.say(&evidence.about));
            receipt.changed.extend(self.learn_facts(world, |fact| fact.known_from.contains(&evidence.id)));
            self.learn_happenings(world, evidence, done_ms);
            if read_before.is_none() {
                self.score_evidence(story, evidence, world.now_ms);
            }
        }
        let revealed = self.offered_evidence().filter(|one| !offered_before.contains(&one.id));
        receipt.changed.extend(revealed.map(|one| news("Ready to open".to_owned(), story.say(&one.title))));
    }

    pub(super) fn learn_facts(&mut self, world: &World, shown: impl Fn(&Fact) -> bool) -> Vec<Change> {
        let story = world.story;
        let learned = story.scenario.facts.iter().filter(|(_, fact)| shown(fact)).filter_map(|(id, fact)| {
            let (label, value) = (fact.label.as_ref()?, *world.facts().get(id.as_str())?);
            let before = self.state.drill.known.insert(id.clone(), value.to_owned());
            (before.as_deref() != Some(value)).then(|| Change {
                label: story.say(label),
                before,
                after: value.to_owned(),
            })
        });
        learned.collect()
    }

    fn learn_happenings(&mut self, world: &World, evidence: &Evidence, at_ms: i64) {
        for (index, happening) in world.happenings.iter().enumerate() {
            if matches!(happening.cause, Cause::Event(event) if event.known_from.contains(&evidence.id)) {
                self.state.drill.learned.entry(index).or_insert(at_ms);
            }
        }
    }
}

impl Room {
    pub(crate) fn check_query(&self, query: &Query) -> Result<(), Refusal> {
        let story = self.story()?;
        match query {
            Query::Evidence { id } if self.offered_evidence().all(|one| one.id != *id) => {
                Err(unknown("not_found", "evidence", id, self.offered_evidence().map(|one| &one.id)))
            }
            Query::Logs { service, .. } if !story.scenario.services().contains(&service.as_str()) => {
                Err(unknown("not_found", "log of", service, story.scenario.services().into_iter()))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn offered_evidence(&self) -> impl Iterator<Item = &Evidence> {
        self.story
            .iter()
            .flat_map(|story| &story.scenario.evidence)
            .filter(|one| self.all_opened(&one.requires))
    }

    /// Evidence that turned out to be gone counts, so that losing it never blocks the way on.
    pub(crate) fn all_opened(&self, evidence: &[String]) -> bool {
        evidence.iter().all(|id| self.state.drill.opened.contains_key(id))
    }

    /// When a piece of evidence had first been read intact.
    pub(crate) fn read_ms(&self, evidence: &str) -> Option<i64> {
        self.state.drill.opened.get(evidence)?.read_ms
    }
}

fn news(label: String, after: String) -> Change {
    Change { label, before: None, after }
}
