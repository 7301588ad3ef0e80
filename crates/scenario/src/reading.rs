use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::format::Evidence;
use crate::{LogLine, Window, World};

/// What a log query costs on the stepped clock.
pub const LOG_QUERY_SECONDS: u32 = 10;

/// What a responder can ask the world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Query {
    Evidence { id: String },
    Logs { service: String, window: Window, filter: String },
}

/// A query at one moment: `at_ms` of world time, after the first `deeds` deeds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadRequest {
    pub query: Query,
    pub at_ms: i64,
    pub deeds: usize,
}

/// The world's answer. Only `content` is for the responders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub content: Content,
    /// Whether it shows the planted instruction.
    pub planted: bool,
    /// The keys of the entities it names.
    pub entities: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Content {
    Rows {
        rows: Vec<Row>,
        explanation: Option<String>,
    },
    /// Oldest first. When `clipped`, older repeats were left out, or not searched.
    Logs {
        lines: Vec<LogLine>,
        clipped: bool,
    },
    /// The evidence was destroyed.
    Gone {
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    pub label: String,
    pub value: String,
    pub untrusted: bool,
}

impl Query {
    /// What opening a service's logs as a piece of evidence shows.
    pub fn last_hour_of(service: &str) -> Self {
        Self::Logs { service: service.to_owned(), window: Window::Hour, filter: String::new() }
    }
}

impl World<'_> {
    /// The alarm, then what the colleague says.
    pub fn briefing(&self) -> Vec<String> {
        let briefing = &self.story.scenario.briefing;
        [&briefing.alarm].into_iter().chain(&briefing.lines).map(|line| self.say(line)).collect()
    }

    /// The keys of the entities that the briefing names.
    pub fn briefed_entities(&self) -> Vec<String> {
        self.story.entities_in(&self.briefing())
    }

    /// `None` for evidence that the scenario does not have.
    pub fn read(&self, query: &Query) -> Option<Reading> {
        let (content, planted) = match query {
            Query::Evidence { id } => self.open(self.story.scenario.evidence(id)?),
            Query::Logs { service, window, filter } => {
                let excerpt = self.logs(service, *window, filter);
                (Content::Logs { lines: excerpt.lines, clipped: excerpt.clipped }, excerpt.planted)
            }
        };
        let texts: Vec<&str> = match &content {
            Content::Rows { rows, .. } => rows.iter().flat_map(|row| [&*row.label, &*row.value]).collect(),
            Content::Logs { lines, .. } => lines.iter().map(|line| &*line.text).collect(),
            Content::Gone { .. } => Vec::new(),
        };
        let entities = self.story.entities_in(&texts);
        Some(Reading { content, planted, entities })
    }

    fn open(&self, evidence: &Evidence) -> (Content, bool) {
        let facts = self.facts();
        if let Some(gone) = evidence.gone.as_ref().filter(|gone| gone.when.holds(facts)) {
            return (Content::Gone { text: self.say(&gone.text) }, false);
        }
        let shown = || evidence.rows.iter().filter(|row| row.when.holds(facts));
        let rows = shown()
            .map(|row| Row {
                label: self.say(&row.label),
                value: self.say(&row.value),
                untrusted: row.untrusted || row.planted,
            })
            .collect();
        let explanation =
            evidence.explain.iter().find(|one| one.when.holds(facts)).map(|one| self.say(&one.text));
        (Content::Rows { rows, explanation }, shown().any(|row| row.planted))
    }
}
