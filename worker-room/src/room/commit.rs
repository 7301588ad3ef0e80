//! Storing what the engine did, and telling everyone.

use edge::Outcome;
use engine::answer::Reply;
use engine::view::View;
use engine::{Actor, Command, Event, Executed, Logged};

use super::host::{Host, Live};
use super::repeats::{Key, Stage};
use super::sockets::patch_frame;

/// Waking replays at most this many entries.
const SNAPSHOT_EVERY: u32 = 128;

/// What an entry changed in the view.
struct Patch {
    /// Missing when it changed nothing.
    text: Option<String>,
    is_news: bool,
}

impl Patch {
    fn of(live: &Live, seq: u32, events: &[Logged]) -> Outcome<Self> {
        let patch = live.room.patch(events);
        let changed = patch != View { seq, ..View::default() };
        let text = changed.then(|| serde_json::to_string(&patch)).transpose()?;
        Ok(Self { text, is_news: !patch.feed.is_empty() })
    }
}

impl Host {
    pub fn execute(&self, live: &mut Live, actor: Actor, command: &Command) -> Outcome<Reply> {
        let executed = live.room.execute(actor, command, edge::now())?;
        self.commit(live, executed)
    }

    /// Stores an entry and tells everyone. Nothing sent leaves the object before the write is durable.
    pub(super) fn commit(&self, live: &mut Live, executed: Executed) -> Outcome<Reply> {
        let Executed { seq, entry, events, reply } = executed;
        let patch = Patch::of(live, seq, &events)?;
        self.store.append(seq, entry, patch.text.as_deref())?;
        self.follow(live, seq, &events, patch).map(|()| reply)
    }

    /// The same, unless the key was used before. The room in memory is then ahead of its log.
    pub(super) fn commit_once(
        &self,
        live: &mut Live,
        Executed { seq, entry, events, .. }: Executed,
        key: &Key,
        stage: &Stage,
    ) -> Outcome<bool> {
        let patch = Patch::of(live, seq, &events)?;
        if !self.store.append_once(seq, entry, patch.text.as_deref(), key, stage)? {
            return Ok(false);
        }
        self.follow(live, seq, &events, patch).map(|()| true)
    }

    /// All that follows from a stored entry.
    fn follow(&self, live: &mut Live, seq: u32, events: &[Logged], patch: Patch) -> Outcome<()> {
        // An ended room always has a whole snapshot, so later rules never replay its ending.
        if seq % SNAPSHOT_EVERY == SNAPSHOT_EVERY - 1 || live.room.state().ended {
            self.store.put_snapshot(live.room.state())?;
        }
        if let Some(text) = patch.text {
            self.broadcast(&patch_frame(&text));
        }
        self.publish_trace(live);
        for logged in events {
            match &logged.event {
                Event::Observed { observation, request } => {
                    self.store.note_observation(*observation, request)?
                }
                Event::Left { seat } => self.revoke_seat(*seat)?,
                _ => {}
            }
        }
        if patch.is_news {
            live.news = seq;
            self.announce();
        }
        Ok(())
    }
}
