//! Alerts, their notes and their detections.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use vision_one::{Alert, AlertUpdate, Note, Status, format_time};

use crate::answer::{self, Answer, empty, error, with_header};
use crate::listing::Listing;
use crate::{Exchange, Tenant};

const MAX_NOTE_CHARACTERS: usize = 500_000;
const HOUR_MS: i64 = 3_600_000;
const TIMES: [&str; 3] = ["createdDateTime", "updatedDateTime", "firstInvestigatedDateTime"];

const ALERTS: Listing = Listing {
    fields: &[
        ("id", "id"),
        ("status", "status"),
        ("investigationStatus", "investigationStatus"),
        ("investigationResult", "investigationResult"),
        ("alertProvider", "alertProvider"),
        ("modelId", "modelId"),
        ("model", "model"),
        ("modelType", "modelType"),
        ("severity", "severity"),
        ("incidentId", "incidentId"),
        ("impactScopeEntityValue", "impactScope.entities.entityValue"),
        ("indicatorValue", "indicators.value"),
    ],
    default_span_ms: Some(24 * HOUR_MS),
    orders: &[
        "id",
        "caseId",
        "status",
        "investigationResult",
        "modelId",
        "model",
        "score",
        "severity",
        "createdDateTime",
        "updatedDateTime",
        "firstInvestigatedDateTime",
    ],
    sizes: &[10],
    counted: true,
    ..Listing::PLAIN
};

const NOTES: Listing = Listing { fields: &[("id", "id"), ("creatorName", "creatorName")], ..Listing::PLAIN };

const DETECTIONS: Listing = Listing {
    fields: &[
        ("uuid", "uuid"),
        ("riskLevel", "filters.riskLevel"),
        ("filterName", "filters.name"),
        ("filterMitreTacticId", "filters.mitreTacticIds"),
        ("filterMitreTechniqueId", "filters.mitreTechniqueIds"),
        ("endpointName", "endpoint.endpointName"),
        ("agentGuid", "endpoint.agentGuid"),
        ("endpointIp", "endpoint.ips"),
        ("productCode", "detail.productCode"),
        ("containerName", "detail.containerName"),
    ],
    time: "detectedDateTime",
    range: ["detectedStartDateTime", "detectedEndDateTime"],
    default_span_ms: Some(HOUR_MS),
    orders: &[],
    cursor: "nextBatchToken",
    counted: true,
    ..Listing::PLAIN
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub alert: Alert,
    pub notes: Vec<Note>,
    /// Rises with every change, so that an ETag never comes back.
    pub revision: u64,
}

impl Tenant {
    pub(crate) fn list_alerts(&self, exchange: &Exchange) -> Answer {
        let time =
            exchange.parameter("dateTimeTarget", |name| TIMES.into_iter().find(|time| *time == name))?;
        let listing = Listing { time: time.unwrap_or(ALERTS.time), ..ALERTS };
        listing.answer(exchange, self.alerts.values().map(|case| &case.alert))
    }

    pub(crate) fn get_alert(&mut self, exchange: &Exchange) -> Answer {
        let case = self.case(exchange)?;
        Ok(with_header(answer::json(200, &case.alert), "ETag", etag(&(&case.alert.id, case.revision))))
    }

    pub(crate) fn update_alert(&mut self, exchange: &Exchange) -> Answer {
        let update: AlertUpdate = exchange.body()?;
        if update == AlertUpdate::default() {
            return Err(error(400, "Give a status or an investigationResult."));
        }
        let case = self.case(exchange)?;
        check_etag(exchange, &(&case.alert.id, case.revision))?;
        let alert = &mut case.alert;
        alert.status = update.status.unwrap_or(alert.status);
        alert.investigation_result = update.investigation_result.unwrap_or(alert.investigation_result);
        alert.investigation_status = match alert.status {
            Status::Open => "New".into(),
            Status::InProgress => "In Progress".into(),
            Status::Closed => "Closed".into(),
        };
        alert.updated_date_time = format_time(exchange.now);
        alert.first_investigated_date_time.get_or_insert_with(|| format_time(exchange.now));
        case.revision += 1;
        Ok(empty(204))
    }

    pub(crate) fn list_notes(&mut self, exchange: &Exchange) -> Answer {
        NOTES.answer(exchange, self.case(exchange)?.notes.iter().rev())
    }

    pub(crate) fn get_note(&mut self, exchange: &Exchange) -> Answer {
        let note = self.note(exchange)?;
        Ok(with_header(answer::json(200, note), "ETag", etag(note)))
    }

    pub(crate) fn add_note(&mut self, exchange: &Exchange) -> Answer {
        let id = self.notes_made + 1;
        let note = Note {
            id,
            content: note_content(exchange)?,
            creator_name: "API".into(),
            created_date_time: format_time(exchange.now),
            ..Note::default()
        };
        self.case(exchange)?.notes.push(note);
        self.notes_made = id;
        Ok(with_header(
            empty(201),
            "Location",
            exchange.link(&format!("workbench/alerts/{}/notes/{id}", exchange.id)),
        ))
    }

    pub(crate) fn update_note(&mut self, exchange: &Exchange) -> Answer {
        let note = self.note(exchange)?;
        check_etag(exchange, note)?;
        note.content = note_content(exchange)?;
        note.last_updated_by = Some("API".into());
        note.last_updated_date_time = Some(format_time(exchange.now));
        Ok(empty(204))
    }

    pub(crate) fn delete_notes(&mut self, exchange: &Exchange) -> Answer {
        // The specification has integers here, and Trend's SDK sends strings.
        let id = |element: &Value| {
            element.get("id").and_then(|id| id.as_u64().or_else(|| id.as_str()?.parse().ok()))
        };
        let ids: Option<Vec<u64>> = exchange.body::<Vec<Value>>()?.iter().map(id).collect();
        let ids = ids.ok_or_else(|| error(400, "Each element needs an id."))?;
        self.case(exchange)?.notes.retain(|note| !ids.contains(&note.id));
        Ok(empty(204))
    }

    pub(crate) fn list_detections(&self, exchange: &Exchange) -> Answer {
        DETECTIONS.answer(exchange, self.detections.values())
    }

    fn case(&mut self, exchange: &Exchange) -> Answer<&mut Case> {
        self.alerts.get_mut(&exchange.id).ok_or_else(|| error(404, "There is no such alert."))
    }

    fn note(&mut self, exchange: &Exchange) -> Answer<&mut Note> {
        let note = self.case(exchange)?.notes.iter_mut().find(|note| Some(note.id) == exchange.note);
        note.ok_or_else(|| error(404, "There is no such note."))
    }
}

fn note_content(exchange: &Exchange) -> Answer<String> {
    let body: Value = exchange.body()?;
    let content = body.get("content").and_then(Value::as_str);
    let content = content.filter(|content| (1..=MAX_NOTE_CHARACTERS).contains(&content.chars().count()));
    content
        .map(str::to_owned)
        .ok_or_else(|| error(400, &format!("content must have 1 to {MAX_NOTE_CHARACTERS} characters.")))
}

/// Forty hex digits without quotes, as in Trend's examples.
fn etag(version: &impl Serialize) -> String {
    wire::sha256_hex(serde_json::to_vec(version).unwrap_or_default()).chars().take(40).collect()
}

fn check_etag(exchange: &Exchange, version: &impl Serialize) -> Answer<()> {
    // An edge that compresses the reply marks its ETag as weak.
    let offered =
        exchange.request.header("if-match").map(|tag| tag.trim_matches('"').trim_start_matches("W/"));
    match offered {
        Some(tag) if tag.trim_matches('"') != etag(version) => {
            Err(error(412, "It has changed since it was read."))
        }
        _ => Ok(()),
    }
}
