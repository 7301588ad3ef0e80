//! Starting a run: choosing its tenant, reading the alert from it, and opening the room.

use edge::Outcome;
use engine::api::{AlertFile, CreatedRun, FoundAlert, NewRun, SampleSummary};
use engine::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use triage::samples::{self, Expected, Sample};
use triage::{Case, Profile};
use vision_one::{Alert, MAX_FILE_BYTES, read_alerts};
use wire::{Refusal, Token, clip, plain};
use worker::{Env, Request, Response};

use super::model::analyst;
use super::tenant::{self, Access};
use crate::quota::{self, Quota};
use crate::room::{self, Opening};
use crate::{origin, rooms};

/// A run on an alert that is already in its tenant. A real tenant's runs start here too.
pub struct Dispatch {
    pub room_id: String,
    pub access: Access,
    pub alert_id: String,
    pub policy: Policy,
    pub operator: Option<Operator>,
    pub expected: Option<Expected>,
    pub note: Option<String>,
    pub name: String,
}

/// What an earlier run's room tells whoever commands it.
#[derive(Serialize, Deserialize)]
pub struct Earlier {
    pub tenant_id: String,
    pub alert_id: String,
    pub expected: Option<Expected>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Credentials {
    tenant_id: String,
    write_token: String,
}

pub fn samples() -> impl Iterator<Item = SampleSummary> {
    samples::ids().filter_map(samples::get).map(|Sample { alert, .. }| SampleSummary {
        id: alert.id,
        title: alert.model,
        modes: vec![Mode::Triage],
        severity: alert.severity,
    })
}

pub async fn create(mut request: Request, env: &Env) -> Outcome<Response> {
    let new: NewRun = edge::json_body(&edge::body(&mut request, MAX_FILE_BYTES).await?)?;
    let (sample, expected) = match (&new.alert_id, &new.alert, &new.again) {
        (Some(id), None, None) => {
            (Some(samples::get(id).ok_or_else(|| no_sample(id))?), samples::expected(id))
        }
        (None, Some(alert), None) => {
            quota::take(&request, env, Quota::CHECKS).await?;
            (Some(pick(read_alerts(alert.get().as_bytes())?, None)?), None)
        }
        (None, None, Some(_)) if new.continue_in.is_none() => (None, None),
        _ => {
            return Err(
                Refusal::invalid("Give one of alertId, alert and again; again needs no continueIn").into()
            );
        }
    };
    simulate(&request, env, new, sample, expected).await
}

pub async fn create_from_file(mut request: Request, env: &Env) -> Outcome<Response> {
    let body = edge::body(&mut request, MAX_FILE_BYTES).await?;
    quota::take(&request, env, Quota::CHECKS).await?;
    let alerts = read_alerts(&body)?;
    let query = |name| edge::query(&request, name);
    let alert = pick(alerts, query("alertId").as_deref())?;
    simulate(&request, env, NewRun { name: query("name"), ..NewRun::default() }, Some(alert), None).await
}

pub async fn read_file(mut request: Request, env: &Env) -> Outcome<Response> {
    let body = edge::body(&mut request, MAX_FILE_BYTES).await?;
    quota::take(&request, env, Quota::CHECKS).await?;
    let found = |alert: Alert| FoundAlert {
        alert: json!(alert),
        title: clip(&plain(&alert.model), 200),
        id: alert.id,
        severity: alert.severity,
        created_at: alert.created_date_time,
    };
    edge::json(200, &AlertFile { alerts: read_alerts(&body)?.into_iter().map(found).collect() })
}

/// Whatever comes from a visitor goes into a simulated tenant, and so can never touch a real one.
async fn simulate(
    request: &Request,
    env: &Env,
    new: NewRun,
    sample: Option<Sample>,
    expected: Option<Expected>,
) -> Outcome<Response> {
    let note = new.note.as_deref().map(plain).filter(|note| !note.is_empty());
    if note.as_ref().is_some_and(|note| note.chars().count() > limits::RUN_NOTE) {
        return Err(
            Refusal::invalid(format!("note must be at most {} characters long", limits::RUN_NOTE)).into()
        );
    }
    quota::take(request, env, Quota::RUNS).await?;
    let earlier = match new.again.or(new.continue_in) {
        Some(token) => Some(earlier(env, &token).await?),
        None => None,
    };
    let organisation = samples::organisation();
    let mut seed = match &sample {
        Some(Sample { alert, detections }) => json!({ "alerts": [alert], "detections": detections }),
        None => json!({}),
    };
    if let Some(seed) = seed.as_object_mut().filter(|_| earlier.is_none()) {
        seed.insert("exceptions".into(), json!(organisation.exceptions));
    }
    let path = earlier.as_ref().map(|earlier| format!("/{}/alerts", earlier.tenant_id));
    let Credentials { tenant_id, write_token } =
        tenant::fill(env, path.as_deref().unwrap_or_default(), &seed).await?;
    let (alert_id, expected) = match (sample, earlier) {
        (None, Some(earlier)) => (earlier.alert_id, earlier.expected),
        (sample, _) => (sample.map_or_default(|sample| sample.alert.id), expected),
    };
    let dispatch = Dispatch {
        room_id: edge::new_id('r')?,
        access: Access::Simulated { tenant_id, token: write_token, shared: path.is_some() },
        alert_id,
        policy: Policy::starting(Profile::new(TenantKind::Simulated, &organisation.own_domains)?),
        operator: None,
        expected,
        note,
        name: new.name.unwrap_or_default(),
    };
    edge::json(201, &start(request, env, dispatch).await?)
}

pub async fn start(request: &Request, env: &Env, dispatch: Dispatch) -> Outcome<CreatedRun> {
    let Dispatch { room_id, access, alert_id, policy, operator, expected, note, name } = dispatch;
    let analyst = analyst(env).await?;
    let dossier = access.platform(env)?.dossier(&alert_id).await.map_err(|error| {
        let code = if matches!(error, vision_one::Error::Rejected { status: 404, .. }) {
            "not_found"
        } else {
            "unavailable"
        };
        Refusal::new(
            code,
            format!("The alert could not be read, so no run was started. {error}"),
            "Try again.",
        )
    })?;
    let mut profile = policy.profile.clone();
    profile.exceptions = dossier.exceptions;
    let case = Case::new(&dossier.alert.value, &dossier.detections, &profile);
    let alert = AlertSetup { case, etag: dossier.alert.etag, policy, analyst, note, expected, operator };
    let setup = Setup {
        format: FORMAT,
        rules: RULES,
        room_id,
        origin: origin::public(request, env),
        salt: edge::random_hex()?,
        mode: Mode::Triage,
        clock: ClockKind::Live,
        approver: Approver::Commander,
        tenant: if matches!(access, Access::Real) { TenantKind::Real } else { TenantKind::Simulated },
        name,
        facilitated: false,
        waiting_room: false,
        subject: Subject::Alert(Box::new(alert)),
    };
    let opening = Opening { setup, metered: quota::applies(request, env), access: Some(access) };
    let room = rooms::open(env, &opening).await?;
    Ok(CreatedRun { run_id: room.room_id.clone(), room })
}

async fn earlier(env: &Env, token: &str) -> Outcome<Earlier> {
    let room =
        Token::parse(token).filter(|token| token.object.starts_with('r')).ok_or_else(room::unauthorized)?;
    rooms::tell(env, room.object, "tenant", &token).await
}

fn pick(alerts: Vec<Alert>, wanted: Option<&str>) -> Result<Sample, Refusal> {
    let count = alerts.len();
    let alert = alerts.into_iter().find(|alert| wanted.map_or(count == 1, |id| alert.id == id));
    let alert = alert.ok_or_else(|| {
        let message = match wanted {
            Some(_) => "The file has no alert with that id. Nothing was created.".to_owned(),
            None => format!("That holds {count} alerts, and a run takes one. Nothing was created."),
        };
        Refusal::new(
            "invalid_input",
            message,
            "List them with POST /api/alerts/read, and send the one you want.",
        )
    })?;
    Ok(Sample { alert, detections: Vec::new() })
}

fn no_sample(id: &str) -> Refusal {
    let message = format!("There is no sample alert \"{}\". Nothing was created.", clip(&plain(id), 64));
    Refusal::new("not_found", message, "Take an id from GET /api/scenarios.")
}
