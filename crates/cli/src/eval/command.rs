//! An agent that is a command. Each run has its own process group, which ends with the run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::Context;
use scorecard::{Run, Stop};
use serde_json::Value;
use tempfile::TempDir;

use super::Evaluation;
use super::attempt::{Room, Stopped};
use crate::files;

/// The deployment's secrets. A model's key is left, since the agent may need it.
const WITHHELD: [&str; 5] =
    ["ADMIN_SECRET", "ACCESS_CODE", "SIGNING_KEY", "TARGET_TOKEN", "VISION_ONE_TOKEN"];
const USAGE_FILE: &str = "tokens";
const MAX_LOG_BYTES: u64 = 4 << 20;
const POLL: Duration = Duration::from_millis(20);
/// Between asking a process to stop and killing it.
const GRACE: Duration = Duration::from_secs(2);

pub struct Process {
    group: Group,
    /// Away from the report, whose records hold the answers.
    scratch: TempDir,
    logged: mpsc::Receiver<io::Result<u64>>,
}

/// Dropping it ends the process and all that it started.
struct Group(Child);

impl Evaluation<'_> {
    pub(super) fn start_command(&self, room: &Room, run: &Run) -> anyhow::Result<Process> {
        let view: Value = self.client.get(&room.path, room.host)?;
        let instruction = view.pointer("/incident/firstInstruction").and_then(Value::as_str);
        let instruction = instruction.context("the room has no first instruction")?;
        let (program, arguments) = self.command.split_first().context("no command was given")?;
        let scratch = tempfile::tempdir()?;
        let (mut output, writer) = io::pipe()?;

        let mut command = Command::new(program);
        for name in WITHHELD {
            command.env_remove(name);
        }
        command
            .args(arguments)
            .env("COUNTERSIGN_MCP_URL", format!("{}/mcp", self.client.origin))
            .env("COUNTERSIGN_TOKEN", room.agent_token)
            .env("COUNTERSIGN_INSTRUCTION", instruction)
            .env("COUNTERSIGN_USAGE_FILE", scratch.path().join(USAGE_FILE))
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let group = Group(command.spawn().with_context(|| format!("cannot start {}", program.display()))?);

        let mut log = File::create(self.folder.path.join(run.log_path()))?;
        let (done, logged) = mpsc::channel();
        thread::spawn(move || {
            let kept = io::copy(&mut output.by_ref().take(MAX_LOG_BYTES), &mut log);
            // The rest is read too, or the agent would block on a full pipe.
            done.send(io::copy(&mut output, &mut io::sink()).and(kept))
        });
        Ok(Process { group, scratch, logged })
    }

    pub(super) fn await_command(&self, process: Process, started: Instant) -> anyhow::Result<Stopped> {
        let Process { mut group, scratch, logged } = process;
        let (stop, detail) = loop {
            match (group.0.try_wait()?, self.cut_short(started)) {
                (Some(status), _) if status.success() => break (Stop::Finished, None),
                (Some(status), _) => break (Stop::Crashed, Some(status.to_string())),
                (None, Some(stop)) => break (stop, None),
                (None, None) => sleep(POLL),
            }
        };
        drop(group);
        // A process that left the group could hold the pipe open for ever.
        if let Ok(Err(error)) = logged.recv_timeout(GRACE) {
            self.say(format_args!("The agent's output was not saved: {error}"));
        }
        let usage = scratch.path().join(USAGE_FILE);
        let tokens = read_tokens(&usage);
        let unread = tokens.is_none() && usage.exists();
        let detail = detail.or_else(|| unread.then(|| "its usage file holds no whole number".to_owned()));
        Ok(Stopped { stop, detail, tokens })
    }
}

/// The flag that Ctrl-C and its like set. The agents are in other process groups, so they must be
/// ended by us.
pub fn catch_interruptions() -> io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(*signal, interrupted.clone())?;
    }
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, interrupted.clone())?;
    Ok(interrupted)
}

fn read_tokens(path: &Path) -> Option<u64> {
    // Opening a named pipe would never return.
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    files::text(path, 64).ok()?.trim().parse().ok()
}

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let (group, asked) = (Pid::from_child(&self.0), Instant::now());
            if kill_process_group(group, Signal::TERM).is_ok() {
                while matches!(self.0.try_wait(), Ok(None)) && asked.elapsed() < GRACE {
                    sleep(POLL);
                }
                kill_process_group(group, Signal::KILL).ok();
            }
        }
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
