use jiff::Timestamp;

pub const DAY_MS: i64 = 86_400_000;

/// Milliseconds since the epoch, from an RFC 3339 time.
pub fn parse_time(text: &str) -> Option<i64> {
    text.parse::<Timestamp>().ok().map(Timestamp::as_millisecond)
}

/// `yyyy-MM-ddThh:mm:ssZ`, the one form that the API takes.
pub fn format_time(milliseconds: i64) -> String {
    Timestamp::from_second(milliseconds.div_euclid(1000)).unwrap_or_default().to_string()
}
