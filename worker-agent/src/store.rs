//! One row for each turn: its ask from the moment it is accepted, and its ending once there is one.

use edge::{Outcome, Sql};
use model::{Answer, Exchange, Meter};
use serde::{Deserialize, Serialize};
use turn::{Ask, Failure, Line};

#[derive(Serialize, Deserialize)]
pub enum Ending {
    Answered(Answer),
    Failed(Failure),
}

impl Ending {
    pub fn into_line(self) -> Line {
        match self {
            Self::Answered(answer) => Line::Turn(answer.turn),
            Self::Failed(failure) => Line::Failure(failure),
        }
    }
}

pub struct Row {
    pub ask: Ask,
    /// The identity of the analyst that the conversation began with.
    pub analyst: String,
    pub meter: Meter,
    pub ending: Option<Ending>,
}

impl Row {
    pub fn into_exchange(self) -> Option<Exchange> {
        let Some(Ending::Answered(answer)) = self.ending else { return None };
        Some(Exchange { ask: self.ask, answer })
    }
}

#[derive(Deserialize)]
struct Columns {
    ask: String,
    analyst: String,
    meter: String,
    ending: Option<String>,
}

pub struct Store(pub Sql);

impl Store {
    /// Every turn in order. Writes nothing, so asking about an unknown conversation leaves no trace.
    pub fn rows(&self) -> Outcome<Vec<Row>> {
        if !self.0.has_table("turns")? {
            return Ok(Vec::new());
        }
        let rows = self.0.rows("SELECT ask, analyst, meter, ending FROM turns ORDER BY number", [])?;
        let decode = |columns: Columns| {
            Ok(Row {
                ask: serde_json::from_str(&columns.ask)?,
                analyst: columns.analyst,
                meter: serde_json::from_str(&columns.meter)?,
                ending: columns.ending.as_deref().map(serde_json::from_str).transpose()?,
            })
        };
        rows.into_iter().map(decode).collect()
    }

    /// Keeps the first ask for a turn.
    pub fn begin(&self, number: u32, ask: &Ask, analyst: &str, meter: Meter) -> Outcome<()> {
        self.0.run(
            "CREATE TABLE IF NOT EXISTS turns (
                number INTEGER PRIMARY KEY, ask TEXT NOT NULL, analyst TEXT NOT NULL, meter TEXT NOT NULL,
                ending TEXT)",
            [],
        )?;
        let (ask, meter) = (serde_json::to_string(ask)?, serde_json::to_string(&meter)?);
        let values = [i64::from(number).into(), ask.into(), analyst.into(), meter.into()];
        self.0.run("INSERT OR IGNORE INTO turns VALUES (?, ?, ?, ?, NULL)", values)
    }

    pub fn update(&self, number: u32, meter: Meter, ending: Option<&Ending>) -> Outcome<()> {
        let (meter, ending) =
            (serde_json::to_string(&meter)?, ending.map(serde_json::to_string).transpose()?);
        let values = [meter.into(), ending.into(), i64::from(number).into()];
        self.0.run("UPDATE turns SET meter = ?, ending = ? WHERE number = ?", values)
    }
}
