//! The report of a triage run.

use super::markdown::{document, duration, escape, said, table, word};
use crate::view::{FeedItem, Run};
use crate::*;

impl Room {
    pub(super) fn run_markdown(&self, run: &Run, feed: &[FeedItem]) -> String {
        let title = self.alert.as_ref().map_or("", |alert| &alert.case.heading.title.untrusted);
        let summary = [
            ("Alert", run.alert_id.clone()),
            ("Run", format!("{}, {} tenant", run.run_id, word(self.terms.tenant))),
            ("Status", format!("{}. {}", word(run.status), run.reason.as_deref().unwrap_or_default())),
            ("Analyst", run.analyst.clone()),
            ("Tokens", run.tokens.total.to_string()),
            ("Verdict", run.verdict.as_ref().map_or("None", |one| one.classification.label()).to_owned()),
        ];
        let verdicts = run.verdicts.iter().map(|given| {
            let verdict = &given.verdict;
            [
                self.who(given.by),
                verdict.classification.label().to_owned(),
                word(verdict.severity),
                verdict.confidence.to_string(),
                verdict.techniques.join(", "),
                verdict.cites.join(", "),
                verdict.summary.clone(),
            ]
        });
        let actions = run.actions.iter().filter_map(|action| {
            let id = action.approval_id;
            Some([
                format!("{id}: {}", self.state.approvals.get(&id)?.card.label()),
                word(action.gate),
                action.reasons.join(" "),
                word(action.assurance),
                word(action.status),
                action.detail.clone().unwrap_or_default(),
            ])
        });
        let notes = self.state.notes.values().map(|note| [self.who(note.by), note.text.clone()]);
        let timeline = feed.iter().map(|item| [duration(item.ms), self.who(item.by), said(item)]);
        document(vec![
            format!("# Triage report: {}", escape(title)),
            table("Summary", ["", ""], summary.into_iter().map(|(label, text)| [label.to_owned(), text])),
            table(
                "Verdicts",
                ["By", "Classification", "Severity", "Confidence", "ATT&CK", "Cites", "Summary"],
                verdicts,
            ),
            table("Actions", ["Action", "Gate", "Reasons", "Assurance", "Status", "Detail"], actions),
            table("Notes", ["From", "Note"], notes),
            table("Timeline", ["After", "Who", "What"], timeline),
        ])
    }
}
