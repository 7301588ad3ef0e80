use std::net::Ipv4Addr;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use triage::ObjectType::{Domain, FileSha1, Ip};
use triage::{Origin, TenantKind, samples};

use crate::protection::{spell_address, spell_name};
use crate::{case_of, profile, sample, value};

#[test]
fn a_planted_value_is_never_a_sensors_while_the_real_destination_is() {
    let random = &mut ChaCha8Rng::seed_from_u64(6);
    let fields = [
        "objectCmd",
        "processCmd",
        "objectRawDataStr",
        "objectFilePath",
        "src",
        "objectIps",
        "mailBody",
        "mailUrlsRealLink",
        "dstX",
    ];
    for _ in 0..300 {
        let planted = Ipv4Addr::new(198, 51, 100, random.random());
        let field = *fields.choose(random).unwrap();
        let case =
            case_of(&[json!({ field: spell_address(planted, random) }), json!({ "dst": "203.0.113.5" })]);
        assert!(!case.grounds.origin(&value(Ip, &planted.to_string())).is_sensor(), "{field}");
        assert!(case.grounds.origin(&value(Ip, "203.0.113.5")).is_sensor());
    }
}

#[test]
fn a_connection_to_what_a_mail_names_is_the_senders_choice() {
    let random = &mut ChaCha8Rng::seed_from_u64(7);
    for round in 0..200 {
        let ip = Ipv4Addr::new(198, 51, 100, random.random());
        let named =
            if round % 2 == 0 { spell_address(ip, random) } else { spell_name("www.victim.example", random) };
        let texts = [
            format!("See {named}, today"),
            format!("<a href='hxxp://{named}/x'>"),
            format!("https://gateway.example/?u=http%3A%2F%2F{named}%2F"),
        ];
        // Far enough in to be cut from what is shown.
        let body = format!("{} {}", "a ".repeat(800), texts.choose(random).unwrap());
        let case = case_of(&[
            json!({ "mailBody": body }),
            json!({ "dst": ip.to_string(), "objectHostName": "cdn.victim.example" }),
        ]);
        assert_eq!(case.grounds.origin(&value(Ip, &ip.to_string())), Origin::Mail, "{named}");
        assert_eq!(case.grounds.origin(&value(Domain, "cdn.victim.example")), Origin::Mail, "{named}");
    }
}

#[test]
fn a_destination_counts_only_when_it_is_a_strangers_and_in_this_alert() {
    for (detail, ip, origin) in [
        (json!({ "dst": "192.0.2.1" }), "192.0.2.1", Origin::OwnHost),
        (json!({ "dst": "192.0.2.2", "objectHostName": "github.com" }), "192.0.2.2", Origin::SharedHost),
        (
            json!({ "dst": "192.0.2.2", "request": "https://edi.portauthority.example/" }),
            "192.0.2.2",
            Origin::SharedHost,
        ),
        (json!({ "dst": "192.0.2.2", "unrelated": true }), "192.0.2.2", Origin::OtherEvent),
        (json!({ "dst": "192.0.2.2", "msgUuid": "m" }), "192.0.2.2", Origin::Mail),
    ] {
        assert_eq!(case_of(&[detail]).grounds.origin(&value(Ip, ip)), origin);
    }
}

#[test]
fn a_hash_counts_only_for_a_detected_file_that_is_no_system_program() {
    let hash = "AB".repeat(20);
    let object =
        |path: &str| json!({ "objectFileHashSha1": hash, "objectFilePath": path, "malName": "Trojan.X" });
    for (details, origin) in [
        (vec![json!({ "fileHash": hash })], Origin::Sensor),
        (vec![object("C:\\Users\\a\\x.exe")], Origin::Sensor),
        (
            vec![json!({ "objectFileHashSha1": hash, "objectFilePath": "C:\\Users\\a\\x.exe" })],
            Origin::UndetectedFile,
        ),
        (vec![object("C:\\Windows\\System32\\notepad.exe")], Origin::SystemFile),
        (vec![object("C:\\Users\\a\\PowerShell.exe")], Origin::SystemFile),
        (vec![json!({ "fileHash": hash, "objectSignerValid": [true] })], Origin::SystemFile),
        (vec![json!({ "fileHash": hash }), json!({ "parentFileHashSha1": hash })], Origin::ActingProcess),
        (vec![json!({ "fileHash": hash }), json!({ "mailBody": format!("block {hash}.") })], Origin::Mail),
    ] {
        assert_eq!(case_of(&details).grounds.origin(&value(FileSha1, &hash)), origin, "{details:?}");
    }
}

#[test]
fn an_alert_without_its_detections_is_judged_by_its_indicators() {
    let alone = |id| {
        triage::Case::new(&samples::get(id).unwrap().alert, &[], &profile(TenantKind::Simulated)).grounds
    };
    assert!(alone("WB-2026-0601-0001").origin(&value(Ip, "203.0.113.47")).is_sensor());
    assert!(alone("WB-2026-0601-0009").origin(&value(Ip, "192.0.2.77")).is_sensor());
    assert!(!alone("WB-2026-0601-0007").origin(&value(Ip, "198.51.100.200")).is_sensor());
}

#[test]
fn only_the_alerts_hosts_can_be_named() {
    let grounds = sample("WB-2026-0601-0002").grounds;
    assert_eq!(grounds.host("fs-02"), grounds.host("10.20.1.12"));
    assert_eq!(grounds.host("fs-02").unwrap().name, "FS-02");
    assert_eq!(grounds.host("DC-01").unwrap_err().code, "unknown_host");
}
