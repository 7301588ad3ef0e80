//! Anyone can seal a log of their own and ask for it to be verified, whatever numbers it holds.

use engine::*;
use triage::{Progress, Stage};

use crate::support::*;

#[test]
fn a_write_cannot_be_put_off_to_the_end_of_time() {
    let mut bench = Bench::new(MALWARE);
    bench.block("ip", SERVER, 1.0);
    let progress =
        Progress::Paused { stage: Stage::Unsent, wait_ms: i64::MAX, setback: true, detail: String::new() };
    bench.report(Report::Job { approval: Id(1), progress });
    assert_eq!(bench.run.room.jobs().next().unwrap().1.due, bench.run.now + limits::TIME_MS);
}
