//! Making a room, and passing requests to one.

use edge::Outcome;
use engine::api::NewRoom;
use engine::*;
use scenario::format::Kind;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wire::{Refusal, Token};
use worker::{Env, Method, Request, Response};

use crate::quota::{self, Quota};
use crate::room::{self, Opening};
use crate::{origin, scenarios};

/// A scenario file, even if JSON escapes much of it.
const MAX_CREATION_BYTES: usize = 3 * scenario::MAX_FILE_BYTES;
/// Canonical JSON holds whole numbers exactly only below this.
const SEED_LIMIT: u64 = 1 << 53;

pub async fn create(mut request: Request, env: &Env) -> Outcome<Response> {
    let mut new: NewRoom = edge::json_body(&edge::body(&mut request, MAX_CREATION_BYTES).await?)?;
    let listed = match (&new.scenario, &new.source) {
        (Some(id), None) if ::triage::samples::ids().any(|sample| sample == id) => {
            let message = "That is an alert, not a drill. Nothing was created.";
            return Err(
                Refusal::new("invalid_input", message, "Send it as alertId to POST /api/runs.").into()
            );
        }
        (Some(id), None) => Some(library::find(id).ok_or_else(|| {
            let message = format!(
                "There is no scenario \"{}\". Nothing was created.",
                wire::clip(&wire::plain(id), 64)
            );
            Refusal::new("not_found", message, "Take an id from GET /api/scenarios.")
        })?),
        (None, Some(_)) => None,
        _ => return Err(Refusal::invalid("Give either scenario or source").into()),
    };
    quota::take(&request, env, Quota::ROOMS).await?;
    let text = match listed {
        Some(entry) => entry.text.to_owned(),
        None => {
            let source = new.source.take().unwrap_or_default().trim_start_matches('\u{feff}').to_owned();
            scenarios::validate(&source).map(|()| source)?
        }
    };
    let opening = Opening {
        setup: drill_setup(new, text, origin::public(&request, env))?,
        metered: quota::applies(&request, env),
        access: None,
    };
    edge::json(201, &open(env, &opening).await?)
}

pub async fn open(env: &Env, opening: &Opening) -> Outcome<api::CreatedRoom> {
    tell(env, &opening.setup.room_id, "open", opening).await
}

/// One of the routes that only this Worker and other rooms can reach.
pub async fn tell<T: DeserializeOwned>(env: &Env, id: &str, what: &str, body: &impl Serialize) -> Outcome<T> {
    let request = edge::request(
        Method::Post,
        &format!("https://room/internal/{what}"),
        None,
        Some(&serde_json::to_vec(body)?),
    )?;
    edge::reply_of(edge::to_object(env, "ROOMS", id, request).await?).await
}

pub async fn forward(mut request: Request, env: &Env, id: &str) -> Outcome<Response> {
    let body = edge::body(&mut request, room::MAX_MESSAGE_BYTES).await?;
    if !Token::is_id(id) || !id.starts_with('r') {
        return Err(room::no_room().into());
    }
    edge::to_object(env, "ROOMS", id, edge::with_body(&request, &body)?).await
}

fn drill_setup(new: NewRoom, text: String, origin: String) -> Outcome<Setup> {
    let scenario = scenarios::shared(&text)?;
    let variants = scenario.variants.len().max(1) as u64;
    let random = u64::from_le_bytes(edge::random_bytes()?) % (SEED_LIMIT / 2);
    let seed = match (new.seed, new.variant.map(u64::from)) {
        (None, None) => random,
        (Some(seed), None) if seed < SEED_LIMIT => seed,
        (None, Some(variant)) if variant < variants => random - random % variants + variant,
        _ => {
            return Err(Refusal::invalid(format!(
                "Give a seed below 2^53, or a variant below {variants}, but not both"
            ))
            .into());
        }
    };
    let mode = new.mode.unwrap_or(if scenario.kind == Kind::Security { Mode::Coached } else { Mode::Team });
    if !matches!(mode, Mode::Team | Mode::Coached) {
        return Err(Refusal::invalid("A scenario plays in team or coached mode").into());
    }
    let (approver, facilitated) = (new.approver.unwrap_or_default(), new.facilitated.unwrap_or_default());
    let live = mode == Mode::Team && approver == Approver::Commander;
    Ok(Setup {
        format: FORMAT,
        rules: RULES,
        room_id: edge::new_id('r')?,
        origin,
        salt: edge::random_hex()?,
        mode,
        clock: new.clock.unwrap_or(if live { ClockKind::Live } else { ClockKind::Stepped }),
        approver,
        tenant: TenantKind::Simulated,
        name: new.name.unwrap_or_default(),
        facilitated,
        waiting_room: new.waiting_room.unwrap_or(facilitated),
        subject: Subject::Drill(DrillSetup {
            scenario: text,
            seed,
            // A facilitator is shown the answer, which is as good as choosing it.
            seed_chosen: new.seed.is_some() || new.variant.is_some() || facilitated,
        }),
    })
}
