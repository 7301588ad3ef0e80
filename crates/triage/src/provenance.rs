//! Who put a value in the alert: a sensor of the platform, or possibly the attacker.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vision_one::{Alert, Host, Indicator, ObjectType, refang};
use wire::{Refusal, plain};

use crate::Profile;
use crate::events::{Event, Field, Finding, is_acting_field};
use crate::known::{self, file_name, is_system_path, lists};

/// The fields in which a sensor records where a connection went.
const DESTINATIONS: &str = "dst objectIp objectHostName hostName request";
/// The malware scanner's fields for the file it detected.
const SCANNED_HASHES: &str = "fileHash fileHashSha256";
/// The file that an event was about. Often it is just the program that was started.
const OBJECT_HASHES: &str = "objectFileHashSha1 objectFileHashSha256";
const MAX_HOSTS: usize = 32;
const MAX_SIGHTINGS: usize = 48;
const MAX_SIGHTING_LENGTH: usize = 512;

/// Where a value came from. When it came from several places the later variant wins, so those
/// after `Sensor` overrule a sensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ValueOrigin")]
pub enum Origin {
    Unseen,
    OtherEvent,
    OtherField,
    UndetectedFile,
    Sensor,
    SharedHost,
    OwnHost,
    SystemFile,
    ActingProcess,
    Mail,
}

/// What the gate needs to know about an alert. Small enough to keep in a room's state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grounds {
    sightings: Vec<(Indicator, Origin)>,
    /// The hosts in the alert's impact scope: the only ones that can be isolated.
    pub hosts: Vec<Host>,
    /// The ids are `o1` up to this.
    pub observation_count: usize,
}

impl Origin {
    /// The only origin that allows an unattended block.
    pub fn is_sensor(self) -> bool {
        self == Self::Sensor
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Sensor => {
                "A sensor saw it in this alert, as a connection's destination or the detected file's hash."
            }
            Self::Unseen => {
                "No sensor is known to have seen it in this alert. Text in an alert is the \
                 attacker's to choose."
            }
            Self::OtherEvent => "It was seen near this alert, but not in one of the alert's own events.",
            Self::OtherField => {
                "The alert has it, but not as a connection's destination or the detected file's hash."
            }
            Self::UndetectedFile => "It is the hash of a file that the platform did not detect as malware.",
            Self::SharedHost => "The connection went to a protected or shared service, which others use too.",
            Self::OwnHost => "It belongs to one of the alert's own hosts.",
            Self::SystemFile => "It is the hash of a system program or a validly signed one.",
            Self::ActingProcess => "It is the hash of the acting or parent process, which is often innocent.",
            Self::Mail => "It comes from a mail, or from following one, so the sender could choose it.",
        }
    }
}

impl Grounds {
    pub(crate) fn new(alert: &Alert, origins: BTreeMap<Indicator, Origin>, observation_count: usize) -> Self {
        let mut sightings: Vec<_> = origins
            .into_iter()
            .filter(|(indicator, _)| indicator.value().len() <= MAX_SIGHTING_LENGTH)
            .collect();
        sightings.sort_by_key(|(_, origin)| !origin.is_sensor());
        sightings.truncate(MAX_SIGHTINGS);

        // A name is shown on the approval card and sent to the platform, so it is kept whole or not at all.
        let is_tidy = |text: &str, limit| text.len() <= limit && plain(text) == text;
        let mut hosts = Vec::new();
        for mut host in alert.hosts().filter(|host| is_tidy(&host.name, 255) && is_tidy(&host.guid, 36)) {
            host.ips.retain(|ip| Indicator::exact(ObjectType::Ip, ip).is_some());
            host.ips.truncate(8);
            if hosts.len() < MAX_HOSTS
                && !(host.name.is_empty() && host.guid.is_empty())
                && !hosts.contains(&host)
            {
                hosts.push(host);
            }
        }
        Self { sightings, hosts, observation_count }
    }

    pub fn origin(&self, indicator: &Indicator) -> Origin {
        self.sightings
            .iter()
            .find(|(seen, _)| seen == indicator)
            .map_or(Origin::Unseen, |(_, origin)| *origin)
    }

    /// The one host of the alert with this name, GUID or address.
    pub fn host(&self, wanted: &str) -> Result<&Host, Refusal> {
        let is_wanted = |known: &String| !known.is_empty() && known.eq_ignore_ascii_case(wanted.trim());
        let mut found = self
            .hosts
            .iter()
            .filter(|host| [&host.name, &host.guid].into_iter().chain(&host.ips).any(is_wanted));
        match (found.next(), found.next()) {
            (Some(host), None) => Ok(host),
            (Some(_), Some(_)) => Err(Refusal::new(
                "ambiguous_host",
                "More than one host in this alert answers to that. Nothing changed.",
                "Name the host by an address that only it has.",
            )),
            (None, _) => Err(Refusal::new(
                "unknown_host",
                "That is not a host in this alert. Nothing changed.",
                "Use the name of a host entity from get_alert.",
            )),
        }
    }

    pub fn has_observation(&self, id: &str) -> bool {
        (1..=self.observation_count).any(|number| id == format!("o{number}"))
    }
}

impl Field {
    pub fn indicator(&self) -> Option<Indicator> {
        Indicator::parse(self.kind?, &self.value).ok()
    }
}

/// The origin of every value in the findings that could go on the block list.
pub fn origins(alert: &Alert, findings: &[Finding], profile: &Profile) -> BTreeMap<Indicator, Origin> {
    let mail = findings.iter().flat_map(|finding| &finding.events).filter(|event| event.is_mail);
    let mailed: BTreeSet<String> =
        mail.flat_map(|event| &event.fields).flat_map(|field| mentions(&field.value)).collect();
    let endpoints = findings.iter().flat_map(Finding::fields).filter(|field| field.name == "endpointIp");
    let own: BTreeSet<Indicator> = (alert.hosts().flat_map(|host| host.ips.into_iter().chain([host.name])))
        .chain(endpoints.map(|field| field.value.clone()))
        .filter_map(|name| Indicator::parse(ObjectType::Domain, &name).ok())
        .collect();

    let mut origins = BTreeMap::new();
    let mut protected = BTreeMap::new();
    for (finding, event) in
        findings.iter().flat_map(|finding| finding.events.iter().map(move |event| (finding, event)))
    {
        let values: Vec<_> =
            event.fields.iter().filter_map(|field| Some((field, field.indicator()?))).collect();
        let hosts = values
            .iter()
            .filter(|(field, _)| lists(DESTINATIONS, &field.name))
            .filter_map(|(_, value)| value.host());
        let hosts: BTreeSet<Indicator> = hosts.collect();
        // A name and the address it led to stand or fall together: whoever chose the name can point
        // it anywhere, and a shared service's address is as shared as its name.
        let connection =
            if hosts.iter().any(|host| mailed.contains(&owner(host))) {
                Origin::Mail
            } else if hosts.into_iter().filter(|host| host.kind() == ObjectType::Domain).any(|host| {
                *protected.entry(host).or_insert_with_key(|host| profile.protection(host).is_some())
            }) {
                Origin::SharedHost
            } else {
                Origin::Sensor
            };
        let (scanned, object) = file_origins(event);

        for (field, indicator) in values {
            let host = indicator.host();
            let origin = match (&host, field.name.as_str()) {
                _ if event.is_mail || mailed.contains(&owner(&indicator)) => Origin::Mail,
                (Some(host), _) if own.contains(host) => Origin::OwnHost,
                (Some(_), name)
                    if lists(DESTINATIONS, name) && indicator.kind() != ObjectType::SenderMailAddress =>
                {
                    connection
                }
                (None, name) if is_acting_field(name) => Origin::ActingProcess,
                (None, name) if lists(SCANNED_HASHES, name) => scanned,
                (None, name) if lists(OBJECT_HASHES, name) => object,
                _ => Origin::OtherField,
            };
            let origin = if finding.is_context && origin.is_sensor() { Origin::OtherEvent } else { origin };
            origins
                .entry(indicator)
                .and_modify(|known: &mut Origin| *known = origin.max(*known))
                .or_insert(origin);
        }
    }
    origins
}

/// The origins of a scanner's hash and of an object's hash in this event. A system program copied
/// under a new name keeps its hash, so an object counts only when the platform called it malware.
fn file_origins(event: &Event) -> (Origin, Origin) {
    let values = |names| {
        event
            .fields
            .iter()
            .filter(move |field| lists(names, &field.name))
            .map(|field| field.value.to_lowercase())
    };
    let is_system = |path: String| is_system_path(&path) || lists(known::SYSTEM_PROGRAMS, file_name(&path));
    let is_signed = values("objectSignerValid").any(|valid| valid == "true");
    if is_signed || values("objectFilePath objectName fullPath filePath filePathName fileName").any(is_system)
    {
        return (Origin::SystemFile, Origin::SystemFile);
    }
    let is_detected =
        values("malName").any(|name| !name.is_empty()) && values("objectFilePath").next().is_some();
    (Origin::Sensor, if is_detected { Origin::Sensor } else { Origin::UndetectedFile })
}

/// What a value is compared by: its registered domain, its address, or the hash itself.
fn owner(indicator: &Indicator) -> String {
    let host = indicator.host().unwrap_or_else(|| indicator.clone());
    let registered = psl::domain_str(host.value()).filter(|_| host.kind() == ObjectType::Domain);
    registered.unwrap_or(host.value()).to_owned()
}

/// The owners of everything that free text could be naming, however it is spelled.
fn mentions(text: &str) -> Vec<String> {
    let text = refang(&plain(text).to_lowercase());
    // Links inside links are percent-encoded, as by mail gateways that rewrite them.
    let decoded: String = url::form_urlencoded::parse(text.as_bytes())
        .map(|(name, value)| format!("{name} {value} "))
        .collect();
    let names = decoded.split(|c: char| !(c.is_alphanumeric() || ".-_。．｡".contains(c)));
    let addresses = decoded
        .split(|c: char| !(c.is_ascii_hexdigit() || ":.".contains(c)))
        .filter(|word| word.contains(':'));
    let words: BTreeSet<&str> =
        names.chain(addresses).map(|word| word.trim_matches(['.', '-', '_'])).collect();
    let read = |word| {
        let hash = [ObjectType::FileSha1, ObjectType::FileSha256]
            .into_iter()
            .find_map(|kind| Indicator::exact(kind, word));
        hash.or_else(|| Indicator::parse(ObjectType::Domain, word).ok())
    };
    words.into_iter().filter(|word| word.len() >= 4).filter_map(read).map(|value| owner(&value)).collect()
}
