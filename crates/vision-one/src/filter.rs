//! `TMV1-Filter` expressions. How a quote is escaped is not documented, so a value that would need
//! escaping is never put in one.

const MAX_LENGTH: usize = 3_500;

/// Matches any of the `(field, value)` pairs that can be written safely and fit the header.
pub fn any_of<'a>(terms: impl IntoIterator<Item = (&'static str, &'a str)>) -> Option<String> {
    let mut filter = String::new();
    for (field, value) in terms.into_iter().filter(|(_, value)| is_safe(value)) {
        let term = format!("{field} eq '{value}'");
        if filter.len() + term.len() < MAX_LENGTH && !filter.contains(&term) {
            filter += if filter.is_empty() { "" } else { " or " };
            filter += &term;
        }
    }
    (!filter.is_empty()).then_some(filter)
}

fn is_safe(value: &str) -> bool {
    !value.is_empty() && value.chars().all(|c| matches!(c, ' '..='~') && !matches!(c, '\'' | '"' | '\\'))
}
