//! Values that are never blocked, whoever asks.

use std::net::IpAddr;

use ipnet::IpNet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;
use vision_one::{Indicator, Listed, ObjectType};
use wire::{Refusal, clip};

use crate::known::{self, lists};

const MAX_OWN_ENTRIES: usize = 200;
const RESOLVER: &str = "It is a public DNS resolver, which name lookups may depend on.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TenantKind {
    Simulated,
    Real,
}

/// What protection needs to know about a tenant. A simulated one treats the documentation ranges
/// and example domains as public.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    kind: TenantKind,
    own_domains: Vec<String>,
    own_ranges: Vec<IpNet>,
    /// The exception list, or just the entry that [`exception_for`] found for the value in question.
    pub exceptions: Vec<Listed>,
}

impl Profile {
    /// `own` lists the tenant's domains, addresses and CIDR ranges, in any order.
    pub fn new(kind: TenantKind, own: &[String]) -> Result<Self, Refusal> {
        if own.len() > MAX_OWN_ENTRIES {
            return Err(Refusal::invalid(format!("List at most {MAX_OWN_ENTRIES} own domains and ranges")));
        }
        let mut profile =
            Self { kind, own_domains: Vec::new(), own_ranges: Vec::new(), exceptions: Vec::new() };
        for entry in own {
            if let Ok(range) = entry.trim().parse::<IpNet>() {
                profile.own_ranges.push(range.trunc());
                continue;
            }
            let host = Indicator::parse(ObjectType::Domain, entry).map_err(|_| {
                Refusal::invalid(format!("`{}` is not a domain, an address or a CIDR range", clip(entry, 80)))
            })?;
            match host.value().parse::<IpAddr>() {
                Ok(ip) => profile.own_ranges.push(ip.into()),
                Err(_) => profile.own_domains.push(host.value().to_owned()),
            }
        }
        Ok(profile)
    }

    pub fn kind(&self) -> TenantKind {
        self.kind
    }

    pub fn has_own_entries(&self) -> bool {
        !self.own_domains.is_empty() || !self.own_ranges.is_empty()
    }

    /// Why `indicator` must not be blocked, as a sentence, or `None` if it may be.
    ///
    /// A URL or sender is protected when its host is, with two exceptions where the value is one
    /// stranger's: a mailbox at a public mail provider, and a file on a host for uploads.
    pub fn protection(&self, indicator: &Indicator) -> Option<String> {
        if exception_for(&self.exceptions, indicator).is_some() {
            return Some(
                "It is on the tenant's exception list, or blocking it would cover an entry there.".into(),
            );
        }
        let Some(host) = indicator.host() else {
            return lists(known::EMPTY_HASHES, indicator.value())
                .then(|| "It is the hash of every empty file.".into());
        };
        match host.value().parse() {
            Ok(ip) => self.address_protection(ip),
            Err(_) => self.domain_protection(host.value(), indicator),
        }
    }

    fn address_protection(&self, ip: IpAddr) -> Option<String> {
        let within = |ranges: &str| {
            ranges
                .split_whitespace()
                .filter_map(|range| range.parse::<IpNet>().ok())
                .find(|range| range.contains(&ip))
        };
        if within(known::RESOLVER_RANGES).is_some() {
            return Some(RESOLVER.into());
        }
        if let Some(range) = self.own_ranges.iter().find(|range| range.contains(&ip)) {
            return Some(format!("It is in the tenant's own range {range}."));
        }
        let documentation = within(known::DOCUMENTATION_RANGES).filter(|_| self.kind == TenantKind::Real);
        let reserved = within(known::RESERVED_RANGES).or(documentation);
        reserved.map(|range| format!("It is in the private or reserved range {range}."))
    }

    fn domain_protection(&self, name: &str, indicator: &Indicator) -> Option<String> {
        // Blocking a domain takes what lies under it along; blocking a URL or a sender does not.
        let is_domain = indicator.kind() == ObjectType::Domain;
        let touches = |other: &&str| is_within(name, other) || (is_domain && is_within(other, name));
        let touched = |list: &'static str| list.split_whitespace().find(touches);
        let under = |list: &str| list.split_whitespace().any(|other| is_within(name, other));

        let is_example = under(known::EXAMPLE_DOMAINS);
        let is_public = psl::suffix(name.as_bytes()).is_some_and(|suffix| suffix.is_known());
        if under(known::RESERVED_DOMAINS)
            || if is_example { self.kind == TenantKind::Real } else { !is_public }
        {
            return Some("It is an internal or reserved name, not one on the public internet.".into());
        }
        if let Some(own) = self.own_domains.iter().map(String::as_str).find(touches) {
            return Some(format!("Blocking it would hit the tenant's own domain {own}."));
        }
        if is_one_strangers(name, indicator) {
            return None;
        }
        if psl::domain_str(name).is_none() {
            return Some("It is a public suffix, under which unrelated owners have their names.".into());
        }
        if touched(known::RESOLVER_DOMAINS).is_some() {
            return Some(RESOLVER.into());
        }
        let shared = touched(known::SHARED_DOMAINS).or_else(|| touched(known::MAIL_PROVIDERS));
        shared.map(|shared| format!("Blocking it would hit {shared}, a major shared domain."))
    }
}

/// The first exception that covers `indicator` or its host, or that blocking it would cover.
pub fn exception_for<'a>(exceptions: &'a [Listed], indicator: &Indicator) -> Option<&'a Listed> {
    let host = indicator.host();
    let is_host = matches!(indicator.kind(), ObjectType::Domain | ObjectType::Ip);
    let lies_under = |exception: &Listed| {
        // Without its wildcards an entry is an ordinary value, which has a host.
        let fixed = exception.value.replace("*.", "").replace('*', "");
        let host = Indicator::parse(exception.kind, &fixed).ok().and_then(|entry| entry.host());
        host.is_some_and(|host| is_within(host.value(), indicator.value()))
    };
    exceptions.iter().find(|exception| {
        exception.covers(indicator)
            || host.as_ref().is_some_and(|host| exception.covers(host))
            || (is_host && lies_under(exception))
    })
}

fn is_one_strangers(name: &str, indicator: &Indicator) -> bool {
    let depth = |url: Url| url.path().split('/').filter(|part| !part.is_empty()).count();
    match indicator.kind() {
        ObjectType::SenderMailAddress => lists(known::MAIL_PROVIDERS, name),
        ObjectType::Url => {
            lists(known::UPLOAD_HOSTS, name) && Url::parse(indicator.value()).map_or(0, depth) >= 3
        }
        _ => false,
    }
}

fn is_within(name: &str, parent: &str) -> bool {
    name.strip_suffix(parent).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
