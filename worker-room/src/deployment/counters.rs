use edge::{Outcome, Sql};
use serde::{Deserialize, Serialize};
use wire::Refusal;

/// Uses of something within a window that starts at the first.
#[derive(Serialize, Deserialize)]
pub struct Counter {
    /// In words, for the refusal.
    pub what: String,
    /// Empty for everyone together.
    pub who: String,
    pub limit: u32,
    pub window_ms: i64,
}

/// Counts one use on every counter, or on none if any is at its limit.
pub fn count(sql: &Sql, counters: &[Counter]) -> Outcome<()> {
    let now = edge::now();
    sql.run(
        "CREATE TABLE IF NOT EXISTS counters (what TEXT, who TEXT, used INTEGER, ends INTEGER, PRIMARY KEY (what, who));
         CREATE INDEX IF NOT EXISTS counters_by_end ON counters (ends);
         DELETE FROM counters WHERE ends <= ?",
        [now.into()],
    )?;
    for Counter { what, who, limit, .. } in counters {
        let query = "SELECT ends AS value FROM counters WHERE what = ? AND who = ? AND used >= ?";
        if let Some(ends) = sql
            .column::<i64>(query, [what.as_str().into(), who.as_str().into(), i64::from(*limit).into()])?
            .pop()
        {
            let whose = if who.is_empty() { "This deployment has" } else { "You have" };
            let message = format!("{whose} reached the limit of {limit} {what}. Nothing was created.");
            return Err(Refusal::new(
                "rate_limited",
                message,
                format!("Try again in {} min.", (ends - now) / 60_000 + 1),
            )
            .into());
        }
    }
    counters.iter().try_for_each(|Counter { what, who, window_ms, .. }| {
        let row = [what.as_str().into(), who.as_str().into(), (now + window_ms).into()];
        sql.run("INSERT INTO counters VALUES (?, ?, 1, ?) ON CONFLICT DO UPDATE SET used = used + 1", row)
    })
}
