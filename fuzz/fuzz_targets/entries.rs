//! A mode, then one log entry to a line, replayed without a look at its hash. Anyone can seal a log
//! of their own and ask for it to be verified, so the hashes that stop `records` protect nothing.
#![no_main]

use engine::Command;
use engine::record::Entry;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((rehearsal, lines)) = fuzz::open(input) else { return };
    let mut room = rehearsal.room;
    for entry in lines.filter_map(|line| serde_json::from_str::<Entry>(line).ok()) {
        if let Command::Observe(sighting) = &entry.command
            && room.simulate_reading(&sighting.request).is_err()
        {
            continue;
        }
        if let Ok(executed) = room.execute(entry.actor, &entry.command, entry.at) {
            room.patch(&executed.events);
        }
    }
    fuzz::show(&room);
});
