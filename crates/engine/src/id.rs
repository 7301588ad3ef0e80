use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A letter and a number counted from 1, such as `h3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id<const LETTER: char>(pub u32);

pub type SeatId = Id<'s'>;
pub type HypothesisId = Id<'h'>;
pub type RebuttalId = Id<'r'>;
pub type MitigationId = Id<'m'>;
pub type ApprovalId = Id<'a'>;
pub type ObservationId = Id<'o'>;
pub type GuidanceId = Id<'g'>;
pub type NoteId = Id<'n'>;
pub type MessageId = Id<'q'>;

impl<const LETTER: char> Id<LETTER> {
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix(LETTER).filter(|digits| !digits.starts_with(['0', '+']))?;
        digits.parse().ok().map(Self)
    }

    /// The id after the last of `taken`.
    pub(crate) fn after<T>(taken: &std::collections::BTreeMap<Self, T>) -> Self {
        Self(taken.last_key_value().map_or(1, |(last, _)| last.0 + 1))
    }
}

impl<const LETTER: char> fmt::Display for Id<LETTER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{LETTER}{}", self.0)
    }
}

impl<const LETTER: char> Serialize for Id<LETTER> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de, const LETTER: char> Deserialize<'de> for Id<LETTER> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wrong = || serde::de::Error::custom(format!("expected an id such as {LETTER}1"));
        Self::parse(&String::deserialize(deserializer)?).ok_or_else(wrong)
    }
}

impl<const LETTER: char> JsonSchema for Id<LETTER> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
