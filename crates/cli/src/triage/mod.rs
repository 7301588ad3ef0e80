//! Triages alerts from a terminal, through the same run routes as the page.

mod decide;
mod summary;
mod trace;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use engine::api::{CreatedRun, Pass};
use engine::state::{RunStatus, Status};
use engine::view::Run;
use serde::Serialize;
use serde_json::{Value, json};
use wire::{clip, plain};

use crate::client::{Address, As, Client};
use crate::files;

/// Each run may cost a model's tokens, so more than this takes `--all`.
const MAX_UNASKED: usize = 10;
/// How long a write to the tenant is followed before it is reported as it stands.
const SETTLING: Duration = Duration::from_secs(60);

/// Have the deployment's analyst triage Vision One alerts, in a simulated tenant
///
/// Shows the analyst's work as it happens, then the verdict and what the gate made of each action.
/// At a terminal, you are asked about each action that waits for a person; otherwise it is left
/// waiting. Exits with 0 if every alert got a verdict, and with 1 if a run failed.
#[derive(clap::Args)]
pub struct Arguments {
    /// A Workbench alert, or a list reply whose alerts are triaged in turn
    #[arg(required_unless_present = "alert")]
    file: Option<PathBuf>,
    /// Triage only the file's alert with this id. Without a file, a sample such as WB-2026-0601-0001
    #[arg(long, value_name = "ID")]
    alert: Option<String>,
    /// Triage every alert of a list that has more than 10
    #[arg(long, conflicts_with = "alert")]
    all: bool,
    /// Something for a model to know. The rule-based analyst cannot read it
    #[arg(long)]
    note: Option<String>,
    /// Print each run as one line of JSON, and ask nothing. The trace goes to standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    address: Address,
}

/// A run, as its commander.
struct Commander<'a> {
    client: &'a Client,
    created: CreatedRun,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Triaged {
    #[serde(flatten)]
    run: Run,
    /// Seats whoever opens it.
    url: String,
    /// Hands the command to one browser. Only given while an action waits.
    command_url: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    let client = &Client::new(&arguments.address)?;
    let at_terminal = !arguments.json && io::stdin().is_terminal() && io::stdout().is_terminal();
    let mut code = ExitCode::SUCCESS;
    for (position, new) in requests(arguments)?.iter().enumerate() {
        let commander = Commander { client, created: client.post("/api/runs", As::Owner, new)? };
        let live: &mut dyn Write = if arguments.json { &mut io::stderr() } else { out };
        let started = commander.run()?;
        let [alert, analyst, url] =
            [&started.alert_id, &started.analyst, &commander.created.room.url].map(|text| plain(text));
        writeln!(
            live,
            "{}Alert    {alert}\nAnalyst  {analyst}\nRoom     {url}\n",
            if position > 0 { "\n" } else { "" }
        )?;
        trace::follow(&commander, live)?;

        let mut run = commander.settled()?;
        if !arguments.json {
            summary::describe(&run, out)?;
        }
        if at_terminal {
            run = decide::ask_about_each(&commander, run, out)?;
        }
        if run.status != RunStatus::Finished {
            code = ExitCode::FAILURE;
        }
        let waits = run.actions.iter().any(|action| action.status == Status::AwaitingHuman);
        let command_url = waits.then(|| commander.command_url()).transpose()?;
        if arguments.json {
            writeln!(out, "{}", serde_json::to_string(&Triaged { run, url, command_url })?)?;
        } else if let Some(link) = command_url {
            writeln!(
                out,
                "\nTo decide what still waits, take command in a browser. This link works once:\n{link}"
            )?;
        }
    }
    Ok(code)
}

/// The body of `POST /api/runs` for each alert.
fn requests(Arguments { file, alert: wanted, all, note, .. }: &Arguments) -> anyhow::Result<Vec<Value>> {
    let Some(path) = file else { return Ok(vec![json!({ "alertId": wanted, "note": note })]) };
    let mut alerts = vision_one::read_alerts(files::text(path, vision_one::MAX_FILE_BYTES)?.as_bytes())
        .with_context(|| format!("cannot triage {}", path.display()))?;
    let ids = clip(&alerts.iter().map(|alert| &*alert.id).collect::<Vec<_>>().join(", "), 1000);
    alerts.retain(|alert| wanted.as_ref().is_none_or(|id| alert.id == *id));
    let count = alerts.len();
    ensure!(count > 0, "{} has no such alert. It has: {ids}", path.display());
    ensure!(*all || count <= MAX_UNASKED, "that is {count} alerts; add --all, or --alert with one of: {ids}");
    Ok(alerts.iter().map(|alert| json!({ "alert": alert, "note": note })).collect())
}

impl Commander<'_> {
    fn seat(&self) -> As<'_> {
        As::Seat(&self.created.room.seat.person_token)
    }

    /// `under` is `runs` or `rooms`: a run is a room, and has the routes of both.
    fn path(&self, under: &str, rest: &str) -> String {
        format!("/api/{under}/{}{rest}", self.created.run_id)
    }

    fn run(&self) -> anyhow::Result<Run> {
        self.client.get(&self.path("runs", ""), self.seat())
    }

    /// The run, once no write is on its way to the tenant.
    fn settled(&self) -> anyhow::Result<Run> {
        let asked = Instant::now();
        loop {
            let run = self.run()?;
            let writing =
                run.actions.iter().any(|action| matches!(action.status, Status::Approved | Status::Sent));
            if !writing || asked.elapsed() >= SETTLING {
                return Ok(run);
            }
            sleep(Duration::from_millis(250));
        }
    }

    fn command_url(&self) -> anyhow::Result<String> {
        let Pass { token } = self.client.post(&self.path("rooms", "/recovery"), self.seat(), &json!({}))?;
        let url = &self.created.room.url;
        Ok(plain(&format!("{}#recover={token}", url.split_once('#').map_or(&**url, |(page, _)| page))))
    }
}
