//! What every list shares: a time range, a filter, an order and pages.

use std::cmp::Ordering;

use serde::Serialize;
use serde_json::{Map, Value};
use vision_one::{Severity, parse_time};

use crate::Exchange;
use crate::answer::{self, Answer, error};
use crate::filter::{Field, Filter};

pub struct Listing {
    pub fields: &'static [Field],
    /// The field that the time range and the default order use.
    pub time: &'static str,
    /// The query parameters for the start and end of the range.
    pub range: [&'static str; 2],
    /// How far back the range goes when its start is left out.
    pub default_span_ms: Option<i64>,
    pub orders: &'static [&'static str],
    /// The default page size, then those that `top` may ask for.
    pub sizes: &'static [usize],
    pub cursor: &'static str,
    pub counted: bool,
}

impl Listing {
    pub const PLAIN: Self = Self {
        fields: &[],
        time: "createdDateTime",
        range: ["startDateTime", "endDateTime"],
        default_span_ms: None,
        orders: &["id", "createdDateTime"],
        sizes: &[50, 100, 200],
        cursor: "skipToken",
        counted: false,
    };

    pub fn answer(&self, exchange: &Exchange, items: impl Iterator<Item = impl Serialize>) -> Answer {
        let items = items.filter_map(|item| serde_json::to_value(item).ok());
        let mut items = self.select(exchange, items)?;
        self.sort(exchange, &mut items)?;

        let size =
            exchange.parameter("top", |top| top.parse().ok().filter(|top| self.sizes.contains(top)))?;
        let size = size.or(self.sizes.first().copied()).unwrap_or_default();
        let skip: usize = exchange.parameter(self.cursor, |cursor| cursor.parse().ok())?.unwrap_or(0);
        let total = items.len();
        let items: Vec<Value> = items.into_iter().skip(skip).take(size).collect();

        let mut page = Map::new();
        if self.counted {
            page.extend([("totalCount".into(), total.into()), ("count".into(), items.len().into())]);
        }
        if skip + items.len() < total {
            let mut next = exchange.url.clone();
            let kept = exchange.url.query_pairs().filter(|(name, _)| name != self.cursor);
            next.query_pairs_mut()
                .clear()
                .extend_pairs(kept)
                .append_pair(self.cursor, &(skip + size).to_string());
            page.insert("nextLink".into(), String::from(next).into());
        }
        page.insert("items".into(), items.into());
        Ok(answer::json(200, &page))
    }

    fn select(&self, exchange: &Exchange, items: impl Iterator<Item = Value>) -> Answer<Vec<Value>> {
        let [start, end] = self.range.map(|name| exchange.parameter(name, parse_time));
        let end = end?.unwrap_or(exchange.now);
        let start = start?.or(self.default_span_ms.map(|span| end - span)).unwrap_or(i64::MIN);
        // Tasks take their filter as a query parameter, and everything else as a header.
        let header = exchange.request.header("tmv1-filter").map(str::to_owned);
        let filter = exchange.parameter("filter", |text| Some(text.to_owned()))?.or(header);
        let filter = filter.map(|text| Filter::parse(&text, self.fields)).transpose();
        let filter = filter.map_err(|cause| error(400, &format!("Invalid filter: {cause}.")))?;
        let in_range = |item: &Value| {
            let time = item.get(self.time).and_then(Value::as_str).and_then(parse_time);
            time.is_some_and(|time| (start..=end).contains(&time))
        };
        Ok(items
            .filter(|item| in_range(item) && filter.as_ref().is_none_or(|filter| filter.matches(item)))
            .collect())
    }

    fn sort(&self, exchange: &Exchange, items: &mut [Value]) -> Answer<()> {
        let key = |text: &str| {
            let (name, direction) = text.trim().split_once(' ').unwrap_or((text.trim(), "desc"));
            let name = self.orders.iter().find(|known| **known == name)?;
            matches!(direction, "asc" | "desc").then_some((*name, direction == "asc"))
        };
        let keys =
            exchange.parameter("orderBy", |list| list.split(',').map(key).collect::<Option<Vec<_>>>())?;
        for (name, ascending) in keys.unwrap_or(vec![(self.time, false)]).into_iter().rev() {
            items.sort_by(|a, b| if ascending { compare(a, b, name) } else { compare(b, a, name) });
        }
        Ok(())
    }
}

fn compare(a: &Value, b: &Value, name: &str) -> Ordering {
    let rank = |item: &Value| {
        let value = item.get(name)?;
        let is_level = matches!(name, "severity" | "riskLevel");
        let level = is_level.then(|| serde_json::from_value::<Severity>(value.clone()).ok());
        Some((level, value.as_i64(), value.as_str().map(str::to_owned)))
    };
    rank(a).cmp(&rank(b))
}

impl Exchange<'_> {
    /// A query parameter. One that `read` cannot make sense of is a 400.
    pub fn parameter<T>(&self, name: &str, read: impl Fn(&str) -> Option<T>) -> Answer<Option<T>> {
        let found = self.url.query_pairs().find(|(key, _)| key == name);
        found.map(|(_, text)| read(&text).ok_or_else(|| error(400, &format!("Invalid {name}.")))).transpose()
    }
}
