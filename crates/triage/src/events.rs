//! An alert's indicators and its OAT detections, brought into one shape.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use vision_one::{Alert, AlertIndicator, Detection, ObjectType, Provider, Severity, parse_time};

/// An indicator is repeated for each of its filters and field names, up to this many of each.
const MAX_COPIES: usize = 3;

/// A filter or pattern that matched, with the events behind it.
#[derive(Default)]
pub struct Finding {
    pub title: String,
    pub at: Option<i64>,
    pub risk: Option<Severity>,
    pub techniques: Vec<String>,
    /// A host's name, or a mailbox.
    pub place: Option<String>,
    pub is_intelligence: bool,
    /// On the same host around the same time, but not part of the alert.
    pub is_context: bool,
    pub events: Vec<Event>,
}

/// One raw event, or all the indicators of one filter.
pub struct Event {
    pub is_mail: bool,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub value: String,
    /// The type of object that the platform or the field's name says this is.
    pub kind: Option<ObjectType>,
    /// The platform picked it out, as an indicator or a highlight.
    pub is_picked: bool,
}

pub fn findings(alert: &Alert, detections: &[Detection]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut by_id = BTreeMap::new();
    let mut by_event = BTreeMap::new();
    for filter in alert.filters() {
        by_id.entry(filter.id.as_str()).or_insert(findings.len());
        for event in filter.matched_events.iter().filter(|event| !event.uuid.is_empty()) {
            by_event.entry(event.uuid.as_str()).or_insert(findings.len());
        }
        let is_mail = filter
            .matched_events
            .iter()
            .any(|event| event.kind.contains("MESSAGE") || event.kind.contains("MAIL"));
        findings.push(Finding {
            title: filter.name.clone(),
            at: parse_time(&filter.matched_date_time),
            techniques: techniques(&filter.mitre_technique_ids),
            events: vec![Event { is_mail, fields: Vec::new() }],
            ..Finding::default()
        });
    }

    // Indicators that name no filter, as in a threat-intelligence alert, share one finding.
    let rest = findings.len();
    let is_intelligence = matches!(alert.provider, Provider::ThreatIntelligence(_));
    let events = vec![Event { is_mail: false, fields: Vec::new() }];
    findings.push(Finding { title: alert.model.clone(), is_intelligence, events, ..Finding::default() });
    let hosts: BTreeMap<String, String> = alert
        .hosts()
        .flat_map(|host| [(host.guid, host.name.clone()), (host.name.clone(), host.name)])
        .collect();
    for indicator in &alert.indicators {
        let ids = indicator.filter_ids.iter().flatten();
        let owners: BTreeSet<usize> =
            ids.filter_map(|id| by_id.get(id.as_str()).copied()).take(MAX_COPIES).collect();
        for owner in if owners.is_empty() { BTreeSet::from([rest]) } else { owners } {
            if let Some(finding) = findings.get_mut(owner) {
                finding.add_indicator(indicator, &hosts);
            }
        }
    }

    for detection in detections {
        match by_event.get(detection.uuid.as_str()).and_then(|owner| findings.get_mut(*owner)) {
            Some(finding) => finding.add_detection(detection),
            None => {
                let title = detection.filters.first().map_or_default(|filter| filter.name.clone());
                let mut finding = Finding { title, is_context: true, ..Finding::default() };
                finding.add_detection(detection);
                findings.push(finding);
            }
        }
    }
    if findings.get(rest).is_some_and(|finding| finding.fields().next().is_none()) {
        findings.remove(rest);
    }
    findings.sort_by_key(|finding| (finding.is_context, finding.at));
    findings
}

impl Finding {
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.events.iter().flat_map(|event| &event.fields)
    }

    fn add_indicator(&mut self, indicator: &AlertIndicator, hosts: &BTreeMap<String, String>) {
        let host = indicator.related_entities.iter().find_map(|entity| match entity {
            vision_one::EntityId::One(id) if !id.is_empty() => hosts.get(id).cloned(),
            _ => None,
        });
        self.place = self.place.take().or(host);
        self.at = self.at.or_else(|| parse_time(indicator.first_seen_date_times.as_ref()?.first()?));
        let names = indicator.field.iter().chain(indicator.fields.iter().flatten().flatten());
        let mut names: Vec<&String> = names.filter(|name| !name.is_empty()).collect();
        if names.is_empty() {
            // A type is not a field, so it must not pass for a sensor's.
            return self.add_picked(&format!("{}Indicator", indicator.kind), indicator);
        }
        // The names that count against a value come first, so that they are never the ones dropped.
        names.sort_by_key(|name| (!is_mail_field(name) && !is_acting_field(name), *name));
        names.dedup();
        names.into_iter().take(MAX_COPIES).for_each(|name| self.add_picked(name, indicator));
    }

    fn add_picked(&mut self, name: &str, indicator: &AlertIndicator) {
        let Some(event) = self.events.first_mut() else { return };
        event.is_mail |= indicator.kind.starts_with("email") || is_mail_field(name);
        event.fields.push(Field::new(name, indicator.value.text(), Some(&indicator.kind)));
    }

    fn add_detection(&mut self, detection: &Detection) {
        let mut fields = Vec::new();
        for filter in &detection.filters {
            self.risk = self.risk.max(Some(filter.risk_level));
            self.techniques = techniques(self.techniques.iter().chain(&filter.mitre_technique_ids));
            for highlight in &filter.highlighted_objects {
                let values = texts(&highlight.value).into_iter();
                fields
                    .extend(values.map(|value| Field::new(&highlight.field, &value, Some(&highlight.kind))));
            }
        }
        for (name, value) in &detection.detail {
            fields.extend(texts(value).into_iter().map(|value| Field::new(name, &value, None)));
        }
        let is_mail = detection.source == "emailActivityData"
            || matches!(detection.entity_type.as_str(), "mailbox" | "messaging")
            || self.events.first().is_some_and(|event| event.is_mail)
            || fields.iter().any(|field| is_mail_field(&field.name));
        let place =
            detection.endpoint.as_ref().map_or(&detection.entity_name, |endpoint| &endpoint.endpoint_name);
        if !place.is_empty() {
            self.place = Some(place.clone());
        }
        self.at = self.at.or(parse_time(&detection.detected_date_time));
        self.events.push(Event { is_mail, fields });
    }
}

impl Field {
    fn new(name: &str, value: &str, picked_as: Option<&str>) -> Self {
        let kind = match (picked_as.unwrap_or_default(), name) {
            ("ip", _) | (_, "dst" | "objectIp") => Some(ObjectType::Ip),
            ("domain", _) | (_, "objectHostName" | "hostName") => Some(ObjectType::Domain),
            ("url", _) | (_, "request" | "mailUrlsRealLink") => Some(ObjectType::Url),
            ("email_sender", _) | (_, "mailFromAddresses") => Some(ObjectType::SenderMailAddress),
            ("file_sha1", _) | (_, "fileHash") => Some(ObjectType::FileSha1),
            ("file_sha256", _) => Some(ObjectType::FileSha256),
            _ if name.ends_with("Sha1") => Some(ObjectType::FileSha1),
            _ if name.ends_with("Sha256") => Some(ObjectType::FileSha256),
            _ => None,
        };
        let name = if picked_as == Some("detection_name") { "malName" } else { name };
        Self { name: name.to_owned(), value: value.to_owned(), kind, is_picked: picked_as.is_some() }
    }
}

/// An ATT&CK technique id, without the version that Trend sometimes puts before it.
pub fn technique(text: &str) -> Option<String> {
    let text = text.to_ascii_uppercase();
    let id = text.split_once(".T").map_or(text.strip_prefix('T'), |(_, id)| Some(id))?;
    let (main, sub) = id.split_once('.').unwrap_or((id, "000"));
    let digits = |part: &str, length| part.len() == length && part.bytes().all(|b| b.is_ascii_digit());
    (digits(main, 4) && digits(sub, 3)).then(|| format!("T{id}"))
}

fn techniques<'a>(ids: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    ids.into_iter().filter_map(|id| technique(id)).filter(|id| seen.insert(id.clone())).take(8).collect()
}

/// Whether the field is about the acting process or its parent, not the event's object.
pub fn is_acting_field(name: &str) -> bool {
    name.starts_with("process") || name.starts_with("parent")
}

fn is_mail_field(name: &str) -> bool {
    name.starts_with("mail") || name.starts_with("attachment") || matches!(name, "msgUuid" | "msgId")
}

fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        other => vec![other.to_string()],
    }
}
