//! Anyone can seal a log of their own and ask for it to be verified, whatever numbers it holds.

use engine::*;
use scenario::{Query, ReadRequest, Window};

use crate::support::*;

#[test]
fn an_entry_cannot_take_a_room_to_the_end_of_time() {
    let mut room = war_room().room;
    room.execute(Actor::person(COMMANDER), &Command::Touch, i64::MAX).unwrap();
    assert_eq!(room.state().at, limits::TIME_MS);
}

#[test]
fn a_reading_needs_a_moment_that_the_world_can_have() {
    let read = |at_ms| {
        let query =
            Query::Logs { service: "storefront-api".into(), window: Window::Day, filter: String::new() };
        war_room().room.simulate_reading(&ReadRequest { query, at_ms, deeds: 0 }).is_ok()
    };
    assert_eq!([-1, 0, limits::TIME_MS, i64::MAX].map(read), [false, true, true, false]);
}
