#![cfg(test)]

use serde_json::{Value, json};
use vision_one::{InvestigationResult, MAX_FILE_BYTES, Status, read_alerts};

const DETECTED: &str = include_str!("../../../scenarios/alerts/WB-2026-0601-0001.json");
const SWEPT: &str = include_str!("../../../scenarios/alerts/WB-2026-0601-0009.json");

fn problem(bytes: impl AsRef<[u8]>) -> String {
    read_alerts(bytes.as_ref()).unwrap_err().to_string()
}

#[test]
fn a_current_alert_of_either_provider_is_emitted_as_it_was_read() {
    for text in [DETECTED, SWEPT] {
        assert_eq!(
            json!(read_alerts(text.as_bytes()).unwrap()[0]),
            serde_json::from_str::<Value>(text).unwrap()
        );
    }
}

#[test]
fn every_way_of_saving_gives_the_same_alert() {
    let text = DETECTED.replace("m.okafor", "zoë.日本");
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wanted = read_alerts(text.as_bytes()).unwrap();
    assert_eq!(wanted[0].impact_scope.entities[0].entity_value.text(), "HARBORLINE\\zoë.日本");
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("[{text}]").into_bytes(),
        format!("```json\n{text}```\n").into_bytes(),
        text.replace("\"score\": 78", "\"score\": 78.0").replace("\"id\": 1,", "\"id\": \"1\",").into_bytes(),
        format!(r#"{{"totalCount":1,"count":1,"items":[{text}]}}"#).into_bytes(),
    ] {
        assert_eq!(read_alerts(&bytes).unwrap(), wanted);
    }
    assert_eq!(read_alerts(format!("{DETECTED}{SWEPT}").as_bytes()).unwrap().len(), 2);
}

#[test]
fn an_old_alert_gains_the_fields_that_are_now_required() {
    let old = json!({
        "schemaVersion": "1.4", "id": "WB-1", "model": "Old", "severity": "low", "description": null,
        "investigationStatus": "False Positive", "createdDateTime": "2021-03-01T10:00:00Z",
        "impactScope": { "entities": [{
            "entityType": "host", "entityId": ["10.0.0.1"],
            "entityValue": { "name": "10.0.0.1", "guid": null },
        }] },
        "indicators": [{ "id": 1, "type": "host", "value": { "name": "a", "ips": [], "guid": "" } }],
    });
    let alert = read_alerts(old.to_string().as_bytes()).unwrap().remove(0);
    assert_eq!(
        (alert.status, alert.investigation_result),
        (Status::Closed, InvestigationResult::FalsePositive)
    );
    let emitted = json!(alert);
    assert_eq!(emitted["alertProvider"], "SAE");
    assert_eq!(emitted["impactScope"]["containerCount"], 0);
    assert_eq!(emitted["indicators"][0]["filterIds"], json!([]));
}

#[test]
fn a_refusal_names_its_cause() {
    for (bytes, cause) in [
        (b"".to_vec(), "holds no alert"),
        (br#"{"items":[]}"#.to_vec(), "holds no alert"),
        (b"{\n\"id\": ".to_vec(), "line 2"),
        (b"{\"id\":\"caf\xe9\"}".to_vec(), "Save it as UTF-8"),
        (
            br#"{"error":{"code":"NotFound","message":"Gone"}}"#.to_vec(),
            "error from the API, not an alert: Gone",
        ),
        (format!("[{DETECTED},{{}}]").into_bytes(), "Alert 2: it has no `id`"),
        (DETECTED.replace("\"high\"", "\"grave\"").into_bytes(), "severity: unknown variant `grave`"),
        (DETECTED.replace("WB-2026", "../WB").into_bytes(), "id: expected"),
        (
            DETECTED.replace("\"entities\": [", "\"entities\": \"System.Object[]\", \"x\": [").into_bytes(),
            "-Depth",
        ),
        (format!("[{}0]", "0,".repeat(200)).into_bytes(), "over 200 alerts"),
        (vec![b' '; MAX_FILE_BYTES + 1], "over 2000000 bytes"),
        (format!("[{}0]", "{},".repeat(30_001)).into_bytes(), "over 30000 JSON objects"),
        (vec![b'['; 100_000], "recursion limit"),
    ] {
        assert!(problem(&bytes).contains(cause), "{cause}: {}", problem(&bytes));
    }
}
