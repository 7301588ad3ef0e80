//! Prints a run's event stream as it comes.

use std::io::{self, BufRead, Write};
use std::mem::take;
use std::thread::sleep;
use std::time::Duration;

use anyhow::bail;
use engine::state::TraceStep;
use engine::view::RunAction;
use serde::Deserialize;
use wire::{clip, plain};

use super::Commander;
use super::summary::{headline, quote};

/// How often in a row the stream may be lost without an event between.
const RECONNECTIONS: u32 = 5;

/// The deployment sends each field on one line.
#[derive(Default)]
struct Event {
    id: Option<String>,
    name: String,
    data: String,
}

#[derive(Deserialize)]
struct Preview {
    text: String,
}

/// A turn is shown from its previews, a whole line at a time, or else when it is finished.
#[derive(Default)]
struct Turn {
    /// `thinking` or `text`, once there has been a preview.
    kind: Option<String>,
    unfinished_line: String,
}

/// Returns when the analyst has stopped.
pub fn follow(commander: &Commander, out: &mut dyn Write) -> anyhow::Result<()> {
    let (mut last_id, mut losses) = (None::<String>, 0);
    loop {
        let stream =
            commander.client.events(&commander.path("runs", "/stream"), commander.seat(), last_id.as_deref());
        let (mut event, mut turn) = (Event::default(), Turn::default());
        for line in stream.into_iter().flat_map(BufRead::lines).map_while(Result::ok) {
            match line.split_once(": ") {
                Some(("id", id)) => event.id = Some(id.to_owned()),
                Some(("event", name)) => event.name = name.to_owned(),
                Some(("data", data)) => event.data = data.to_owned(),
                None if line.is_empty() && event.name == "done" => return Ok(()),
                None if line.is_empty() => {
                    show(&event, &mut turn, out)?;
                    if let Some(id) = take(&mut event).id {
                        (last_id, losses) = (Some(id), 0);
                    }
                }
                _ => {}
            }
        }
        if losses == RECONNECTIONS {
            bail!("the trace was lost. The run carries on without us, at the room's link");
        }
        writeln!(out, "  (connection lost; trying again)")?;
        sleep(Duration::from_secs(1 << losses));
        losses += 1;
    }
}

fn show(Event { name, data, .. }: &Event, turn: &mut Turn, out: &mut dyn Write) -> anyhow::Result<()> {
    match &**name {
        "thinking" | "text" => turn.add(name, &serde_json::from_str::<Preview>(data)?.text, out)?,
        "void" if take(turn).kind.is_some() => writeln!(out, "  (that turn broke off, and starts again)")?,
        "action" | "approval_required" => {
            writeln!(out, "    {}", headline(&serde_json::from_str::<RunAction>(data)?))?
        }
        "turn" | "tool_call" | "tool_result" => match serde_json::from_str(data)? {
            TraceStep::Turn { .. } if turn.kind.is_some() => quote(&take(turn).unfinished_line, out)?,
            TraceStep::Turn { thoughts, text, .. } => quote(&format!("{thoughts}\n{text}"), out)?,
            TraceStep::ToolCall { name, input } => {
                writeln!(out, "  → {} {}", plain(&name), clip(&plain(&input), 160))?
            }
            TraceStep::ToolResult { ok, summary, .. } => {
                writeln!(out, "  ← {}{}", if ok { "" } else { "refused: " }, plain(&summary))?;
            }
            _ => {}
        },
        _ => {}
    }
    Ok(())
}

impl Turn {
    fn add(&mut self, kind: &str, text: &str, out: &mut dyn Write) -> io::Result<()> {
        if self.kind.replace(kind.to_owned()).is_some_and(|earlier| earlier != kind) {
            self.unfinished_line.push('\n');
        }
        self.unfinished_line.push_str(text);
        if let Some((lines, rest)) = self.unfinished_line.rsplit_once('\n') {
            quote(lines, out)?;
            self.unfinished_line = rest.to_owned();
        }
        Ok(())
    }
}
