//! The engine inside its object: loading it, and waking it on time.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::{Rc, Weak};

use edge::{Fault, Outcome, Sql};
use engine::SeatId;
use engine::view::View;
use futures_channel::oneshot;
use serde_json::json;
use worker::{Env, State};

use super::access::Meter;
use super::peers::Peers;
use super::presence::Presence;
use super::store::{Meta, Store};
use crate::scenarios;

/// An evicted object's Rust memory is freed late or never, so an isolate unloads its own rooms.
const MAX_LOADED_ROOMS: usize = 500;
const MAX_WAITERS: usize = 500;
/// How soon the alarm takes over an effect whose request died.
const EFFECT_TAKEOVER_MS: i64 = 3_000;
const FEED_ENTRIES: u32 = 80;

type Slot = RefCell<Option<Box<Live>>>;

thread_local! {
    static LOADED: RefCell<VecDeque<Weak<Slot>>> = RefCell::default();
}

pub struct Host {
    pub state: State,
    pub env: Env,
    pub store: Store,
    pub driver: crate::triage::Driver,
    pub tie: crate::operator::Tie,
    pub(super) peers: Peers,
    pub(super) presence: Presence,
    /// Until when one caller is carrying out the pending effect.
    pub(super) effect_lease: Cell<i64>,
    live: Rc<Slot>,
    /// When the alarm is set for, if this instance has set it.
    armed: Cell<Option<i64>>,
    waiters: RefCell<Vec<oneshot::Sender<()>>>,
}

/// What is in memory while a room is loaded. All of it can be dropped at any await.
pub struct Live {
    pub room: engine::Room,
    pub meta: Meta,
    /// The latest entry that put a line in the feed.
    pub news: u32,
    /// The `news` that each seat's agent was last told of.
    pub(super) told: BTreeMap<SeatId, u32>,
    pub(super) meter: Meter,
    /// Whether keys are looked up before their commands run. See [`super::repeats`].
    pub(super) has_met_repeat: bool,
}

impl Live {
    pub(super) fn new(room: engine::Room, meta: Meta) -> Self {
        Self { room, meta, news: 0, told: BTreeMap::new(), meter: Meter::default(), has_met_repeat: false }
    }
}

impl Host {
    pub(super) fn new(state: State, env: Env) -> Self {
        Self {
            store: Store(Sql(state.storage().sql())),
            state,
            env,
            driver: Default::default(),
            tie: Default::default(),
            peers: Peers::default(),
            presence: Presence::default(),
            effect_lease: Cell::new(0),
            live: Rc::default(),
            armed: Cell::new(None),
            waiters: RefCell::default(),
        }
    }

    /// Works on the room as it is now, with every deadline met. Calls do not nest.
    pub fn with<T>(&self, work: impl FnOnce(&mut Live) -> Outcome<T>) -> Outcome<T> {
        self.with_stored(|live| {
            let now = edge::now();
            self.drop_lost_connections(live)?;
            while let Some(executed) = live.room.tick(now) {
                self.commit(live, executed)?;
            }
            self.review_presence(live, now)?;
            let done = work(live);
            self.arm(live, now)?;
            done
        })
    }

    /// The same, but as the log left it.
    pub fn with_stored<T>(&self, work: impl FnOnce(&mut Live) -> Outcome<T>) -> Outcome<T> {
        let mut slot =
            self.live.try_borrow_mut().map_err(|_| Fault::Broken("the room is already in use".into()))?;
        let live = match &mut *slot {
            Some(live) => live,
            empty => empty.insert(self.load()?),
        };
        let done = work(live);
        // Memory may be ahead of a write that failed.
        if let Err(Fault::Broken(cause)) = &done {
            edge::log("room_failed", json!({ "room": live.room.state().room_id, "cause": cause }));
            *slot = None;
        }
        done
    }

    /// Forgets a command that ran in memory and proved to be a repeat.
    pub(super) fn wind_back(&self, live: &mut Live) -> Outcome<()> {
        live.room = self.read_room()?;
        live.has_met_repeat = true;
        Ok(())
    }

    /// What the caller is told. A failure is logged under this room.
    pub fn refusal(&self, fault: Fault) -> wire::Refusal {
        fault.into_refusal_in(&edge::Ids { request: None, room: self.id().ok() })
    }

    /// The view with its latest feed, and the lines that the rubric points to.
    pub fn view(&self, live: &Live) -> Outcome<View> {
        Ok(View { feed: self.feed(live, FEED_ENTRIES)?, ..live.room.view() })
    }

    pub(super) fn feed(&self, live: &Live, entries: u32) -> Outcome<Vec<engine::view::FeedItem>> {
        self.store.feed(entries, &live.room.state().drill.rubric.values().copied().collect::<Vec<_>>())
    }

    /// Waits for the next line in the feed. False if none came by `until`.
    pub async fn news(&self, until: i64) -> bool {
        let (sender, receiver) = oneshot::channel();
        {
            let mut waiters = self.waiters.borrow_mut();
            waiters.retain(|waiter| !waiter.is_canceled());
            if waiters.len() >= MAX_WAITERS {
                return false;
            }
            waiters.push(sender);
        }
        let Ok(ms) = u64::try_from(until - edge::now()) else { return false };
        edge::within(ms, receiver).await.is_some()
    }

    pub fn announce(&self) {
        for waiter in self.waiters.take() {
            // A waiter that timed out is gone.
            let _ = waiter.send(());
        }
    }

    pub(super) async fn wake(self: &Rc<Self>) -> Outcome<()> {
        self.armed.set(None);
        if !self.store.exists()? {
            return Ok(());
        }
        self.drive()?;
        self.ping_listeners();
        if self.with(|live| self.is_abandoned(live))? {
            return self.delete().await;
        }
        self.carry_out_effects().await
    }

    pub(super) fn unload(&self) {
        self.live.take();
        self.armed.set(None);
    }

    fn load(&self) -> Outcome<Box<Live>> {
        if !self.store.exists()? {
            return Err(super::no_room().into());
        }
        Ok(self.register(Live::new(self.read_room()?, self.store.get("meta")?.unwrap_or_default())))
    }

    fn read_room(&self) -> Outcome<engine::Room> {
        let mut room = engine::Room::new(&self.store.setup()?, scenarios::shared)?;
        if let Some(snapshot) = self.store.snapshot()? {
            room.restore(snapshot);
        }
        for entry in self.store.entries(room.state().entries, u32::MAX)? {
            room.resume(&serde_json::from_str(&entry)?).map_err(Fault::Broken)?;
        }
        Ok(room)
    }

    /// Takes on a room that was just stored, without reading it back.
    pub(super) fn adopt(&self, live: Live) {
        self.live.replace(Some(self.register(live)));
    }

    fn register(&self, live: Live) -> Box<Live> {
        LOADED.with_borrow_mut(|loaded| {
            loaded.retain(|slot| slot.strong_count() > 0 && slot.as_ptr() != Rc::as_ptr(&self.live));
            loaded.push_back(Rc::downgrade(&self.live));
            if loaded.len() > MAX_LOADED_ROOMS
                && let Some(oldest) = loaded.pop_front().and_then(|slot| slot.upgrade())
                && let Ok(mut oldest) = oldest.try_borrow_mut()
            {
                *oldest = None;
            }
        });
        Box::new(live)
    }

    /// The alarm only ever moves earlier, so most commands write nothing here. One that comes too
    /// soon finds nothing due and sets the next.
    fn arm(&self, live: &Live, now: i64) -> Outcome<()> {
        let effect = live.room.effect().map(|_| (now + EFFECT_TAKEOVER_MS).max(self.effect_lease.get()));
        let Some(due) = [live.room.deadline(), effect, self.driver_due(live, now), self.deleted_at(live)]
            .into_iter()
            .flatten()
            .min()
        else {
            return Ok(());
        };
        // An alarm set for the present moment from its own handler is lost.
        self.wake_by(due.max(now + 1))
    }

    pub(super) fn wake_by(&self, due: i64) -> Outcome<()> {
        if self.armed.get().is_none_or(|armed| due < armed) {
            let date = worker::js_sys::Date::new(&(due as f64).into());
            // Not awaited, so that it commits together with the entry that needs it.
            let _ = self
                .state
                .storage()
                .as_raw()
                .set_alarm(date, worker::js_sys::Object::new())
                .map_err(worker::Error::from)?;
            self.armed.set(Some(due));
        }
        Ok(())
    }
}
