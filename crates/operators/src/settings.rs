use engine::Policy;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use triage::{Profile, TenantKind};
use wire::Refusal;

const MAX_RUN_BUDGET: u32 = 40;
const MAX_DAY_BUDGET: u32 = 1_000;
const MIN_BAR: f64 = 0.5;

/// What operators allow in the tenant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TenantSettings {
    pub read_only: bool,
    /// The tenant's own domains, addresses and CIDR ranges, which are never blocked.
    pub own: Vec<String>,
    /// The confidence that an unattended block needs. With none, every block waits.
    pub bar: Option<f64>,
    /// Unattended blocks in one run, and in the whole tenant over 24 hours.
    pub run_budget: u32,
    pub day_budget: u32,
}

impl TenantSettings {
    pub(crate) fn starting() -> Result<Self, Refusal> {
        let Policy { read_only, bar, run_budget, day_budget, .. } =
            Policy::starting(Profile::new(TenantKind::Real, &[])?);
        Ok(Self { read_only, own: Vec::new(), bar, run_budget, day_budget })
    }

    /// Refuses settings that are out of range.
    pub fn policy(&self) -> Result<Policy, Refusal> {
        let Self { read_only, bar, run_budget, day_budget, ref own } = *self;
        if bar.is_some_and(|bar| !(MIN_BAR..=1.0).contains(&bar)) {
            return Err(Refusal::invalid(format!("The bar must be between {MIN_BAR} and 1")));
        }
        if bar.is_some() && own.is_empty() {
            return Err(Refusal::invalid("List the tenant's own domains and ranges before setting a bar"));
        }
        if run_budget > MAX_RUN_BUDGET || day_budget > MAX_DAY_BUDGET {
            return Err(Refusal::invalid(format!(
                "A budget is at most {MAX_RUN_BUDGET} blocks for a run and {MAX_DAY_BUDGET} for a day"
            )));
        }
        Ok(Policy { profile: Profile::new(TenantKind::Real, own)?, read_only, bar, run_budget, day_budget })
    }
}
