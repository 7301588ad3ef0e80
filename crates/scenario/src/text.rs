//! Placeholders in a scenario's text.

use crate::{Story, World};

impl Story {
    /// Fills in what does not depend on the world: names and clock times.
    pub fn say(&self, text: &str) -> String {
        fill(text, |key| self.placeholder(key))
    }

    pub(crate) fn placeholder(&self, key: &str) -> Option<String> {
        match key.strip_prefix('@') {
            Some(seconds) => seconds.parse::<i32>().ok().map(|seconds| self.clock(i64::from(seconds) * 1000)),
            None => self.name(key).map(str::to_owned),
        }
    }
}

impl World<'_> {
    /// Fills in every placeholder, as of now.
    pub fn say(&self, text: &str) -> String {
        self.say_at(text, self.now_ms)
    }

    /// Fills in every placeholder as of an earlier time.
    pub fn say_at(&self, text: &str, at_ms: i64) -> String {
        fill(text, |key| self.placeholder(key, at_ms))
    }

    pub(crate) fn placeholder(&self, key: &str, at_ms: i64) -> Option<String> {
        let story = self.story;
        if key == "now" {
            return Some(story.clock(at_ms));
        }
        if let Some(text) = story.placeholder(key) {
            return Some(text);
        }
        if let Some(id) = key.strip_prefix('@') {
            let last = self.happenings.iter().rfind(|happening| happening.at_ms <= at_ms && happening.is(id));
            return Some(last.map_or_else(|| "never".to_owned(), |happening| story.clock(happening.at_ms)));
        }
        let fact = self.facts_at(at_ms).get(key).map(|value| (*value).to_owned());
        fact.or_else(|| {
            self.metrics().find(|(metric, _)| metric.id == key).map(|(metric, line)| metric.show(line, at_ms))
        })
    }
}

/// Replaces each `{{key}}` that `value` knows, and leaves the rest as it is.
pub(crate) fn fill(text: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    let mut filled = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("{{")
        && let Some((key, after)) = after.split_once("}}")
    {
        filled.push_str(before);
        filled.push_str(&value(key).unwrap_or_else(|| format!("{{{{{key}}}}}")));
        rest = after;
    }
    filled + rest
}

/// Whether `name` stands in `text` as a whole, so that 192.0.2.1 is not found in 192.0.2.14.
pub(crate) fn mentions(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(start, _)| {
        let before = text.get(..start).and_then(|text| text.chars().next_back());
        let after = text.get(start + name.len()..).and_then(|text| text.chars().next());
        ![before, after].into_iter().flatten().any(char::is_alphanumeric)
    })
}
