//! The report of a drill.

use super::Debrief;
use super::markdown::{document, duration, escape, said, table, word};
use crate::state::Award;
use crate::view::{FeedItem, FeedKind, RubricView};
use crate::*;

impl Room {
    /// The post-incident report once the drill has ended, and the run so far before that.
    pub fn markdown(&self, feed: &[FeedItem]) -> String {
        if let Some(run) = self.run() {
            return self.run_markdown(&run, feed);
        }
        let debrief = self.debrief().ok();
        let title = self.incident().map_or_default(|incident| incident.title);
        let mut parts = match &debrief {
            Some(debrief) => self.findings(debrief),
            None => vec![
                format!("# Run so far: {}", escape(&title)),
                format!(
                    "Room {}, {} mode, {} events. It has not ended.",
                    self.state.room_id,
                    word(self.terms.mode),
                    self.state.entries
                ),
            ],
        };
        let rubric = self.rubric().unwrap_or_default();
        parts.push(table(
            "Rubric",
            ["Row", "Earned", "Log entry"],
            rubric.iter().map(|row| self.rubric_row(row, feed)),
        ));
        let truths = debrief.iter().flat_map(|debrief| &debrief.truths).map(|truth| {
            let learned = truth.learned_ms.map_or_else(|| "never".to_owned(), |ms| self.clock_text(ms));
            (
                truth.happened_ms,
                [self.clock_text(truth.happened_ms), learned, "The world".to_owned(), truth.text.clone()],
            )
        });
        let told = |item: &&FeedItem| {
            debrief.is_none() || item.kind != FeedKind::World || item.ms == self.state.clock.world_ms
        };
        let deeds = feed
            .iter()
            .filter(told)
            .map(|item| (item.ms, [self.clock_text(item.ms), String::new(), self.who(item.by), said(item)]));
        let mut timeline: Vec<_> = truths.chain(deeds).collect();
        timeline.sort_by_key(|(ms, _)| *ms);
        parts.push(table(
            "Timeline",
            ["Happened", "Learned", "Who", "What"],
            timeline.into_iter().map(|(_, row)| row),
        ));
        document(parts)
    }

    fn findings(&self, debrief: &Debrief) -> Vec<String> {
        let time = |ms: Option<i64>| ms.map_or_else(|| "not reached".to_owned(), duration);
        let award = |award: &Option<Award>| match award {
            Some(award) => {
                format!("{} ({:+}, event {}). {}", award.title, award.points, award.seq, award.reason)
            }
            None => "None".to_owned(),
        };
        let sum: i32 = debrief.awards.iter().map(|award| award.points).sum();
        let floor = if sum < 0 {
            format!(". The points add up to {sum}, and a score stops at 0.")
        } else {
            String::new()
        };
        let chosen = if debrief.seed_chosen { "chosen" } else { "random" };
        let retry = debrief
            .parent
            .as_ref()
            .map(|parent| ("Retry of", format!("{} from event {}", parent.room_id, parent.seq)));
        let summary = [
            ("Ending", format!("{}. {}", debrief.ending, debrief.ending_text)),
            ("Score", format!("{} of 100{floor}", debrief.score)),
            ("Time to detect", time(debrief.times.detect_ms)),
            ("Time to decide", time(debrief.times.decide_ms)),
            ("Time to contain", time(debrief.times.contain_ms)),
            ("Strongest move", award(&debrief.strongest_move)),
            ("First wrong turn", award(&debrief.first_wrong_turn)),
            ("Weakest assurance", debrief.weakest_assurance.map_or_else(|| "no approvals".to_owned(), word)),
            (
                "Run",
                format!(
                    "{}, {} mode, variant {}, {chosen} seed {}",
                    debrief.room_id,
                    word(debrief.mode),
                    debrief.variant,
                    debrief.seed
                ),
            ),
        ];
        let notes = |follow_up| {
            debrief
                .notes
                .iter()
                .filter(move |note| note.follow_up == follow_up)
                .map(|note| [self.who(note.by), note.text.clone()])
        };
        vec![
            format!("# Post-incident report: {}", escape(&debrief.title)),
            table(
                "Summary",
                ["", ""],
                summary.into_iter().chain(retry).map(|(label, text)| [label.to_owned(), text]),
            ),
            format!("## Cause\n\n{}", escape(&debrief.cause)),
            format!("## Lesson\n\n{}", escape(&debrief.lesson)),
            table(
                "A good way through",
                ["Step", "What"],
                debrief.way.iter().zip(1..).map(|(step, n): (_, u32)| [n.to_string(), step.clone()]),
            ),
            table(
                "Evidence that was missed",
                ["Evidence", "What it showed"],
                debrief
                    .missed
                    .iter()
                    .map(|one| [one.title.clone(), one.explanation.clone().unwrap_or_default()]),
            ),
            table(
                "Decisions left open",
                ["Decision"],
                debrief.undecided.iter().map(|prompt| [prompt.clone()]),
            ),
            table(
                "Score",
                ["Category", "Points", "For", "Why", "Event"],
                debrief.awards.iter().map(|one| {
                    [
                        word(one.category),
                        one.points.to_string(),
                        one.title.clone(),
                        one.reason.clone(),
                        one.seq.to_string(),
                    ]
                }),
            ),
            table(
                "Approvals",
                ["Action", "Asked by", "Approved by", "Assurance", "Status"],
                debrief.approvals.iter().map(|one| {
                    let approver = self.who(one.decided_by.unwrap_or(Actor::SYSTEM));
                    [one.card.label(), self.who(one.by), approver, word(one.assurance), word(one.status)]
                }),
            ),
            table(
                "Contributions",
                ["Seat", "Observations", "Hypotheses", "Rebuttals", "Proposals", "Votes"],
                debrief.seats.values().map(|seat| {
                    let [a, b, c, d, e] = [
                        seat.did.observations,
                        seat.did.hypotheses,
                        seat.did.rebuttals,
                        seat.did.proposals,
                        seat.did.votes,
                    ]
                    .map(|n| n.to_string());
                    [seat.name.clone(), a, b, c, d, e]
                }),
            ),
            table(
                "Stakeholders",
                ["From", "Message", "Answer"],
                debrief.messages.iter().map(|one| {
                    [
                        one.from.clone(),
                        one.text.clone(),
                        one.reply
                            .as_ref()
                            .map_or_else(|| "Not answered".to_owned(), |reply| reply.text.clone()),
                    ]
                }),
            ),
            table("Follow-up actions", ["From", "Action"], notes(true)),
            table("Notes", ["From", "Note"], notes(false)),
        ]
    }

    fn rubric_row(&self, row: &RubricView, feed: &[FeedItem]) -> [String; 3] {
        let entry = row.seq.map(|seq| match feed.iter().rfind(|item| item.seq == seq) {
            Some(item) => format!("{seq}: {}: {}", self.who(item.by), said(item)),
            None => seq.to_string(),
        });
        [row.title.clone(), if entry.is_some() { "yes" } else { "no" }.to_owned(), entry.unwrap_or_default()]
    }

    pub(super) fn who(&self, actor: Actor) -> String {
        match actor.seat.and_then(|id| self.state.seats.get(&id)) {
            Some(seat) => format!("{} ({})", seat.name, word(actor.origin)),
            None => "System".to_owned(),
        }
    }

    fn clock_text(&self, ms: i64) -> String {
        self.story.as_ref().map_or_else(|| duration(ms), |story| story.clock(ms))
    }
}
