//! Asks the person at the terminal about each action that waits.

use std::collections::BTreeMap;
use std::io::{self, Write};

use engine::ApprovalId;
use engine::state::{Approval, Status};
use engine::view::Run;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use wire::{Refusal, plain};

use super::Commander;
use super::summary::{headline, quote};

#[derive(Deserialize)]
struct View {
    #[serde(default)]
    approvals: BTreeMap<ApprovalId, Approval>,
}

/// Gives the run as it is afterwards.
pub fn ask_about_each(commander: &Commander, mut run: Run, out: &mut dyn Write) -> anyhow::Result<Run> {
    let View { approvals } = commander.client.get(&commander.path("rooms", ""), commander.seat())?;
    for (id, Approval { card, words, .. }) in
        approvals.iter().filter(|(_, one)| one.status == Status::AwaitingHuman)
    {
        writeln!(out, "\n{id}: {}\n{}", plain(&card.label()), plain(&card.consequence))?;
        if let Some(words) = words {
            writeln!(out, "The analyst's words, which are untrusted:")?;
            quote(words, out)?;
        }
        let Some(decision) = ask(out)? else { continue };
        let body = json!({ "approvalId": id, "decision": decision });
        if let Err(error) =
            commander.client.post::<IgnoredAny>(&commander.path("runs", "/approve"), commander.seat(), &body)
        {
            writeln!(out, "  {}", plain(&error.downcast::<Refusal>()?.message))?;
        }
        run = commander.settled()?;
        if let Some(action) = run.actions.iter().find(|action| action.approval_id == *id) {
            writeln!(out, "  {}", headline(action))?;
            action.detail.iter().try_for_each(|detail| writeln!(out, "    - {}", plain(detail)))?;
        }
    }
    Ok(run)
}

/// It takes the whole word, so that no stray key approves anything.
fn ask(out: &mut dyn Write) -> io::Result<Option<String>> {
    loop {
        write!(out, "Type approve or reject, or press Enter to leave it waiting: ")?;
        out.flush()?;
        let mut typed = String::new();
        io::stdin().read_line(&mut typed)?;
        match typed.trim().to_lowercase() {
            word if word.is_empty() => return Ok(None),
            word if word == "approve" || word == "reject" => return Ok(Some(word)),
            _ => {}
        }
    }
}
