//! A run in words. Whatever an alert or a model wrote goes through `plain`, so it cannot move the
//! cursor or start a line that looks like ours.

use std::io::{self, Write};

use engine::state::{Gate, Status};
use engine::view::{Run, RunAction, RunActionKind};
use wire::plain;

pub fn describe(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    match &run.verdict {
        Some(verdict) => {
            let severity = format!("{:?}", verdict.severity).to_lowercase();
            let (class, confidence) = (verdict.classification.label(), verdict.confidence);
            writeln!(out, "\nVerdict  {class}, {severity} severity, confidence {confidence:.2}")?;
            for (label, ids) in [("ATT&CK", &verdict.techniques), ("Cites", &verdict.cites)] {
                if !ids.is_empty() {
                    writeln!(out, "{label:<8} {}", plain(&ids.join(", ")))?;
                }
            }
            quote(&verdict.summary, out)?;
        }
        None => {
            let reason = plain(run.reason.as_deref().unwrap_or_default());
            writeln!(out, "\nNo verdict, so the alert is left to a person. {reason}")?;
        }
    }
    let tokens = if run.rule_based { String::new() } else { format!(", {} tokens", run.tokens.total) };
    writeln!(out, "By       {}{tokens}\n", plain(&run.analyst))?;
    writeln!(
        out,
        "{}",
        if run.actions.is_empty() { "No action was proposed." } else { "Actions, in a simulated tenant" }
    )?;
    for action in &run.actions {
        writeln!(out, "  {}", headline(action))?;
        for reason in action.reasons.iter().chain(&action.detail) {
            writeln!(out, "    - {}", plain(reason))?;
        }
    }
    Ok(())
}

pub fn headline(action: &RunAction) -> String {
    let verb = match action.kind {
        RunActionKind::Block => "Block",
        RunActionKind::Unblock => "Unblock",
        RunActionKind::Isolate => "Isolate",
        RunActionKind::Restore => "Restore",
        RunActionKind::WriteBack => "Write back to",
    };
    let status = match action.status {
        Status::AwaitingHuman => "waits for a person",
        Status::Granted | Status::Approved => "about to be sent",
        Status::Sent => "sent, not yet confirmed",
        Status::Confirmed => "confirmed",
        Status::Declined => "rejected",
        Status::Expired => "expired",
        Status::Withdrawn => "withdrawn",
        Status::Failed => "failed",
        Status::Refused => "refused by the gate",
        Status::Skipped => "nothing to do",
        Status::Unknown => "unknown, check the platform",
    };
    let unattended = if action.gate == Gate::Auto { ", unattended" } else { "" };
    // The status comes first, where no value can pass itself off as one.
    plain(&format!(
        "{} [{status}{unattended}] {verb} {} {}",
        action.approval_id, action.subject, action.value
    ))
}

/// Untrusted words, each line behind a bar.
pub fn quote(text: &str, out: &mut dyn Write) -> io::Result<()> {
    text.lines().map(plain).filter(|line| !line.is_empty()).try_for_each(|line| writeln!(out, "  │ {line}"))
}
