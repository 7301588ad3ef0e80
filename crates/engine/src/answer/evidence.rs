use scenario::{Content, LogLine};
use serde_json::{Value, json};
use wire::Untrusted;

use super::Sheet;
use crate::*;

impl Room {
    /// Explanations are for a learner. A team, and an agent being scored, reason for themselves.
    pub fn shown(&self, mut content: Content) -> Content {
        if let Content::Rows { explanation, .. } = &mut content {
            let coaching = self.terms.mode == Mode::Coached && self.terms.approver == Approver::Commander;
            explanation.take_if(|_| !coaching && !self.state.ended);
        }
        content
    }

    pub(super) fn observation_sheet(&self, id: Option<ObservationId>, content: Option<Content>) -> Sheet {
        let drill = &self.state.drill;
        let observation = id.and_then(|id| drill.observations.get(&id));
        let mut head =
            json!({ "observationId": id, "title": observation.map(|observation| &observation.title) });
        let content = content.map(|content| self.shown(content));
        if let (Some(head), Some(Content::Logs { lines, clipped })) = (head.as_object_mut(), &content) {
            head.insert("matched".into(), lines.len().into());
            head.insert("kinds".into(), json!(lines.iter().map(|line| line.pattern + 1).max()));
            head.insert(
                "note".into(),
                json!(clipped.then_some("Older repeats were left out. One-off lines never are.")),
            );
        }
        let mut sheet = Sheet::new(head);
        sheet.cursor_prefix = id.map_or_default(|id| format!("{id}:"));
        match content {
            Some(Content::Rows { rows, explanation }) => {
                sheet.list(
                    "rows",
                    rows.iter()
                        .map(|row| json!({ "label": row.label, "value": framed(&row.value, row.untrusted) })),
                );
                sheet.list("explanation", explanation);
            }
            Some(Content::Logs { lines, .. }) => sheet.list("lines", self.kinds_first(&lines)),
            Some(Content::Gone { text }) => sheet.list("gone", [text]),
            None => {}
        }
        let evidence = observation.and_then(|observation| observation.evidence.as_ref());
        let leads_to = |requires: &[String]| evidence.is_some_and(|evidence| requires.contains(evidence));
        let unlocked = self
            .offered_evidence()
            .filter(|one| leads_to(&one.requires) && !drill.opened.contains_key(&one.id));
        sheet.list("evidenceNowOpen", unlocked.map(|one| &*one.id));
        sheet.list(
            "decisionsNowOpen",
            self.open_decisions().filter(|one| leads_to(&one.requires)).map(|one| &*one.id),
        );
        let latest =
            evidence.filter(|evidence| drill.opened.get(*evidence).map(|opened| opened.latest) == id);
        let receipt = latest.and_then(|evidence| drill.receipts.get(&format!("evidence:{evidence}")));
        sheet.list("changed", receipt.iter().flat_map(|receipt| &receipt.changed).map(ToString::to_string));
        sheet
    }

    /// The newest line of each pattern, and then the repeats, which say the least.
    fn kinds_first(&self, lines: &[LogLine]) -> Vec<Value> {
        let Some(story) = &self.story else { return Vec::new() };
        let (mut kinds, mut repeats) = (Vec::new(), Vec::new());
        for line in lines.iter().rev() {
            let text = format!("{} {} {}", story.clock(line.at_ms), line.level.name(), line.text);
            if line.pattern < kinds.len() {
                repeats.push(framed(&text, line.untrusted));
                continue;
            }
            let like_it = lines.iter().filter(|other| other.pattern == line.pattern);
            let text = match (like_it.clone().next(), like_it.count()) {
                (Some(oldest), count @ 2..) => {
                    format!("{text} [x{count} since {}]", story.clock(oldest.at_ms))
                }
                _ => text,
            };
            kinds.push(framed(&text, line.untrusted));
        }
        kinds.into_iter().chain(repeats).collect()
    }
}

fn framed(text: &str, untrusted: bool) -> Value {
    if untrusted { json!(Untrusted::new(text)) } else { text.into() }
}
