//! The picture of an alert: its entities, whom they talked to, and the detections in order.

use vision_one::{Alert, EntityId, ObjectType, TextOrHost, format_time, parse_time};
use wire::graph::{Edge, KillChain, Node, Step};
use wire::{clip, plain};

use crate::case::MAX_ENTITIES;
use crate::events::Finding;

const MAX_NODES: usize = 60;
const MAX_EDGES: usize = 120;
const MAX_STEPS: usize = 60;

pub fn draw(alert: &Alert, findings: &[Finding]) -> KillChain {
    let mut drawing = Drawing::default();
    drawing.chain.network.label = clip(&plain(&alert.model), 120);
    drawing.add_entities(alert);
    let created = parse_time(&alert.created_date_time).unwrap_or_default();
    for finding in findings.iter().filter(|finding| !finding.is_context).take(MAX_STEPS) {
        drawing.add_finding(finding, created);
    }
    drawing.chain.steps.sort_by(|a, b| a.timestamp.cmp(&b.timestamp));
    drawing.chain
}

#[derive(Default)]
struct Drawing {
    chain: KillChain,
    /// Each name, id and address, with the id of the node that answers to it.
    aliases: Vec<(String, String)>,
}

impl Drawing {
    fn add_entities(&mut self, alert: &Alert) {
        let entities = || alert.impact_scope.entities.iter().take(MAX_ENTITIES);
        for entity in entities() {
            let kind = match entity.entity_type.as_str() {
                "host" => "host",
                "account" | "cloudIdentity" => "account",
                "emailAddress" => "mail",
                _ => "service",
            };
            let Some(node) = self.node(entity.entity_value.text(), kind) else { continue };
            let mut aliases = ids(&entity.entity_id).to_vec();
            if let TextOrHost::Host(host) = &entity.entity_value {
                aliases.extend(host.ips.iter().chain([&host.guid]).cloned());
            }
            self.aliases.extend(aliases.into_iter().take(16).map(|alias| (alias, node.clone())));
        }
        for entity in entities() {
            for related in entity.related_entities.iter().flat_map(ids).take(MAX_ENTITIES) {
                self.edge(self.find(entity.entity_value.text()), self.find(related));
            }
        }
    }

    fn add_finding(&mut self, finding: &Finding, created: i64) {
        let first = || self.chain.network.nodes.first().map(|node| node.id.clone());
        let place = match &finding.place {
            Some(name) => self.node(name, "host"),
            None => first().or_else(|| self.node("Unnamed host", "host")),
        };
        let Some(place) = place else { return };
        let contacts: Vec<_> =
            finding.fields().take(200).filter_map(|field| Some((field, field.indicator()?))).collect();
        for (field, indicator) in contacts {
            let is_sender = indicator.kind() == ObjectType::SenderMailAddress;
            let name = if is_sender { Some(indicator) } else { indicator.host() };
            let other =
                name.and_then(|name| self.node(name.value(), if is_sender { "mail" } else { "external" }));
            if is_sender || field.name == "src" {
                self.edge(other, Some(place.clone()));
            } else {
                self.edge(Some(place.clone()), other);
            }
        }
        self.chain.steps.push(Step {
            node_id: place,
            timestamp: format_time(finding.at.unwrap_or(created)),
            technique: finding.techniques.first().cloned(),
            label: Some(clip(&plain(&finding.title), 120)),
            dwell_ms: None,
        });
    }

    fn find(&self, name: &str) -> Option<String> {
        let found =
            self.aliases.iter().find(|(alias, _)| !alias.is_empty() && alias.eq_ignore_ascii_case(name));
        found.map(|(_, node)| node.clone())
    }

    fn node(&mut self, name: &str, kind: &str) -> Option<String> {
        let count = self.chain.network.nodes.len();
        if !name.is_empty() && count < MAX_NODES && self.find(name).is_none() {
            let id = format!("n{}", count + 1);
            self.aliases.push((name.to_owned(), id.clone()));
            self.chain.network.nodes.push(Node {
                id,
                name: Some(clip(&plain(name), 80)),
                kind: Some(kind.into()),
            });
        }
        self.find(name)
    }

    fn edge(&mut self, source: Option<String>, target: Option<String>) {
        let Some((source, target)) = source.zip(target).filter(|(source, target)| source != target) else {
            return;
        };
        let edges = &mut self.chain.network.edges;
        let joins =
            |edge: &Edge| [&edge.source, &edge.target].iter().all(|end| **end == source || **end == target);
        if edges.len() < MAX_EDGES && !edges.iter().any(joins) {
            edges.push(Edge { source, target });
        }
    }
}

fn ids(id: &EntityId) -> &[String] {
    match id {
        EntityId::One(id) => std::slice::from_ref(id),
        EntityId::Many(ids) => ids,
    }
}
