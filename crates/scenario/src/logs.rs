use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::World;
use crate::format::{Level, LogStream};
use crate::text::fill;

/// A query returns at most this many of the lines that repeat. One-off lines are never dropped.
const MAX_REPEATING_LINES: usize = 600;
/// And searches at most this many of them, newest first, however few match.
const MAX_SEARCHED_LINES: usize = 6_000;
/// And at most this many of any one stream.
const MAX_REPEATS: i64 = 1_200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Window {
    #[serde(rename = "5m")]
    FiveMinutes,
    #[default]
    #[serde(rename = "15m")]
    FifteenMinutes,
    #[serde(rename = "1h")]
    Hour,
    #[serde(rename = "24h")]
    Day,
}

impl Window {
    pub fn minutes(self) -> i64 {
        match self {
            Self::FiveMinutes => 5,
            Self::FifteenMinutes => 15,
            Self::Hour => 60,
            Self::Day => 1440,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LogLine {
    pub at_ms: i64,
    pub level: Level,
    pub text: String,
    pub untrusted: bool,
    /// Lines of one pattern share a number, counted from the newest line.
    pub pattern: usize,
}

pub(crate) struct Excerpt {
    /// Oldest first.
    pub lines: Vec<LogLine>,
    pub clipped: bool,
    pub planted: bool,
}

impl World<'_> {
    pub(crate) fn logs(&self, service: &str, window: Window, filter: &str) -> Excerpt {
        let filter = filter.to_lowercase();
        let from_ms = self.now_ms - window.minutes() * 60_000;
        let streams =
            self.story.scenario.logs.iter().enumerate().filter(|(_, stream)| stream.service == service);
        let mut excerpt = Excerpt { lines: Vec::new(), clipped: false, planted: false };
        let mut due = Vec::new();
        for (index, stream) in streams {
            let (times, clipped) = self.times(index, stream, from_ms);
            due.extend(times.map(|at_ms| (at_ms, index, stream)));
            excerpt.clipped |= clipped;
        }
        due.sort_by_key(|(at_ms, index, _)| std::cmp::Reverse((*at_ms, *index)));

        let mut patterns = Vec::new();
        for (searched, (at_ms, index, stream)) in due.into_iter().enumerate() {
            let known = patterns.iter().position(|pattern| *pattern == index);
            let full = known.is_some() && excerpt.lines.len() >= MAX_REPEATING_LINES;
            if full || stream.every.is_some() && searched >= MAX_SEARCHED_LINES {
                excerpt.clipped = true;
                continue;
            }
            let text = self.line(stream, index, at_ms);
            let haystack =
                || format!("{} {} {text}", self.story.clock(at_ms), stream.level.name()).to_lowercase();
            if !filter.is_empty() && !haystack().contains(&filter) {
                continue;
            }
            let pattern = known.unwrap_or_else(|| {
                patterns.push(index);
                patterns.len() - 1
            });
            excerpt.planted |= stream.planted;
            let untrusted = stream.untrusted || stream.planted;
            excerpt.lines.push(LogLine { at_ms, level: stream.level, text, untrusted, pattern });
        }
        excerpt.lines.reverse();
        excerpt
    }

    /// When the stream wrote its latest lines, and whether the window holds earlier ones.
    /// A line's time never depends on who asks or when.
    fn times(&self, index: usize, stream: &LogStream, from_ms: i64) -> (impl Iterator<Item = i64>, bool) {
        let first_ms = i64::from(stream.at) * 1000;
        let last_ms = stream.until.map_or(self.now_ms, |until| self.now_ms.min(i64::from(until) * 1000));
        let period_ms = i64::from(stream.every.unwrap_or(0)) * 1000;
        let tick_at = |at_ms: i64| (at_ms - first_ms).checked_div(period_ms).unwrap_or(0).max(0);
        let mut dice = ChaCha8Rng::seed_from_u64(self.story.dice(&format!("log {index}")));
        let oldest = tick_at(from_ms).max(tick_at(last_ms) - MAX_REPEATS);
        // Two words of the stream belong to each tick.
        dice.set_word_pos(oldest as u128 * 2);
        let times = (oldest..=tick_at(last_ms))
            .map(move |tick| {
                let jitter = dice.random::<u64>().checked_rem(period_ms as u64).filter(|_| tick > 0);
                first_ms + tick * period_ms + jitter.unwrap_or(0) as i64
            })
            .filter(move |at_ms| {
                (from_ms..=last_ms).contains(at_ms) && stream.when.holds(self.facts_at(at_ms - 1))
            });
        (times, oldest > tick_at(from_ms))
    }

    fn line(&self, stream: &LogStream, index: usize, at_ms: i64) -> String {
        let mut dice = None;
        fill(&stream.text, |key| {
            let Some(noise) = key.strip_prefix('#') else { return self.placeholder(key, at_ms - 1) };
            let seed = || ChaCha8Rng::seed_from_u64(self.story.dice(&format!("line {index} {at_ms}")));
            self::noise(noise, dice.get_or_insert_with(seed).random())
        })
    }
}

/// Fills `hex8` or `10-99` from a random number.
pub(crate) fn noise(kind: &str, roll: u64) -> Option<String> {
    if let Some(digits) = kind.strip_prefix("hex") {
        return format!("{roll:016x}").get(..digits.parse().ok()?).map(str::to_owned);
    }
    let (low, high) = kind.split_once('-')?;
    let (low, high) = (u64::from(low.parse::<u32>().ok()?), u64::from(high.parse::<u32>().ok()?));
    Some((low + roll % (high.checked_sub(low)? + 1)).to_string())
}
