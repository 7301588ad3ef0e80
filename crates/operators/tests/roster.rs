//! What depends on the clock. The rest is tested through the Workers.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use operators::api::{Change, Purpose, SignedChange};
use operators::{Occasion, Roster, TenantSettings};
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use serde_json::{Value, from_value, json};
use sha2::{Digest, Sha256};

const MINUTE: i64 = 60_000;

fn at(now: i64) -> Occasion<'static> {
    Occasion { origin: "http://localhost", now }
}

#[cfg(test)]
fn answer(kind: &str, challenge: &str) -> Value {
    let key = SigningKey::from_slice(&[1; 32]).unwrap();
    let mut spki = BASE64.decode("MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgA").unwrap();
    spki.extend(key.verifying_key().to_sec1_bytes());
    let client = json!({ "type": kind, "challenge": challenge, "origin": at(0).origin }).to_string();
    let authenticator = [&Sha256::digest("localhost")[..], &[0x05, 0, 0, 0, 1]].concat();
    let signature: Signature = key.sign(&[&authenticator[..], &Sha256::digest(&client)].concat());
    json!({ "id": "key", "response": {
        "clientDataJSON": BASE64.encode(client), "authenticatorData": BASE64.encode(authenticator),
        "publicKey": BASE64.encode(spki), "signature": BASE64.encode(signature.to_der()) } })
}

#[cfg(test)]
fn enrolled() -> Roster {
    let mut roster = Roster::new("secret".into()).unwrap();
    roster.add_link("Night operator", "code", 0).unwrap();
    let asked = roster.challenge(&Purpose::Enrol("code".into()), "", "n", 0).unwrap();
    let enrolment = answer("webauthn.create", &asked.challenge);
    let enrol = json!({ "code": "code", "ticket": asked.ticket, "enrolment": enrolment });
    roster.enrol(&from_value(enrol).unwrap(), "o1".into(), "token", at(0)).unwrap();
    roster
}

#[test]
fn links_and_sessions_lapse() {
    let mut roster = enrolled();
    roster.add_link("Bo", "other", 0).unwrap();
    let opens = |now| roster.challenge(&Purpose::Enrol("other".into()), "", "n", now).is_ok();
    assert_eq!([opens(60 * MINUTE - 1), opens(60 * MINUTE)], [true, false]);
    let lasts = |now| roster.session("token", now).is_ok();
    assert_eq!([lasts(120 * MINUTE - 1), lasts(120 * MINUTE)], [true, false]);
}

#[test]
fn a_challenge_lapses_and_its_ticket_cannot_be_extended() {
    let mut roster = enrolled();
    let asked = roster.challenge(&Purpose::SignIn {}, "", "n", 0).unwrap();
    let mut works = |ticket: &str, now| {
        let sign_in = json!({ "ticket": ticket, "assertion": answer("webauthn.get", &asked.challenge) });
        roster.sign_in(&from_value(sign_in).unwrap(), "new", at(now)).is_ok()
    };
    assert!(!works(&asked.ticket, 3 * MINUTE) && !works("999999999.n", 3 * MINUTE));
    assert!(works(&asked.ticket, 3 * MINUTE - 1));
}

#[test]
fn another_url_or_token_makes_it_read_only_again() {
    let mut roster = enrolled();
    roster.point_at("first".into());
    let (revision, settings) = roster.settings();
    let change = Change::Settings { revision, to: TenantSettings { read_only: false, ..settings.clone() } };
    let asked = roster.challenge(&Purpose::Change(change.clone()), "token", "n", 0).unwrap();
    let assertion = from_value(answer("webauthn.get", &asked.challenge)).unwrap();
    let session = roster.session("token", 0).unwrap().clone();
    roster.change(&session, &SignedChange { change, ticket: asked.ticket, assertion }, at(0)).unwrap();
    for (tenant, read_only) in [("first", false), ("second", true)] {
        roster.point_at(tenant.into());
        assert_eq!(roster.settings().1.read_only, read_only);
    }
}
