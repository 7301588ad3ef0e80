//! Reading the tenant for its operators, and starting runs on its alerts.

use edge::{Outcome, query};
use futures_util::future::join_all;
use operators::Session;
use operators::api::{Connection, Dispatched, Inbox, InboxAlert, NewRuns, Probe, WantedRun};
use serde::de::IgnoredAny;
use vision_one::{Alert, AlertQuery, Error, Status, parse_time};
use wire::{Refusal, clip, plain};
use worker::{Request, Url};

use super::Office;
use crate::quota::DAY_MS;
use crate::rooms;
use crate::triage::{self, Access, Dispatch};

const MAX_AT_ONCE: usize = 10;
const MAX_ALERT_ID_LENGTH: usize = 128;

impl Office {
    /// Tries each kind of read that a run needs.
    pub(super) async fn connection(&self) -> Outcome<Connection> {
        let platform = Access::Real.platform(&self.env)?;
        let client = &platform.client;
        let probe =
            |what, error: Option<Error>| Probe { what, problem: error.map(|error| error.to_string()) };
        let mut probes =
            vec![probe("The API answers", platform.call(&client.check_connectivity()).await.err())];
        if probes.iter().all(|probe| probe.problem.is_none()) {
            let alerts = platform.call(&client.list_alerts(&AlertQuery::default())).await;
            let detections =
                alerts.iter().flat_map(|page| &page.items).find_map(|one| client.list_detections(one));
            probes.push(probe("Workbench alerts", alerts.err()));
            if let Some(call) = detections {
                probes.push(probe("Detections", platform.call(&call).await.err()));
            }
            probes.push(probe("The block list", platform.call(&client.list_blocks()).await.err()));
            probes.push(probe("The exception list", platform.call(&client.list_exceptions()).await.err()));
            probes.push(probe(
                "Response tasks",
                platform.call(&client.list_tasks(edge::now() - DAY_MS)).await.err(),
            ));
        }
        let url = Url::parse(&client.check_connectivity().request.url).ok();
        Ok(Connection { host: url.map_or_default(|url| url.authority().to_owned()), probes })
    }

    pub(super) async fn inbox(&self, request: &Request) -> Outcome<Inbox> {
        let time = |name: &str| {
            let wrong = || Refusal::invalid(format!("{name} must be a time such as 2026-06-01T00:00:00Z"));
            query(request, name).map(|text| parse_time(&text).ok_or_else(wrong)).transpose()
        };
        let end = time("until")?.unwrap_or_else(edge::now);
        let start = time("since")?.unwrap_or(end - 7 * DAY_MS);
        if start > end {
            return Err(Refusal::invalid("since must come before until").into());
        }
        let severities = query(request, "severity").unwrap_or_default();
        let severities = severities.split_terminator(',').map(|name| serde_json::from_value(name.into()));
        let wanted = AlertQuery {
            start: Some(start),
            end: Some(end),
            statuses: vec![Status::Open, Status::InProgress],
            severities: severities.collect::<Result<_, _>>().map_err(Refusal::invalid)?,
        };
        let platform = Access::Real.platform(&self.env)?;
        let mut call = platform.client.list_alerts(&wanted);
        if let Some(cursor) = query(request, "cursor") {
            let next = platform.client.next_page(call, &cursor);
            call = next.map_err(|_| Refusal::invalid("cursor must be one that the inbox gave"))?;
        }
        let page = platform.call(&call).await.map_err(|error| {
            let code =
                if matches!(error, Error::RateLimited { .. }) { "rate_limited" } else { "unavailable" };
            Refusal::new(code, format!("The alerts could not be listed. {error}."), "Try again.")
        })?;
        let listed = |alert: Alert| {
            Ok(InboxAlert {
                run: self.books.latest_run(&alert.id)?.map(|id| self.books.run(&id)).transpose()?.flatten(),
                id: alert.id,
                title: clip(&plain(&alert.model), 200),
                severity: alert.severity,
                created_at: alert.created_date_time,
            })
        };
        let alerts = page.items.into_iter().map(listed).collect::<Outcome<_>>()?;
        Ok(Inbox { alerts, total: page.total_count, cursor: page.next_link })
    }

    /// Each alert has an outcome of its own.
    pub(super) async fn dispatch(
        &self,
        request: &Request,
        session: &Session,
        NewRuns { alerts }: NewRuns,
    ) -> Outcome<Vec<Dispatched>> {
        let is_id = |wanted: &WantedRun| (1..=MAX_ALERT_ID_LENGTH).contains(&wanted.alert_id.len());
        if !(1..=MAX_AT_ONCE).contains(&alerts.len()) || !alerts.iter().all(is_id) {
            return Err(Refusal::invalid(format!("Give the ids of 1 to {MAX_AT_ONCE} alerts")).into());
        }
        let outcome = async |wanted: WantedRun| {
            let (run_id, started, error) = match self.start(request, session, &wanted).await {
                Ok((run_id, started)) => (Some(run_id), started, None),
                Err(fault) => (None, false, Some(fault.into_refusal())),
            };
            Dispatched { alert_id: wanted.alert_id, run_id, started, error }
        };
        Ok(join_all(alerts.into_iter().map(outcome)).await)
    }

    /// The alert is claimed before the first await, so of several requests only one starts a run.
    async fn start(
        &self,
        request: &Request,
        session: &Session,
        wanted: &WantedRun,
    ) -> Outcome<(String, bool)> {
        if let Some(latest) = self.books.latest_run(&wanted.alert_id)?
            && wanted.after.as_ref() != Some(&latest)
        {
            return Ok((latest, false));
        }
        let room_id = edge::new_id('r')?;
        let dispatch = Dispatch {
            room_id: room_id.clone(),
            access: Access::Real,
            alert_id: wanted.alert_id.clone(),
            policy: self.roster()?.settings().1.policy()?,
            operator: Some(session.operator.clone()),
            expected: None,
            note: None,
            name: session.operator.name.clone(),
        };
        self.books.claim(&room_id, &wanted.alert_id)?;
        if let Err(fault) = triage::start(request, &self.env, dispatch).await {
            self.books.drop_claim(&room_id)?;
            return Err(fault);
        }
        // So that the inbox shows it at once. If this fails, the room reports by itself.
        let _ = rooms::tell::<IgnoredAny>(&self.env, &room_id, "check-in", &()).await;
        Ok((room_id, true))
    }
}
