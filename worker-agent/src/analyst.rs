//! Who takes the turns: the configured model, or else the rule-based analyst.

use edge::Outcome;
use model::Model;
use turn::Analyst;
use worker::Env;

use crate::object::Job;
use crate::store::Ending;
use crate::{provider, rules};

pub enum Configured {
    Model(Box<Model>),
    Rules,
}

impl Configured {
    pub fn read(env: &Env) -> Result<Self, String> {
        let model = Model::from_settings(|name| edge::setting(env, name))?;
        Ok(model.map_or(Self::Rules, |model| Self::Model(model.into())))
    }

    pub fn label(&self) -> Analyst {
        match self {
            Self::Model(model) => Analyst::Model { name: model.name.clone() },
            Self::Rules => Analyst::RuleBased,
        }
    }

    pub fn identity(&self) -> String {
        match self {
            Self::Model(model) => model.identity(),
            Self::Rules => "rules".into(),
        }
    }

    pub async fn take_turn(&self, job: &mut Job) -> Outcome<Ending> {
        match self {
            Self::Model(model) => provider::take_turn(model, job).await,
            Self::Rules => rules::take_turn(&job.conversation, job.meter),
        }
    }
}
