/// A rate limit: `BURST` uses at once, and then one every `REFILL_MS`.
#[derive(Clone, Copy, Default)]
pub struct Allowance<const BURST: i64, const REFILL_MS: i64> {
    full_at: i64,
}

impl<const BURST: i64, const REFILL_MS: i64> Allowance<BURST, REFILL_MS> {
    /// False, and nothing is spent, when none is left.
    pub fn spend(&mut self, now: i64) -> bool {
        let full_at = self.full_at.max(now) + REFILL_MS;
        let allowed = full_at - now <= BURST * REFILL_MS;
        if allowed {
            self.full_at = full_at;
        }
        allowed
    }

    pub fn is_full(self, now: i64) -> bool {
        self.full_at <= now
    }
}
