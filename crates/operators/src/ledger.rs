use engine::ApprovalId;
use engine::state::Status;
use engine::view::RunActionKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use vision_one::format_time;

pub const CSV_HEADER: &str = "approvedAt,updatedAt,alertId,runId,approvalId,kind,type,value,status,\
unattended,approvedBy,undoneBy,detail\r\n";

/// A write to the tenant that was approved or ran unattended, with the latest that is known of it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LedgerEntry {
    pub run_id: String,
    pub approval_id: ApprovalId,
    pub alert_id: String,
    pub approved_at: i64,
    pub updated_at: i64,
    pub kind: RunActionKind,
    #[serde(rename = "type")]
    pub subject: String,
    /// Untrusted, like `detail`.
    pub value: String,
    pub status: Status,
    pub unattended: bool,
    /// The operator whose passkey signed it.
    pub approved_by: Option<String>,
    pub detail: Option<String>,
    pub undone_by: Option<ApprovalId>,
}

impl LedgerEntry {
    pub fn reference(&self) -> String {
        format!("{}/{}", self.run_id, self.approval_id)
    }

    pub fn csv_row(&self) -> String {
        let cells = [
            json!(format_time(self.approved_at)),
            json!(format_time(self.updated_at)),
            json!(self.alert_id),
            json!(self.run_id),
            json!(self.approval_id),
            json!(self.kind),
            json!(self.subject),
            json!(self.value),
            json!(self.status),
            json!(self.unattended.to_string()),
            json!(self.approved_by),
            json!(self.undone_by),
            json!(self.detail),
        ];
        cells.iter().map(cell).collect::<Vec<_>>().join(",") + "\r\n"
    }
}

/// A spreadsheet runs a cell that starts like a formula, even a quoted one.
fn cell(value: &Value) -> String {
    let text = wire::plain(value.as_str().unwrap_or_default()).replace('"', "\"\"");
    let guard = if text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) { "'" } else { "" };
    format!("\"{guard}{text}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        for (text, expected) in [
            ("WS-1", r#""WS-1""#),
            ("a,\"b\"\r\nc", r#""a,""b""  c""#),
            ("=1+1", r#""'=1+1""#),
            ("\t\u{200b}@SUM(A1)", r#""'@SUM(A1)""#),
        ] {
            assert_eq!(cell(&json!(text)), expected);
        }
    }
}
