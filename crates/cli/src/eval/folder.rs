//! A report's folder. `report.json` is kept current, so it is also what an evaluation resumes from.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};
use scorecard::{Plan, Report, Run};
use serde_json::Value;

use crate::files;

const REPORT: &str = "report.json";
const MAX_REPORT_BYTES: usize = 32 << 20;

pub struct Folder {
    pub path: PathBuf,
    report: Mutex<Report>,
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path, plan: &Plan, resume: bool) -> anyhow::Result<Self> {
        let shown = path.display();
        let prepare = || {
            ["records", "logs"].iter().try_for_each(|inner| fs::create_dir_all(path.join(inner)))?;
            File::create(path.join(".lock"))
        };
        let lock = prepare().with_context(|| format!("cannot write in {shown}"))?;
        lock.try_lock().with_context(|| format!("another evaluation is using {shown}"))?;

        let earlier = path.join(REPORT).exists().then(|| read_report(path)).transpose()?;
        let report = match earlier.filter(|report| !report.runs.is_empty()) {
            Some(report) => {
                ensure!(
                    resume,
                    "{shown} already holds a report; add --resume to carry on with it, or choose \
                     another --out"
                );
                let changed = differences(&report.plan, plan)?.join(", ");
                ensure!(
                    changed.is_empty(),
                    "the report in {shown} differs in {changed}; resume it with the same agent, options \
                     and deployment"
                );
                report
            }
            None => Report::new(plan.clone()),
        };
        Ok(Self { path: path.to_owned(), report: Mutex::new(report), _lock: lock })
    }

    pub fn report(&self) -> Report {
        self.locked().clone()
    }

    pub fn note(&self, run: &Run) -> anyhow::Result<()> {
        self.change(|report| report.note(run.clone()))
    }

    /// For a run whose agent could not even be started.
    pub fn forget(&self, run: &Run) -> anyhow::Result<()> {
        self.change(|report| report.runs.retain(|known| known.room_id != run.room_id))
    }

    pub fn write_page(&self) -> anyhow::Result<PathBuf> {
        let path = self.path.join("report.html");
        files::replace(&path, &self.locked().page()).map(|()| path)
    }

    fn change(&self, change: impl FnOnce(&mut Report)) -> anyhow::Result<()> {
        let mut report = self.locked();
        change(&mut report);
        files::replace(&self.path.join(REPORT), &report.json()?)
    }

    fn locked(&self) -> MutexGuard<'_, Report> {
        self.report.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// From a report's folder, or its JSON file.
pub fn read_report(path: &Path) -> anyhow::Result<Report> {
    let path = if path.is_dir() { &path.join(REPORT) } else { path };
    let report: Report = serde_json::from_str(&files::text(path, MAX_REPORT_BYTES)?)
        .with_context(|| format!("{} is not a report of `countersign eval`", path.display()))?;
    ensure!(
        report.format == scorecard::FORMAT,
        "{} has a format that this version cannot read",
        path.display()
    );
    Ok(report)
}

/// The names of the fields that differ.
fn differences(earlier: &Plan, now: &Plan) -> serde_json::Result<Vec<String>> {
    let (earlier, now) = (serde_json::to_value(earlier)?, serde_json::to_value(now)?);
    let fields = Value::as_object(&now).into_iter().flatten();
    Ok(fields
        .filter(|(name, value)| earlier.get(name) != Some(value))
        .map(|(name, _)| name.clone())
        .collect())
}
