use crate::format::{Metric, MetricRule, Unit};

/// World milliseconds and the value then. A metric runs straight from each point to the next.
pub type Point = (i64, i64);

/// How long a metric takes to leave its normal value, and how much calm is charted before that.
const ONSET_MS: i64 = 45_000;
const CALM_MS: i64 = 180_000;

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    pub points: Vec<Point>,
    rule: Option<usize>,
}

impl Curve {
    pub fn new(metric: &Metric) -> Self {
        let since = (i64::from(metric.since) * 1000).min(-1);
        let (normal, start) = (metric.normal.into(), metric.start.into());
        let points = vec![(since - CALM_MS, normal), (since, normal), ((since + ONSET_MS).min(0), start)];
        Self { points, rule: None }
    }

    /// Heads for the rule's value from wherever the line is now, or stays there without a rule.
    pub fn steer(&mut self, rule: Option<(usize, &MetricRule)>, now_ms: i64) {
        let index = rule.map(|(index, _)| index);
        if index == self.rule {
            return;
        }
        self.rule = index;
        let here = value_at(&self.points, now_ms);
        self.points.retain(|(at, _)| *at < now_ms);
        self.points.push((now_ms, here));
        // A point that goes nowhere would only tell a reader which rule applies.
        if let Some((_, rule)) = rule.filter(|(_, rule)| i64::from(rule.value) != here) {
            self.points.push((now_ms + i64::from(rule.over.max(1)) * 1000, rule.value.into()));
        }
    }
}

impl Metric {
    /// The value as tools report it: a ratio runs from 0 to 1.
    pub fn figure(&self, line: &[Point], at_ms: i64) -> f64 {
        let value = value_at(line, at_ms) as f64;
        if self.unit == Unit::Ratio { value / 10_000.0 } else { value }
    }

    /// The value in words.
    pub fn show(&self, line: &[Point], at_ms: i64) -> String {
        let value = value_at(line, at_ms);
        match self.unit {
            Unit::Ratio => format!("{}.{}%", value / 100, value.abs() % 100 / 10),
            Unit::Ms => format!("{value} ms"),
            Unit::Count => value.to_string(),
        }
    }
}

fn value_at(line: &[Point], at_ms: i64) -> i64 {
    let before = line.iter().rfind(|(at, _)| *at <= at_ms);
    match (before, line.iter().find(|(at, _)| *at > at_ms)) {
        (Some(&(from, low)), Some(&(to, high))) => {
            low + (i128::from(high - low) * i128::from(at_ms - from) / i128::from(to - from)) as i64
        }
        (Some((_, value)), None) | (None, Some((_, value))) => *value,
        (None, None) => 0,
    }
}
