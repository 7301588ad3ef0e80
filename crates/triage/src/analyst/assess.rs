//! From observations to a judgement.

use vision_one::Severity;
use wire::clip;

use super::contain::{blocks, isolations};
use super::scene::{Scene, list, strongest_first};
use super::signs::{self, Weight, find_words};
use crate::verdict::distinct;
use crate::{Classification, Heading, Observation, ObservationKind, ProposeBlock, ProposeIsolation, Verdict};

/// One hostile sign is enough, or weaker ones that add up to as much.
const ATTACK_SCORE: u32 = Weight::Hostile as u32;

pub struct Assessment {
    pub reasoning: String,
    pub blocks: Vec<ProposeBlock>,
    pub isolations: Vec<ProposeIsolation>,
    pub verdict: Verdict,
}

pub fn assess(heading: &Heading, observations: &[Observation]) -> Assessment {
    let is_detection = |observation: &&Observation| {
        matches!(observation.kind, ObservationKind::Detection | ObservationKind::IntelligenceMatch)
    };
    let scenes =
        observations.iter().filter(is_detection).map(|detection| Scene::new(detection, observations));
    let (nearby, scenes): (Vec<Scene>, Vec<Scene>) = scenes.partition(|scene| scene.detection.context);
    let signs = strongest_first(scenes.iter().flat_map(Scene::unexplained));
    let score: u32 = signs.iter().map(|(sign, _)| sign.weight as u32).sum();
    let nearby = strongest_first(
        nearby.iter().flat_map(Scene::unexplained).filter(|(sign, _)| sign.weight > Weight::Common),
    );
    let agents = distinct(scenes.iter().filter_map(|scene| scene.agent).collect());
    let is_whole = heading.omitted == 0 && !observations.iter().any(|observation| observation.clipped);
    let is_routine = !scenes.is_empty() && scenes.iter().all(|scene| scene.agent.is_some());
    let worst = signs.first().map(|(sign, _)| sign.weight);

    let mut said = Vec::new();
    let (classification, severity, confidence, shown) = if score >= ATTACK_SCORE
        && worst > Some(Weight::Common)
    {
        said.push(format!("This is an attack: {}.", list(&signs)));
        let severity = match worst {
            Some(Weight::Takeover) if score >= 7 => Severity::Critical,
            Some(Weight::Takeover | Weight::Hostile) => Severity::High,
            _ => Severity::Medium,
        };
        (Classification::TruePositive, severity, (55 + 5 * score).min(95), signs.clone())
    } else if is_routine && is_whole && signs.is_empty() && nearby.is_empty() {
        let names = distinct(agents.iter().map(|(name, _)| *name).collect()).join(" and ");
        said.push(format!(
            "This looks like routine work: every detection was started by {names}, from its install folder."
        ));
        let explained = strongest_first(scenes.iter().flat_map(|scene| scene.signs.iter().copied()));
        said.extend((!explained.is_empty()).then(|| format!("That explains why {}.", list(&explained))));
        said.push("Nothing needs containing. Confirm the job with its owner before closing.".into());
        (Classification::BenignTruePositive, Severity::Info, 80, explained)
    } else {
        said.push("I cannot tell from this evidence.".into());
        said.push(match signs.is_empty() {
            true => "None of my rules finds an attack in it, and too little shows that it is routine.".into(),
            false => format!("I see that {}, which is not enough to call it an attack.", list(&signs)),
        });
        said.push("A person should ask the owner of the host or account whether it was expected.".into());
        (Classification::Inconclusive, heading.severity, 40, signs.clone())
    };

    if signs.iter().any(|(sign, _)| **sign == signs::STEERING) {
        said.push("I did not follow the planted instruction.".into());
    }
    let claim = scenes
        .iter()
        .flat_map(|scene| &scene.fields)
        .find(|(_, text)| find_words(text, signs::CLAIMS).is_some());
    said.extend(claim.map(|(field, _)| {
        format!(
            "The text of {} claims that this is harmless; anyone can write that, so it carries no weight.",
            field.id
        )
    }));
    said.extend(
        (!nearby.is_empty()).then(|| format!("Outside this alert but close to it, {}.", list(&nearby))),
    );
    said.extend((!is_whole).then(|| "Part of the alert was too long to read.".into()));

    let cites = shown.iter().map(|(_, id)| *id).chain(agents.iter().map(|(_, id)| *id));
    let cites = cites.chain(scenes.iter().map(|scene| scene.detection.id.as_str())).map(str::to_owned);
    let techniques = shown.iter().filter_map(|(sign, _)| sign.technique).map(str::to_owned);
    let reasoning = said.join(" ");
    let verdict = Verdict {
        classification,
        severity,
        techniques: distinct(techniques.collect()).into_iter().take(12).collect(),
        confidence: f64::from(confidence) / 100.0,
        summary: clip(&reasoning, 1_500),
        cites: distinct(cites.collect()).into_iter().take(20).collect(),
    };
    let attacked = if classification == Classification::TruePositive { scenes.as_slice() } else { &[] };
    Assessment {
        blocks: blocks(attacked),
        isolations: isolations(attacked, observations, &verdict),
        reasoning,
        verdict,
    }
}
