//! An alert and its detections, as numbered observations of a bounded size.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vision_one::{
    Alert, Detection, Indicator, ObjectType, Provider, Severity, TextOrHost, format_time, parse_time,
};
use wire::graph::KillChain;
use wire::{Refusal, Untrusted, clip, plain};

use crate::events::{self, Field, Finding};
use crate::{DATA_BUDGET, Grounds, Origin, Profile, json_size, kill_chain, provenance};

pub(crate) const MAX_ENTITIES: usize = 40;
const MAX_OBSERVATIONS: usize = 250;
const MAX_OBSERVATION_BYTES: usize = 60_000;
const MAX_VALUE_CHARACTERS: usize = 1_500;
/// With the first, these hold the longest command line that Windows takes.
const MAX_CONTINUATIONS: usize = 21;
/// A raw event has some eighty fields. Those shown end in one of these, or were picked out.
const TELLING_FIELDS: &str = "Cmd Path FileName fileName Signer SignerValid User malName actResult dpt \
    RegistryKeyHandle RegistryValue RegistryData RawDataStr Subject Addresses Link Header Body ruleName \
    eventName";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Case {
    pub heading: Heading,
    pub grounds: Grounds,
    pub observations: Vec<Observation>,
    pub kill_chain: KillChain,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Heading {
    pub id: String,
    pub title: Untrusted,
    pub description: Untrusted,
    pub severity: Severity,
    pub score: i64,
    pub created_at: String,
    pub observation_count: usize,
    /// Observations left out of the alert's own events, because it is too large.
    pub omitted: usize,
    /// The same for nearby events, which are the first to go.
    pub omitted_context: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ObservationKind {
    Entity,
    Detection,
    IntelligenceMatch,
    Field,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "AlertObservation")]
pub struct Observation {
    pub id: String,
    pub kind: ObservationKind,
    /// An entity's type or a field's name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub value: Untrusted,
    /// The detection that a field belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<String>,
    /// Set when the value could go on the block list.
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub object_type: Option<ObjectType>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub addresses: Vec<String>,
    /// The host or mailbox where a detection was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<Untrusted>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub risk: Option<Severity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub techniques: Vec<String>,
    /// A detection near the alert that is not part of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub context: bool,
    /// The value was too long. Its rest follows at the end of the list, if there is room.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub clipped: bool,
}

/// The `data` of `get_alert`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AlertPage {
    /// On the first page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alert: Option<Heading>,
    pub observations: Vec<Observation>,
    /// The id of the first observation that did not fit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
}

impl Case {
    /// `detections` may include others from the alert's hosts: they are shown as context, and
    /// vouch for nothing. Origins are judged on the whole text, before any of it is cut.
    pub fn new(alert: &Alert, detections: &[Detection], profile: &Profile) -> Self {
        let findings = events::findings(alert, detections);
        let origins = provenance::origins(alert, &findings, profile);

        let mut list = List {
            omitted: alert.impact_scope.entities.len().saturating_sub(MAX_ENTITIES),
            ..List::default()
        };
        for entity in alert.impact_scope.entities.iter().take(MAX_ENTITIES) {
            let mut observation =
                observation(ObservationKind::Entity, &entity.entity_type, entity.entity_value.text(), 255);
            if let TextOrHost::Host(host) = &entity.entity_value {
                let addresses = host.ips.iter().filter_map(|ip| Indicator::exact(ObjectType::Ip, ip));
                observation.addresses = addresses.take(8).map(|ip| ip.value().to_owned()).collect();
            }
            list.push(observation, false);
        }
        findings.iter().for_each(|finding| list.push_finding(finding, &origins));
        // Last, so that a long value cannot push other evidence out.
        for piece in std::mem::take(&mut list.continuations) {
            list.fit(piece);
        }

        let description = match &alert.provider {
            Provider::DetectionModel(model) => model.description.clone(),
            Provider::ThreatIntelligence(report) => {
                let campaign = report.campaign.as_deref().unwrap_or("none named");
                format!("Matched threat intelligence from {}. Campaign: {campaign}.", report.created_by)
            }
        };
        let heading = Heading {
            id: alert.id.clone(),
            title: untrusted(&alert.model, 200),
            description: untrusted(&description, 600),
            severity: alert.severity,
            // Canonical JSON holds no integer beyond 2^53.
            score: alert.score.clamp(0, 1_000_000),
            created_at: format_time(parse_time(&alert.created_date_time).unwrap_or_default()),
            observation_count: list.observations.len(),
            omitted: list.omitted,
            omitted_context: list.omitted_context,
        };
        Self {
            heading,
            grounds: Grounds::new(alert, origins, list.observations.len()),
            observations: list.observations,
            kill_chain: kill_chain::draw(alert, &findings),
        }
    }

    /// As much as fits one result, from `cursor` on.
    pub fn page(&self, cursor: Option<&str>) -> Result<AlertPage, Refusal> {
        let cursor = cursor.filter(|cursor| !cursor.is_empty());
        let start = cursor
            .map_or(Some(0), |id| self.observations.iter().position(|observation| observation.id == id));
        let start = start.ok_or_else(|| {
            Refusal::new(
                "invalid_input",
                "That is not a cursor of this alert.",
                "Call get_alert without a cursor.",
            )
        })?;
        let alert = cursor.is_none().then(|| self.heading.clone());
        let mut size = json_size(&alert);
        let mut page = AlertPage { alert, observations: Vec::new(), cursor: None };
        for observation in self.observations.iter().skip(start) {
            size += json_size(observation) + 1;
            if size > DATA_BUDGET {
                page.cursor = Some(observation.id.clone());
                break;
            }
            page.observations.push(observation.clone());
        }
        Ok(page)
    }
}

#[derive(Default)]
struct List {
    observations: Vec<Observation>,
    /// The rest of each clipped field.
    continuations: Vec<Observation>,
    bytes: usize,
    omitted: usize,
    omitted_context: usize,
}

impl List {
    fn push_finding(&mut self, finding: &Finding, origins: &BTreeMap<Indicator, Origin>) {
        let kind = if finding.is_intelligence {
            ObservationKind::IntelligenceMatch
        } else {
            ObservationKind::Detection
        };
        let detection = Observation {
            on: finding.place.as_deref().map(|place| untrusted(place, 255)),
            at: finding.at.map(format_time),
            risk: finding.risk,
            techniques: finding.techniques.clone(),
            context: finding.is_context,
            ..observation(kind, "", &finding.title, 200)
        };
        let of = self.push(detection, finding.is_context);
        let mut seen = BTreeSet::new();
        for field in
            finding.fields().filter(|field| is_telling(field) && seen.insert((&field.name, &field.value)))
        {
            let indicator = field.indicator();
            let observation = Observation {
                of: of.clone(),
                object_type: indicator.as_ref().map(Indicator::kind),
                origin: indicator.and_then(|indicator| origins.get(&indicator).copied()),
                ..observation(ObservationKind::Field, &field.name, &field.value, MAX_VALUE_CHARACTERS)
            };
            let clipped = observation.clipped;
            if let Some(id) = self.push(observation, finding.is_context).filter(|_| clipped) {
                let pieces = continuations(&id, &field.value).into_iter();
                self.continuations.extend(pieces.map(|piece| Observation { of: of.clone(), ..piece }));
            }
        }
    }

    fn push(&mut self, observation: Observation, is_context: bool) -> Option<String> {
        let id = self.fit(observation);
        *(if is_context { &mut self.omitted_context } else { &mut self.omitted }) +=
            usize::from(id.is_none());
        id
    }

    /// Once one observation is refused all later ones are, so no field is left without its detection.
    fn fit(&mut self, mut observation: Observation) -> Option<String> {
        let id = format!("o{}", self.observations.len() + 1);
        observation.id.clone_from(&id);
        self.bytes += json_size(&observation);
        if self.bytes > MAX_OBSERVATION_BYTES || self.observations.len() == MAX_OBSERVATIONS {
            return None;
        }
        self.observations.push(observation);
        Some(id)
    }
}

/// What the observation `id` left out of `value`, in pieces.
fn continuations(id: &str, value: &str) -> Vec<Observation> {
    let rest: Vec<char> = plain(value).chars().skip(MAX_VALUE_CHARACTERS - 1).collect();
    let count = rest.len().div_ceil(MAX_VALUE_CHARACTERS);
    let piece = |(index, piece): (usize, &[char])| Observation {
        value: Untrusted { untrusted: piece.iter().collect() },
        clipped: index + 1 < count,
        ..observation(ObservationKind::Field, &format!("rest_of_{id}"), "", 0)
    };
    rest.chunks(MAX_VALUE_CHARACTERS).take(MAX_CONTINUATIONS).enumerate().map(piece).collect()
}

fn is_telling(field: &Field) -> bool {
    let is_known = TELLING_FIELDS.split_whitespace().any(|ending| field.name.ends_with(ending));
    !field.value.is_empty() && (field.is_picked || field.kind.is_some() || is_known)
}

fn observation(kind: ObservationKind, name: &str, value: &str, limit: usize) -> Observation {
    // A name is not wrapped as untrusted, so it is held to the shape of an identifier.
    let is_identifier = name.len() <= 40 && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
    Observation {
        id: String::new(),
        kind,
        name: if is_identifier { name } else { "other" }.to_owned(),
        value: untrusted(value, limit),
        clipped: plain(value).chars().count() > limit,
        of: None,
        object_type: None,
        origin: None,
        addresses: Vec::new(),
        on: None,
        at: None,
        risk: None,
        techniques: Vec::new(),
        context: false,
    }
}

pub(crate) fn untrusted(text: &str, limit: usize) -> Untrusted {
    Untrusted { untrusted: clip(&plain(text), limit) }
}
