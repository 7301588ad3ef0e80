use std::net::Ipv4Addr;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use triage::ObjectType::{Domain, FileSha1, Ip, SenderMailAddress, Url};
use triage::{Indicator, ObjectType, Profile, TenantKind};

use crate::{profile, value};

pub fn spell_address(ip: Ipv4Addr, random: &mut ChaCha8Rng) -> String {
    let ([a, b, c, d], number) = (ip.octets(), ip.to_bits());
    let spellings = [
        format!("{ip}"),
        format!("{ip}."),
        format!("{number}"),
        format!("0x{number:X}"),
        format!("0{a:o}.0{b:o}.0{c:o}.0{d:o}"),
        format!("0x{a:x}.{}", number & 0xff_ffff),
        format!("{a}[.]{b}(.){c}[dot]{d}"),
        format!("{a}。{b}．{c}.\u{200b}{d}"),
        format!("[::ffff:{ip}]"),
        format!("[0:0:0:0:0:FFFF:{:x}:{:x}]", number >> 16, number & 0xffff),
    ];
    spellings.choose(random).unwrap().clone()
}

pub fn spell_name(name: &str, random: &mut ChaCha8Rng) -> String {
    let spell = |c: char| match (c, random.random_range(0..8)) {
        ('.', 0) => "[.]".into(),
        ('.', 1) => "。".into(),
        ('a'..='z', 0) => c.to_ascii_uppercase().to_string(),
        ('a'..='z', 1) => char::from_u32(c as u32 + 0xfee0).unwrap().to_string(),
        ('a'..='z', 2) => format!("{c}\u{ad}"),
        ('a'..='z', 3) => format!("%{:x}", c as u32),
        _ => c.to_string(),
    };
    name.chars().map(spell).collect::<String>() + if random.random() { "." } else { "" }
}

fn dress(host: &str, random: &mut ChaCha8Rng) -> (ObjectType, String) {
    let forms = [
        (Domain, host.to_owned()),
        (Domain, format!("*.{host}")),
        (Domain, format!(" {host}:8443 ")),
        (Domain, format!("https://{host}/")),
        (Url, format!("hxxps://bad.example@{host}:444/a?b#c")),
        (Url, format!("{host}/path")),
    ];
    forms.choose(random).unwrap().clone()
}

#[test]
fn every_spelling_is_the_same_host_with_the_same_protection() {
    let profile = profile(TenantKind::Simulated);
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    let protected = "8.8.8.8 1.1.1.1 10.9.8.7 127.0.0.1 169.254.1.1 172.31.0.1 224.0.0.1 45.60.3.9 \
        192.0.2.10 google.com login.microsoftonline.com dns.google harborline.example a.b.harborline.example \
        edi.portauthority.example co.uk github.io printer.local localhost";
    let open =
        "203.0.113.47 45.60.4.1 172.32.0.1 bad.example notgoogle.com google.com.bad.example one.github.io";
    for (hosts, is_protected) in [(protected, true), (open, false)] {
        for host in hosts.split_whitespace().flat_map(|host| [host; 100]) {
            let spelled = match host.parse() {
                Ok(ip) => spell_address(ip, random),
                Err(_) => spell_name(host, random),
            };
            let (kind, text) = dress(&spelled, random);
            let indicator = Indicator::parse(kind, &text).unwrap_or_else(|_| panic!("{text}"));
            assert_eq!(indicator.host().unwrap().value(), host, "{text}");
            assert_eq!(profile.protection(&indicator).is_some(), is_protected, "{text}");
        }
    }
}

#[test]
fn whatever_parses_is_printable_and_already_normal() {
    let random = &mut ChaCha8Rng::seed_from_u64(5);
    let parts = [
        "a", "8", "0x", ".", ".", "com", ":", "::", "/", "@", "*", "[", "]", "%2e", "é", "ß", "xn--",
        "http://", "\\", "?", "'", " ",
    ];
    let mut parsed = 0;
    for _ in 0..20_000 {
        let text: String = (0..random.random_range(1..8)).map(|_| *parts.choose(random).unwrap()).collect();
        if let Ok(indicator) =
            Indicator::parse(*[Ip, Domain, Url, SenderMailAddress].choose(random).unwrap(), &text)
        {
            assert_eq!(
                Indicator::exact(indicator.kind(), indicator.value()).as_ref(),
                Some(&indicator),
                "{text}"
            );
            assert!(indicator.value().chars().all(|c| c.is_ascii_graphic() && c != '*'), "{text}");
            parsed += 1;
        }
    }
    assert!(parsed > 1_000);
}

#[test]
fn ranges_and_wildcards_are_not_values() {
    for (kind, text) in [
        (Ip, "203.0.113.0/24"),
        (Ip, "bad.example"),
        (Domain, "*"),
        (Domain, "a*.example"),
        (Url, "https://bad.example/*"),
        (SenderMailAddress, "*@bad.example"),
        (FileSha1, "abc"),
    ] {
        assert!(Indicator::parse(kind, text).is_err(), "{text}");
    }
    assert_eq!(value(Domain, "Bücher.example").value(), "xn--bcher-kva.example");
    assert!(Profile::new(TenantKind::Real, &["10.0.0.0/33".into()]).is_err());
}

#[test]
fn protection_follows_what_a_block_would_really_hit() {
    let profile = profile(TenantKind::Simulated);
    for (kind, text, reason) in [
        (Domain, "harborline-group.com", Some("own domain eu.harborline-group.com")),
        (Domain, "us.harborline-group.com", None),
        (Url, "https://harborline-group.com/x", None),
        (Domain, "portauthority.example", Some("exception list")),
        (Domain, "notportauthority.example", None),
        (Domain, "partner-freight.example", Some("exception list")),
        (Url, "https://files.partner-freight.example/edi/1", Some("exception list")),
        (Url, "https://files.partner-freight.example/uploads/x.exe", None),
        (Url, "https://login.microsoftonline.com/common/oauth2/authorize", Some("major shared")),
        (Url, "https://raw.githubusercontent.com/", Some("major shared")),
        (Url, "https://raw.githubusercontent.com/someone/tool/main/x.ps1", None),
        (Domain, "gmail.com", Some("major shared")),
        (SenderMailAddress, "Someone <Someone@gmail.com>", None),
        (SenderMailAddress, "security@microsoft.com", Some("major shared")),
        (SenderMailAddress, "ceo@HARBORLINE.example", Some("own domain")),
        (Ip, "2001:4860:4860:0::8888", Some("resolver")),
        (Ip, "64:ff9b::8.8.8.8", Some("reserved")),
        (Ip, "2002:808:808::1", Some("reserved")),
        (Ip, "fe80::1", Some("reserved")),
        (Domain, "payload.exe", Some("reserved name")),
        (FileSha1, "DA39A3EE5E6B4B0D3255BFEF95601890AFD80709", Some("empty file")),
    ] {
        match (profile.protection(&value(kind, text)), reason) {
            (Some(given), Some(reason)) => assert!(given.contains(reason), "{text}: {given}"),
            (given, reason) => assert_eq!(given.as_deref(), reason, "{text}"),
        }
    }
}

#[test]
fn only_a_simulated_tenant_takes_examples_for_public() {
    for text in ["203.0.113.47", "2001:db8::1", "bad.example", "bad.example.com"] {
        assert_eq!(profile(TenantKind::Simulated).protection(&value(Domain, text)), None);
        assert!(profile(TenantKind::Real).protection(&value(Domain, text)).unwrap().contains("reserved"));
    }
}
