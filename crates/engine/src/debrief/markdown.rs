//! The parts of a Markdown report. Every text is escaped, since an uploaded scenario's words are no
//! more trusted than a seat's.

use serde::Serialize;

use crate::view::FeedItem;

/// Such as `4 min 05 s`.
pub(crate) fn duration(ms: i64) -> String {
    format!("{} min {:02} s", ms / 60_000, ms / 1000 % 60)
}

/// One line that renders as itself: no markup, HTML, link, list or table cell can start in it.
pub(super) fn escape(text: &str) -> String {
    // Renderers make links of addresses after they have undone the escapes, so these are split.
    let text = wire::plain(text).replace("://", "[://]").replace('@', "[@]");
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let after_www =
            || before.get(at.saturating_sub(3)..).is_some_and(|end| end.eq_ignore_ascii_case("www"));
        let numbers_a_list =
            || matches!(rest.as_bytes(), [_] | [_, b' ', ..]) && before.parse::<u32>().is_ok();
        match c {
            '.' if after_www() => escaped.push_str("\\[.\\]"),
            '.' | ')' if numbers_a_list() => escaped.extend(['\\', c]),
            '-' | '+' | '=' if at == 0 => escaped.extend(['\\', c]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '~' | '&' | '$' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

pub(super) fn said(item: &FeedItem) -> String {
    item.quote.as_ref().map_or_else(|| item.text.clone(), |quote| format!("{}: “{quote}”", item.text))
}

/// A variant's name on the wire.
pub(crate) fn word(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().replace('_', " ")
}

/// Empty when there are no rows.
pub(super) fn table<const N: usize>(
    title: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows: String =
        rows.map(|row| format!("\n| {} |", row.map(|cell| escape(&cell)).join(" | "))).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("## {title}\n\n| {} |\n|{}{rows}", columns.join(" | "), "---|".repeat(N))
}

pub(super) fn document(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn nothing_starts_a_link_a_list_or_markup() {
        for (text, escaped) in [
            ("http://a.example", r"http\[://\]a.example"),
            ("www.a.example WwW.b.example", r"www\[.\]a.example WwW\[.\]b.example"),
            ("desk@a.example", r"desk\[@\]a.example"),
            ("12. Then 3. and 4)", r"12\. Then 3. and 4)"),
            ("1) a", r"1\) a"),
            ("0.85", "0.85"),
            ("- a - b", r"\- a - b"),
            ("<b>|*a*\n# b", r"\<b\>\|\*a\* \# b"),
        ] {
            assert_eq!(escape(text), escaped);
        }
    }
}
