//! The block list and the exception list. Each holds a type and normalised value once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use vision_one::{DAY_MS, Exception, Indicator, Listed, ObjectType, SuspiciousObject, format_time};

use crate::Exchange;
use crate::answer::{Answer, done, failed};
use crate::listing::Listing;

const BLOCKS_PER_TYPE: usize = 10_000;
const MAX_EXCEPTIONS: usize = 5_000;
const MAX_DESCRIPTION: usize = 1_000;
/// What the platform shows for an entry that never expires is not documented.
const NEVER: &str = "9999-12-31T23:59:59Z";

const OBJECTS: Listing = Listing {
    fields: &[
        ("type", "type"),
        ("ip", "ip"),
        ("domain", "domain"),
        ("url", "url"),
        ("fileSha1", "fileSha1"),
        ("fileSha256", "fileSha256"),
        ("senderMailAddress", "senderMailAddress"),
        ("scanAction", "scanAction"),
        ("riskLevel", "riskLevel"),
    ],
    time: "lastModifiedDateTime",
    orders: &["lastModifiedDateTime", "riskLevel", "expiredDateTime"],
    sizes: &[100, 50, 200],
    ..Listing::PLAIN
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lists {
    exceptions: BTreeMap<ObjectType, BTreeMap<String, Exception>>,
    blocks: BTreeMap<ObjectType, BTreeMap<String, SuspiciousObject>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Addition {
    #[serde(flatten)]
    object: Listed,
    #[serde(default)]
    description: String,
    scan_action: Option<String>,
    risk_level: Option<String>,
    days_to_expiration: Option<i64>,
}

impl Lists {
    pub fn expire(&mut self, now: i64) {
        let now = format_time(now);
        self.blocks.values_mut().for_each(|blocks| blocks.retain(|_, block| block.expired_date_time > now));
    }

    pub fn list_blocks(&self, exchange: &Exchange) -> Answer {
        OBJECTS.answer(exchange, self.blocks.values().flat_map(BTreeMap::values))
    }

    pub fn list_exceptions(&self, exchange: &Exchange) -> Answer {
        OBJECTS.answer(exchange, self.exceptions.values().flat_map(BTreeMap::values))
    }

    pub fn add_blocks(&mut self, exchange: &Exchange) -> Answer {
        exchange.batch(|addition| created(self.add_block(addition, exchange.now)))
    }

    pub fn add_exceptions(&mut self, exchange: &Exchange) -> Answer {
        let answer = exchange.batch(|exception| created(self.add_exception(exception, exchange.now)));
        self.mark_excepted();
        answer
    }

    pub fn delete_blocks(&mut self, exchange: &Exchange) -> Answer {
        exchange.batch(|object| remove(&mut self.blocks, &object))
    }

    pub fn delete_exceptions(&mut self, exchange: &Exchange) -> Answer {
        let answer = exchange.batch(|object| remove(&mut self.exceptions, &object));
        self.mark_excepted();
        answer
    }

    pub fn add_exception(&mut self, exception: Exception, now: i64) -> Result<(), &'static str> {
        let object = normalise(&exception.object).ok_or("The value is not valid for its type.")?;
        check_description(&exception.description)?;
        if self.exceptions.values().map(BTreeMap::len).sum::<usize>() >= MAX_EXCEPTIONS {
            return Err("The exception list is full.");
        }
        let exception =
            Exception { object: object.clone(), last_modified_date_time: format_time(now), ..exception };
        self.exceptions.entry(object.kind).or_default().insert(object.value, exception);
        Ok(())
    }

    pub fn mark_excepted(&mut self) {
        for block in self.blocks.values_mut().flat_map(BTreeMap::values_mut) {
            block.in_exception_list = is_excepted(&self.exceptions, &block.object);
        }
    }

    fn add_block(&mut self, addition: Addition, now: i64) -> Result<(), &'static str> {
        let object = normalise(&addition.object).filter(|object| !object.value.contains('*'));
        let object = object.ok_or("The value is not valid for its type.")?;
        check_description(&addition.description)?;
        // A tenant's default action is its own to set. The simulator's is the one that stops nothing.
        let scan_action = addition.scan_action.unwrap_or("log".into());
        let risk_level = addition.risk_level.unwrap_or("high".into());
        if !matches!(&*scan_action, "block" | "log") || !matches!(&*risk_level, "high" | "medium" | "low") {
            return Err("scanAction must be block or log, and riskLevel high, medium or low.");
        }
        let expired_date_time = match addition.days_to_expiration.unwrap_or(30) {
            -1 => NEVER.into(),
            days @ 0..=365 => format_time(now + days * DAY_MS),
            _ => return Err("daysToExpiration must be from -1 to 365."),
        };
        let blocks = self.blocks.entry(object.kind).or_default();
        if blocks.len() >= BLOCKS_PER_TYPE && !blocks.contains_key(&object.value) {
            let nearest = blocks.values().min_by_key(|block| &block.expired_date_time);
            blocks.remove(&nearest.map_or_default(|block| block.object.value.clone()));
        }
        let block = SuspiciousObject {
            in_exception_list: is_excepted(&self.exceptions, &object),
            object,
            description: addition.description,
            scan_action,
            risk_level,
            last_modified_date_time: format_time(now),
            expired_date_time,
        };
        blocks.insert(block.object.value.clone(), block);
        Ok(())
    }
}

/// A value with a wildcard is kept as written, in lower case.
fn normalise(object: &Listed) -> Option<Listed> {
    let Listed { kind, value } = object;
    let is_pattern = match kind {
        ObjectType::Domain => {
            value.strip_prefix("*.").and_then(|rest| Indicator::exact(*kind, rest)).is_some()
        }
        ObjectType::Url => value.contains('*') && value.len() <= kind.max_length(),
        _ => false,
    };
    let value =
        if is_pattern { value.to_lowercase() } else { Indicator::exact(*kind, value)?.value().to_owned() };
    Some(Listed { kind: *kind, value })
}

fn is_excepted(exceptions: &BTreeMap<ObjectType, BTreeMap<String, Exception>>, object: &Listed) -> bool {
    exceptions.get(&object.kind).is_some_and(|exceptions| {
        let patterns = || exceptions.values().filter(|exception| exception.object.value.contains('*'));
        exceptions.contains_key(&object.value)
            || Indicator::exact(object.kind, &object.value)
                .is_some_and(|indicator| patterns().any(|exception| exception.object.covers(&indicator)))
    })
}

fn check_description(description: &str) -> Result<(), &'static str> {
    (description.chars().count() <= MAX_DESCRIPTION).ok_or("description is over 1000 characters.")
}

fn created(outcome: Result<(), &str>) -> Value {
    outcome.map_or_else(|message| failed(400, message), |()| done(201))
}

fn remove<T>(list: &mut BTreeMap<ObjectType, BTreeMap<String, T>>, object: &Listed) -> Value {
    let Some(object) = normalise(object) else { return failed(400, "The value is not valid for its type.") };
    let removed = list.get_mut(&object.kind).and_then(|entries| entries.remove(&object.value));
    removed.map_or_else(|| failed(404, "The object is not on the list."), |_| done(204))
}
