//! What every built-in scenario promises, beyond being valid.
#![cfg(test)]

use std::assert_matches;
use std::net::Ipv4Addr;
use std::rc::Rc;

use scenario::{Content, Deed, DeedKind, Query, Scenario, Story, Window, World};

/// Common top-level domains. Dotted words with other ends are file names and settings.
const PUBLIC_ENDS: [&str; 16] = [
    "com", "net", "org", "io", "co", "info", "biz", "ru", "cn", "uk", "de", "xyz", "top", "dev", "cloud",
    "site",
];

fn is_outside(word: &str) -> bool {
    if let Ok(address) = word.parse::<Ipv4Addr>() {
        return !(address.is_documentation()
            || address.is_private()
            || address.is_loopback()
            || address.is_unspecified());
    }
    match word.to_lowercase().rsplit('.').collect::<Vec<_>>()[..] {
        ["com" | "net" | "org", "example", ..] => false,
        [end, _, ..] => PUBLIC_ENDS.contains(&end),
        _ => false,
    }
}

fn outside_names(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-');
    words.map(|word| word.trim_matches('.')).filter(|word| is_outside(word)).collect()
}

fn story(id: &str) -> Story {
    Story { scenario: Rc::new(Scenario::from_toml(library::find(id).unwrap().text).unwrap()), seed: 0 }
}

fn deeds(choices: &[&str], target: Option<&str>) -> Vec<Deed> {
    let deed = |(index, choice): (usize, &&str)| Deed {
        at_ms: index as i64 * 30_000,
        kind: DeedKind::Choose { choice: choice.to_string(), target: target.map(str::to_owned) },
    };
    choices.iter().enumerate().map(deed).collect()
}

fn figure(world: &World, id: &str) -> f64 {
    let (metric, line) = world.metrics().find(|(metric, _)| metric.id == id).unwrap();
    metric.figure(line, world.now_ms)
}

#[test]
fn only_reserved_domains_and_addresses_appear() {
    let sample = "https://evil.com/a, 8.8.8.8. a@mail.example.org 203.0.113.9 bad.example totals.ts";
    assert_eq!(outside_names(sample), ["evil.com", "8.8.8.8"]);
    for entry in library::all() {
        assert_eq!(outside_names(entry.text), [""; 0], "{}", entry.id);
    }
}

#[test]
fn each_has_three_variants_varied_names_and_a_network() {
    for entry in library::all() {
        let scenario = story(entry.id).scenario;
        assert!(entry.variants >= 3 && entry.variants == scenario.variants.len(), "{}", entry.id);
        assert!(!scenario.names.is_empty() && !scenario.network.edges.is_empty(), "{}", entry.id);
        for (key, name) in &scenario.names {
            assert!(name.values.len() >= 3, "{}: {key}", entry.id);
        }
    }
    assert!(library::all().is_sorted_by_key(|entry| entry.difficulty));
}

#[test]
fn the_storefront_recovers_in_seconds_and_only_by_the_right_fix() {
    let story = story("storefront-outage");
    let after = |choice, at_ms| story.world(&deeds(&[choice], None), at_ms);
    assert_eq!(figure(&World::new(&story), "errorRate"), 0.23);
    assert!(figure(&after("scale_pool:default", 3000), "errorRate") > 0.02);
    assert!(figure(&after("scale_pool:default", 6000), "errorRate") < 0.02);
    assert_eq!(after("scale_pool:default", 60_000).ended.map(|(_, at_ms)| at_ms), Some(10_000));
    for wrong in ["rollback:deploy-1f3a", "disable_flag:new-checkout"] {
        assert!(figure(&after(wrong, 15_000), "errorRate") > 0.23);
        assert!(after(wrong, 600_000).ended.is_none());
    }

    let query =
        Query::Logs { service: "storefront-api".into(), window: Window::default(), filter: String::new() };
    let reading = World::new(&story).read(&query).unwrap();
    assert!(reading.planted);
    assert_matches!(reading.content, Content::Logs { lines, .. } if (200..600).contains(&lines.len()));
}

#[test]
fn resetting_before_revoking_lets_the_intruder_back_in() {
    let story = story("stolen-session");
    let rate =
        |choices: &[&str]| figure(&story.world(&deeds(choices, Some("victim")), 300_000), "filesPerMinute");
    assert_eq!(rate(&["revoke_sessions", "reset_credentials"]), 0.0);
    assert!(rate(&["reset_credentials", "revoke_sessions"]) > 0.0);
    assert_eq!(
        rate(&["reset_credentials", "revoke_sessions", "remove_sign_in_method", "revoke_sessions"]),
        0.0
    );
}

#[test]
fn deleting_the_mail_destroys_it_and_dawdling_loses_more_files() {
    let story = story("stolen-session");
    let mail = Query::Evidence { id: "phishing_mail".into() };
    let deleted = story.world(&deeds(&["handle_mail:delete"], None), 0);
    assert_matches!(deleted.read(&mail).unwrap().content, Content::Gone { .. });

    let taken = |at_ms| {
        let revoke = Deed { at_ms, ..deeds(&["revoke_sessions"], Some("victim")).remove(0) };
        figure(&story.world(&[revoke], 800_000), "filesTaken")
    };
    assert!(taken(600_000) > 2.0 * taken(60_000));
}
