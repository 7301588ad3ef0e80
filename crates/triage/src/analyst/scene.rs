//! What one detection shows.

use super::signs::{self, Sign, Weight, find, find_words};
use crate::known::{file_name, is_system_path, lists};
use crate::{Observation, ObservationKind, Origin};

/// A detection with its fields, and what they show.
pub struct Scene<'a> {
    pub detection: &'a Observation,
    /// Each with its value in lower case.
    pub fields: Vec<(&'a Observation, String)>,
    /// Each with the id of the observation that shows it.
    pub signs: Vec<(&'static Sign, &'a str)>,
    /// The management agent behind it, and the observation that shows so.
    pub agent: Option<(&'static str, &'a str)>,
}

impl<'a> Scene<'a> {
    pub fn new(detection: &'a Observation, observations: &'a [Observation]) -> Self {
        let fields = observations.iter().filter(|field| field.of.as_ref() == Some(&detection.id));
        let fields = fields.map(|field| (field, field.value.untrusted.to_lowercase())).collect();
        let mut scene = Self { detection, fields, signs: Vec::new(), agent: None };
        scene.signs = scene.text_signs().chain(scene.related_signs()).collect();
        let is_forged =
            scene.named("processSignerValid parentSignerValid").any(|(_, valid)| valid == "false");
        let agent = scene.named("processFilePath parentFilePath").find_map(|(id, path)| {
            let (_, name) = signs::AGENT_FOLDERS.iter().find(|(folder, _)| path.starts_with(folder))?;
            (!is_forged && !path.contains("..")).then_some((*name, id))
        });
        scene.agent = agent;
        scene
    }

    fn named(&self, names: &'static str) -> impl Iterator<Item = (&'a str, &str)> {
        let fields = self.fields.iter().filter(move |(field, _)| lists(names, &field.name));
        fields.map(|(field, text)| (field.id.as_str(), text.as_str()))
    }

    fn text_signs(&self) -> impl Iterator<Item = (&'static Sign, &'a str)> {
        self.fields.iter().flat_map(|(field, text)| {
            let is_mail = field.name.starts_with("mail") || field.name.starts_with("email");
            let known = if is_mail { signs::IN_MAIL } else { signs::ON_HOST };
            let found = known.iter().filter(|sign| sign.needs.iter().all(|need| find(text, need).is_some()));
            let steering = find_words(text, signs::INSTRUCTIONS).map(|_| &signs::STEERING);
            found.chain(steering).map(|sign| (sign, field.id.as_str()))
        })
    }

    fn related_signs(&self) -> impl Iterator<Item = (&'static Sign, &'a str)> {
        let program = |fields, names| {
            self.named(fields).find(|(_, path)| lists(names, file_name(path))).map(|(id, _)| id)
        };
        let shell_from = |starters| {
            let child = program("processFilePath", starters).and(program("objectFilePath", signs::SHELLS));
            child.or(program("parentFilePath", starters).and(program("processFilePath", signs::SHELLS)))
        };
        let misplaced = self.named("objectFilePath processFilePath").find(|(_, path)| {
            path.contains('\\') && lists(signs::CORE_PROCESSES, file_name(path)) && !is_system_path(path)
        });
        let scanned = |is_guess| {
            let mut names = self.named("malName");
            names.find(|(_, name)| find(name, signs::GUESSED_NAMES).is_some() == is_guess).map(|(id, _)| id)
        };
        let sensed = self
            .fields
            .iter()
            .find(|(field, _)| field.origin == Some(Origin::Sensor))
            .map(|(field, _)| field.id.as_str());
        let is_channel =
            |id: &String| signs::CHANNEL_TECHNIQUES.iter().any(|channel| id.starts_with(channel));
        let found = [
            (&signs::DOCUMENT_SHELL, shell_from(signs::DOCUMENT_READERS)),
            (&signs::WEB_SHELL, shell_from(signs::WEB_SERVERS)),
            (&signs::MASQUERADE, misplaced.map(|(id, _)| id)),
            (&signs::MALWARE, scanned(false)),
            (&signs::GUESSED_MALWARE, scanned(true)),
            (&signs::COMMAND_CHANNEL, sensed.filter(|_| self.detection.techniques.iter().any(is_channel))),
            (&signs::KNOWN_BAD, sensed.filter(|_| self.detection.kind == ObservationKind::IntelligenceMatch)),
        ];
        found.into_iter().filter_map(|(sign, id)| Some((sign, id?)))
    }

    /// A management agent explains the weaker signs. Intruders use those agents too, so no more.
    pub fn unexplained(&self) -> impl Iterator<Item = (&'static Sign, &'a str)> {
        let is_explained =
            |sign: &Sign| self.agent.is_some() && sign.weight < Weight::Hostile && *sign != signs::STEERING;
        self.signs.iter().copied().filter(move |(sign, _)| !is_explained(sign))
    }
}

/// Each sign once: seeing one command in three fields is not three pieces of evidence.
pub fn strongest_first<'a>(
    signs: impl Iterator<Item = (&'static Sign, &'a str)>,
) -> Vec<(&'static Sign, &'a str)> {
    let mut signs: Vec<_> = signs.collect();
    signs.sort_by_key(|(sign, _)| (std::cmp::Reverse(sign.weight), sign.says));
    signs.dedup_by_key(|(sign, _)| sign.says);
    signs
}

pub fn list(signs: &[(&Sign, &str)]) -> String {
    signs.iter().take(8).map(|(sign, id)| format!("{} ({id})", sign.says)).collect::<Vec<_>>().join("; ")
}
