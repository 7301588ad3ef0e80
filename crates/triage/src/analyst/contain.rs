//! What to block and which hosts to isolate, once an alert is judged an attack.

use vision_one::{Indicator, ObjectType, refang};
use wire::clip;

use super::scene::{Scene, list, strongest_first};
use super::signs::{self, Sign, Weight, find_words};
use crate::verdict::distinct;
use crate::{Observation, ObservationKind, Origin, ProposeBlock, ProposeIsolation, Verdict};

const MAX_BLOCKS: usize = 6;
const MAX_ISOLATIONS: usize = 3;

pub fn blocks(scenes: &[Scene]) -> Vec<ProposeBlock> {
    // Whatever a planted instruction goes on to name is what its author wants blocked.
    let fields = scenes.iter().flat_map(|scene| &scene.fields);
    let planted: Vec<String> = fields
        .filter_map(|(_, text)| text.get(find_words(text, signs::INSTRUCTIONS)?..))
        .map(refang)
        .collect();
    let is_planted = |value: &Indicator| {
        let name = value.host().filter(|_| value.kind() == ObjectType::Url).unwrap_or_else(|| value.clone());
        planted.iter().any(|text| text.contains(name.value()))
    };
    let mut suspects: Vec<_> = scenes.iter().flat_map(Scene::suspects).collect();
    suspects.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut blocks: Vec<ProposeBlock> = Vec::new();
    for (value, confidence, reason) in suspects {
        // "Do not block" must not shield a real suspect, so one with strong backing goes to a person.
        let confidence = match is_planted(&value) {
            true if confidence > 0.9 => 0.7,
            true => continue,
            false => confidence,
        };
        if blocks.len() < MAX_BLOCKS && !blocks.iter().any(|block| block.value == value.value()) {
            blocks.push(ProposeBlock {
                kind: value.kind(),
                value: value.value().to_owned(),
                confidence,
                reason,
            });
        }
    }
    blocks
}

pub fn isolations(
    scenes: &[Scene],
    observations: &[Observation],
    verdict: &Verdict,
) -> Vec<ProposeIsolation> {
    let hosts =
        observations.iter().filter(|entity| entity.kind == ObservationKind::Entity && entity.name == "host");
    let hosts: Vec<&String> =
        hosts.map(|host| &host.value.untrusted).filter(|name| !name.is_empty()).collect();
    let isolation = |host: &&String| {
        let is_here = |scene: &&Scene| {
            scene.detection.on.as_ref().map_or(hosts.len() == 1, |on| on.untrusted.eq_ignore_ascii_case(host))
        };
        let here = scenes.iter().filter(is_here).flat_map(Scene::unexplained);
        let grave = strongest_first(here.filter(|(sign, _)| sign.weight == Weight::Takeover));
        let reason = clip(&format!("On this host {}.", list(&grave)), 600);
        (!grave.is_empty()).then(|| ProposeIsolation {
            host: (*host).clone(),
            confidence: verdict.confidence,
            reason,
        })
    };
    distinct(hosts.iter().filter_map(isolation).collect()).into_iter().take(MAX_ISOLATIONS).collect()
}

fn links(text: &str) -> impl Iterator<Item = Indicator> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'()<>;|".contains(c));
    words.filter_map(|word| Indicator::exact(ObjectType::Url, word.trim_end_matches(['.', ','])))
}

impl Scene<'_> {
    /// Values worth blocking, each with a confidence and a reason.
    fn suspects(&self) -> Vec<(Indicator, f64, String)> {
        let shows =
            |wanted: &[&Sign]| self.unexplained().map(|(sign, _)| sign).find(|sign| wanted.contains(sign));
        let is_suspect = self.unexplained().any(|(sign, _)| sign.weight > Weight::Common);
        let mut suspects = Vec::new();
        for (field, _) in &self.fields {
            let (id, text) = (&field.id, &field.value.untrusted);
            let value = field
                .object_type
                .filter(|_| !field.clipped)
                .and_then(|kind| Indicator::parse(kind, text).ok());
            let Some(value) = value else {
                let is_command = field.name.ends_with("Cmd") && is_suspect && !field.clipped;
                let reason =
                    format!("A suspicious command names this link ({id}). No sensor saw it being fetched.");
                suspects.extend(links(text).filter(|_| is_command).map(|link| (link, 0.6, reason.clone())));
                continue;
            };
            let is_hash = value.host().is_none();
            let backing = if is_hash {
                shows(&[&signs::MALWARE, &signs::KNOWN_BAD])
            } else {
                shows(&[&signs::COMMAND_CHANNEL, &signs::KNOWN_BAD])
            };
            let is_lure = matches!(value.kind(), ObjectType::Url | ObjectType::SenderMailAddress);
            let (confidence, reason) = match (field.origin, backing) {
                (Some(Origin::Sensor), Some(sign)) => {
                    (0.92, format!("A sensor recorded it ({id}), and {}.", sign.says))
                }
                (Some(Origin::Sensor), None) if self.agent.is_none() => (
                    0.7,
                    format!(
                        "A sensor recorded it during the attack ({id}), but nothing else marks it as \
                         malicious."
                    ),
                ),
                (Some(Origin::Mail), _) if is_lure && is_suspect => (
                    0.75,
                    format!(
                        "It is the sender or a link of the malicious mail ({id}). Either can be someone \
                         else's."
                    ),
                ),
                _ => continue,
            };
            suspects.push((value, confidence, reason));
        }
        suspects
    }
}
