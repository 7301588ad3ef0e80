#![cfg(test)]

mod analyst;
mod case;
mod protection;
mod provenance;

use serde_json::{Value, json};
use triage::{Case, Indicator, ObjectType, Profile, TenantKind, samples};
use vision_one::{Alert, Detection};

fn profile(kind: TenantKind) -> Profile {
    let own = ["harborline.example", "eu.harborline-group.com", "45.60.0.0/22"].map(String::from);
    let mut profile = Profile::new(kind, &own).unwrap();
    profile.exceptions =
        samples::organisation().exceptions.into_iter().map(|exception| exception.object).collect();
    profile
}

fn value(kind: ObjectType, text: &str) -> Indicator {
    Indicator::parse(kind, text).unwrap()
}

/// A case with one matched filter for each raw event, on the host `ws-1`.
fn case_of(details: &[Value]) -> Case {
    let filter = |n: usize| {
        let id = n.to_string();
        json!({ "id": id, "name": "Filter", "matchedEvents": [{ "uuid": id }] })
    };
    let host = json!({ "name": "ws-1", "ips": ["192.0.2.1"] });
    let alert: Alert = serde_json::from_value(json!({
        "id": "WB-1", "model": "Test", "severity": "high", "createdDateTime": "2026-06-01T00:00:00Z",
        "impactScope": { "entities": [{ "entityType": "host", "entityValue": host }] },
        "matchedRules": [{ "matchedFilters": (0..details.len()).map(filter).collect::<Vec<_>>() }],
    }))
    .unwrap();
    let detection = |(n, detail): (usize, &Value)| Detection {
        uuid: if detail.get("unrelated").is_some() { "other".into() } else { n.to_string() },
        detail: detail.as_object().unwrap().clone(),
        ..Detection::default()
    };
    Case::new(
        &alert,
        &details.iter().enumerate().map(detection).collect::<Vec<_>>(),
        &profile(TenantKind::Simulated),
    )
}

fn sample(id: &str) -> Case {
    let sample = samples::get(id).unwrap();
    Case::new(&sample.alert, &sample.detections, &profile(TenantKind::Simulated))
}
