//! A mode, then one socket frame to a line. Even ids are the person's, and odd ones the agent's.
#![no_main]

use engine::api::ClientFrame;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((mut room, lines)) = fuzz::open(input) else { return };
    room.patches = Some(Vec::new());
    for frame in lines.filter_map(|line| serde_json::from_str::<ClientFrame>(line).ok()) {
        let id = frame.id.and_then(|id| id.as_u64()).unwrap_or_default();
        let actor = if id.is_multiple_of(2) { fuzz::PERSON } else { fuzz::AGENT };
        fuzz::call(&mut room, actor, &frame.name.unwrap_or_default(), frame.args.unwrap_or_default());
        room.pass(1_000);
    }
    fuzz::show(&room.room);
});
