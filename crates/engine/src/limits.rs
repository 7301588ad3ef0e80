//! What keeps a room's state small and its log finite.

pub const SEATS: usize = 50;
/// Seats that left keep their names on the board, so they are counted too.
pub const SEATS_EVER: usize = 200;
pub const HYPOTHESES: usize = 20;
/// Withdrawn ones included.
pub const HYPOTHESES_EVER: usize = 60;
pub const REBUTTALS: usize = 200;
/// Reasons given for votes, over the whole board.
pub const RATIONALES: usize = 500;
pub const MITIGATIONS: usize = 40;
pub const OPEN_APPROVALS: usize = 10;
/// Older settled approvals, observations and guidance remain in the log.
pub const APPROVALS_KEPT: usize = 60;
pub const OBSERVATIONS_KEPT: usize = 100;
pub const GUIDANCE_KEPT: usize = 20;
pub const DEEDS: usize = 100;
pub const NOTES: usize = 100;
pub const MESSAGES: usize = 20;
/// Past this, a room can only be ended and exported.
pub const EVENTS: u32 = 100_000;

/// Some 4,000 years. A forged record can name any time, and sums of times must not overflow.
pub const TIME_MS: i64 = 1 << 47;
pub const ACTIVE_MS: i64 = 5 * 60_000;
/// How long a request waits for the commander.
pub const REQUEST_MS: i64 = 10 * 60_000;
/// How long an approval lasts once given.
pub const APPROVAL_MS: i64 = 60_000;
/// The longest that a tool call waits.
pub const WAIT_SECONDS: u32 = 45;
/// How long an unused room is kept.
pub const RETENTION_DAYS: i64 = 90;
/// How long a request waits in triage, where the next shift may be the one to decide.
pub const TRIAGE_REQUEST_MS: i64 = 24 * 60 * 60_000;

/// A run's actions, refused ones included. An agent cannot use up the room that a person needs,
/// and nobody can use up the room for undoing.
pub const AGENT_ORDERS: usize = 40;
pub const ORDERS: usize = 80;
pub const ORDERS_WITH_UNDOS: usize = 240;
pub const VERDICTS: usize = 20;
pub const RUN_NOTE: usize = 1_000;
/// How often a room can seat the deployment's model.
pub const MODELS: usize = 3;
pub const TURN_CALLS: usize = 16;
pub const CALL_INPUT_BYTES: usize = 12_000;
pub const RUN_CALLS: usize = 120;
/// How often an analyst that ends its turn without a verdict is asked for one.
pub const NUDGES: u32 = 2;
