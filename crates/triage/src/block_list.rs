//! The `data` of `check_block_list`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vision_one::{ObjectType, SuspiciousObject, format_time, parse_time};
use wire::{Refusal, Untrusted};

use crate::case::untrusted;
use crate::platform::NEWEST_ENTRIES;
use crate::{CheckBlockList, DATA_BUDGET, Grounds, Origin, Profile, json_size};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlockList {
    /// Present when a value was asked about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub query: Option<BlockQuery>,
    pub entries: Vec<BlockEntry>,
    /// Entries that did not fit. Any of them can be asked about by its value.
    pub omitted: usize,
    /// The list may go on with older entries, which were not read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub newest_only: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlockQuery {
    #[serde(rename = "type")]
    pub kind: ObjectType,
    /// In its normalised spelling.
    pub value: Untrusted,
    pub listed: bool,
    /// Why a block would be refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub protected: Option<String>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlockEntry {
    #[serde(rename = "type")]
    pub kind: ObjectType,
    pub value: Untrusted,
    /// False for an entry that only logs, or that an exception overrules.
    pub blocking: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
}

impl BlockList {
    /// `listed` is the tenant's block list, or any part of it that holds what was asked for.
    pub fn new(
        asked: &CheckBlockList,
        listed: &[SuspiciousObject],
        profile: &Profile,
        grounds: &Grounds,
    ) -> Result<Self, Refusal> {
        let indicator = asked.indicator()?;
        let is_asked = |entry: &&SuspiciousObject| match &indicator {
            Some(indicator) => entry.object.is(indicator),
            None => asked.kind.is_none_or(|kind| kind == entry.object.kind),
        };
        let matching: Vec<_> = listed.iter().filter(is_asked).collect();
        let query = indicator.as_ref().map(|indicator| BlockQuery {
            kind: indicator.kind(),
            value: Untrusted::new(indicator.value()),
            listed: !matching.is_empty(),
            protected: profile.protection(indicator),
            origin: grounds.origin(indicator),
        });
        let entries = matching.iter().copied().map(BlockEntry::from);
        let mut size = json_size(&query);
        let fits = |entry: &BlockEntry| {
            size += json_size(entry) + 1;
            size <= DATA_BUDGET
        };
        let entries: Vec<_> = entries.take_while(fits).collect();
        let newest_only = query.is_none() && listed.len() >= NEWEST_ENTRIES;
        Ok(Self { query, newest_only, omitted: matching.len() - entries.len(), entries })
    }
}

impl From<&SuspiciousObject> for BlockEntry {
    fn from(entry: &SuspiciousObject) -> Self {
        Self {
            kind: entry.object.kind,
            value: untrusted(&entry.object.value, 300),
            blocking: entry.scan_action == "block" && !entry.in_exception_list,
            expires: parse_time(&entry.expired_date_time).map(format_time),
        }
    }
}
