//! Checks of text: its length, its characters and its placeholders.

use super::place::{Place, Report};
use super::vocabulary::{Vocabulary, keys, texts};
use crate::logs::noise;
use crate::text::fill;

/// Limits in characters, with placeholders at their longest. Any one text fits a tool result.
pub const WORD: usize = 64;
pub const TITLE: usize = 100;
pub const SENTENCE: usize = 300;
pub const PARAGRAPH: usize = 600;

const LINE_BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// The widths of `14:05:09` and of the longest figure.
const CLOCK_CHARS: usize = 8;
const FIGURE_CHARS: usize = 10;

/// Which placeholders a text may hold. Each allows those of the ones before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Literal,
    Story,
    World,
    Log,
}

/// Looks at the file as written, comments included.
pub fn hidden_characters(source: &str, report: &Report) {
    for (offset, c) in source.char_indices().filter(|(_, c)| wire::is_invisible(*c)) {
        report.add(offset, &hidden(c));
    }
}

impl Vocabulary<'_> {
    /// Text that is shown as it stands.
    pub fn literal(&self, place: Place, limit: usize) {
        self.prose(place, limit, Scope::Literal);
    }

    /// Text that is filled in once, from the seed alone.
    pub fn fixed(&self, place: Place, limit: usize) {
        self.prose(place, limit, Scope::Story);
    }

    pub fn text(&self, place: Place, limit: usize) {
        self.prose(place, limit, Scope::World);
    }

    pub fn log_line(&self, place: Place) {
        self.prose(place, SENTENCE, Scope::Log);
    }

    /// A table's key that players read.
    pub fn term(&self, entry: Place) {
        self.one_text(entry.at_name(), entry.name, WORD, Scope::Literal);
    }

    fn prose(&self, place: Place, limit: usize, scope: Scope) {
        for item in place.items() {
            if let Some(text) = item.text() {
                self.one_text(item, text, limit, scope);
            }
        }
    }

    fn one_text(&self, place: Place, text: &str, limit: usize, scope: Scope) {
        let name = place.name;
        if text.trim().is_empty() {
            place.wrong(&format!("`{name}` has an empty text"));
        }
        if text.contains(LINE_BREAKS) {
            place.wrong("a text is one line; to wrap it in the file, use \"\"\" and end each line with \\");
        }
        // One written as itself gets the same message at the same place, so it is reported once.
        if let Some(c) = text.chars().find(|c| wire::is_invisible(*c)) {
            place.at_part(&c.to_string()).wrong(&hidden(c));
        }
        let mut length = 0;
        let rest = fill(text, |key| {
            length += self.placeholder(place.at_part(&format!("{{{{{key}}}}}")), key, scope);
            Some(String::new())
        });
        if rest.contains("{{") {
            place.wrong("a `{{` has no closing `}}`");
        }
        length += rest.chars().count();
        if length > limit {
            place.wrong(&format!("`{name}` can run to {length} characters, and the limit is {limit}"));
        }
    }

    /// Checks one placeholder, and returns the length of its longest value.
    fn placeholder(&self, place: Place, key: &str, scope: Scope) -> usize {
        let longest = |table: Place| {
            let values = texts(table.entries().find(|entry| entry.name == key)?.key("values"));
            Some(values.iter().map(|value| value.chars().count()).max().unwrap_or(0))
        };
        let (needs, length) = if let Some(kind) = key.strip_prefix('#') {
            if noise(kind, 0).is_none_or(|sample| sample.is_empty()) {
                place.wrong("write `{{#10-99}}` for a number, or `{{#hex8}}` for 1 to 16 hex digits");
            }
            let digits = kind.split_once('-').map(|(_, high)| high.len());
            (Scope::Log, digits.or(noise(kind, 0).map(|sample| sample.len())).unwrap_or(0))
        } else if key.strip_prefix('@').is_some_and(|seconds| seconds.parse::<i32>().is_ok()) {
            (Scope::Story, CLOCK_CHARS)
        } else if let Some(id) = key.strip_prefix('@') {
            let options = self.options.iter().map(String::as_str);
            let known: Vec<_> = self.events.iter().chain(&self.actions).copied().chain(options).collect();
            place.among("event or action", id, &known);
            (Scope::World, CLOCK_CHARS)
        } else if let Some(length) = longest(self.names) {
            (Scope::Story, length)
        } else if let Some(length) = longest(self.facts) {
            (Scope::World, length)
        } else if key == "now" {
            (Scope::World, CLOCK_CHARS)
        } else if self.metrics.contains(&key) {
            (Scope::World, FIGURE_CHARS)
        } else {
            let known = [keys(self.names), keys(self.facts), self.metrics.clone(), vec!["now"]].concat();
            place.among("placeholder", key, &known);
            (Scope::Literal, 0)
        };
        if needs > scope {
            place.wrong(match scope {
                Scope::Literal => "this text is shown as it stands, so it cannot hold a placeholder",
                Scope::Story => {
                    "this text never changes, so it can hold only names and times such as `{{@-60}}`"
                }
                Scope::World | Scope::Log => "only a log line can hold a `{{#...}}` placeholder",
            });
        }
        length
    }
}

fn hidden(c: char) -> String {
    format!("U+{:04X} is invisible or changes the direction of text; remove it", u32::from(c))
}
