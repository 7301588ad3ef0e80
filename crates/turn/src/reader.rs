use wire::Refusal;

use crate::Line;

/// Above anything the agent Worker sends.
const MAX_LINE_BYTES: usize = 4 * 1024 * 1024;

/// Reads a reply in chunks cut anywhere. A reply that ends before [`Line::is_last`] broke off.
#[derive(Debug, Default)]
pub struct Reader {
    partial: Vec<u8>,
}

impl Reader {
    /// The lines that `chunk` completes.
    pub fn push(&mut self, chunk: &[u8]) -> Result<Vec<Line>, Refusal> {
        let mut lines = Vec::new();
        for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
            if self.partial.len() + piece.len() > MAX_LINE_BYTES {
                return Err(unreadable());
            }
            self.partial.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                let line = std::mem::take(&mut self.partial);
                lines.push(serde_json::from_slice(&line).map_err(|_| unreadable())?);
            }
        }
        Ok(lines)
    }
}

fn unreadable() -> Refusal {
    Refusal::new("unavailable", "The agent Worker's reply could not be read.", "Ask for the turn again.")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Analyst, Call, Stop, Turn, Usage};

    #[test]
    fn every_chunk_size_gives_the_same_lines() {
        let lines = vec![
            Line::Thinking { text: "日本\n語 🙂".into() },
            Line::Void { reason: "Overloaded.".into(), wait_ms: 500 },
            Line::Turn(Turn {
                number: 3,
                thoughts: vec!["é".into()],
                text: String::new(),
                calls: vec![Call { name: "submit_verdict".into(), input: json!({"confidence": 0.85}) }],
                stop: Stop::ToolUse,
                usage: Usage { output_tokens: 9, ..Usage::default() },
                analyst: Analyst::RuleBased,
            }),
        ];
        let bytes: Vec<u8> = lines.iter().flat_map(Line::encode).collect();
        for size in 1..=bytes.len() {
            let mut reader = Reader::default();
            let read: Vec<Line> = bytes.chunks(size).flat_map(|chunk| reader.push(chunk).unwrap()).collect();
            assert_eq!(read, lines);
        }
    }

    #[test]
    fn an_unknown_or_endless_line_is_refused() {
        assert!(Reader::default().push(b"{\"type\":\"other\"}\n").is_err());
        assert!(Reader::default().push(&vec![b' '; MAX_LINE_BYTES + 1]).is_err());
    }
}
