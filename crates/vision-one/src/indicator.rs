//! Values that can go on the block list, each with one spelling.

use std::fmt;
use std::net::IpAddr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Host, Url};
use wire::{Refusal, clip, plain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ObjectType {
    Ip,
    Domain,
    Url,
    FileSha1,
    FileSha256,
    SenderMailAddress,
}

/// A type and a normalised value. Two spellings of one thing compare equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Indicator {
    #[serde(rename = "type")]
    kind: ObjectType,
    value: String,
}

impl ObjectType {
    pub const ALL: [Self; 6] =
        [Self::Ip, Self::Domain, Self::Url, Self::FileSha1, Self::FileSha256, Self::SenderMailAddress];

    /// The type's name, which is also the JSON key of a value of that type.
    pub fn key(self) -> &'static str {
        match self {
            Self::Ip => "ip",
            Self::Domain => "domain",
            Self::Url => "url",
            Self::FileSha1 => "fileSha1",
            Self::FileSha256 => "fileSha256",
            Self::SenderMailAddress => "senderMailAddress",
        }
    }

    /// What a person calls a value of this type.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Ip => "IP address",
            Self::Domain => "domain",
            Self::Url => "URL",
            Self::FileSha1 | Self::FileSha256 => "file",
            Self::SenderMailAddress => "sender",
        }
    }

    pub fn max_length(self) -> usize {
        match self {
            Self::Ip => 39,
            Self::Domain => 253,
            Self::Url => 2048,
            Self::FileSha1 => 40,
            Self::FileSha256 => 64,
            Self::SenderMailAddress => 320,
        }
    }

    fn expected(self) -> &'static str {
        match self {
            Self::Ip => "one IP address",
            Self::Domain => "one domain name",
            Self::Url => "one http or https URL without wildcards",
            Self::FileSha1 => "40 hex digits",
            Self::FileSha256 => "64 hex digits",
            Self::SenderMailAddress => "one mail address",
        }
    }
}

impl Indicator {
    /// Reads a value as people and models write it: defanged, in any case or script, with a port,
    /// a user or a leading `*.`. An address given as a domain comes back with the type `ip`.
    pub fn parse(kind: ObjectType, text: &str) -> Result<Self, Refusal> {
        let read = || {
            let text = refang(&plain(text));
            match kind {
                ObjectType::Ip | ObjectType::Domain => {
                    let host = loose_host(&text)?;
                    (kind == ObjectType::Domain || host.kind == kind).then_some(host)
                }
                ObjectType::Url if !text.contains("://") => Self::exact(kind, &format!("http://{text}")),
                ObjectType::SenderMailAddress => {
                    let named = text.strip_suffix('>').and_then(|text| text.rsplit_once('<'));
                    let address = named.map_or(text.as_str(), |(_, address)| address);
                    Self::exact(kind, address.trim_start_matches("mailto:"))
                }
                _ => Self::exact(kind, &text),
            }
        };
        (text.len() <= 4096).then(read).flatten().ok_or_else(|| {
            Refusal::invalid(format!(
                "A value of type {} must be {}, not `{}`",
                kind.key(),
                kind.expected(),
                clip(text, 80)
            ))
        })
    }

    /// Normalises a value that is already well formed, as a sensor or the API writes it.
    pub fn exact(kind: ObjectType, text: &str) -> Option<Self> {
        let value = match kind {
            ObjectType::Ip => text.parse::<IpAddr>().ok()?.to_canonical().to_string(),
            ObjectType::Domain => host(text).filter(|host| host.kind == kind)?.value,
            ObjectType::Url => url(text)?,
            ObjectType::FileSha1 | ObjectType::FileSha256 => {
                let is_hash = text.len() == kind.max_length() && text.bytes().all(|b| b.is_ascii_hexdigit());
                is_hash.then(|| text.to_ascii_lowercase())?
            }
            ObjectType::SenderMailAddress => {
                let (user, domain) = text.split_once('@')?;
                let allowed = |b: u8| b.is_ascii_alphanumeric() || b".!#$%&'+-/=?^_`{|}~".contains(&b);
                let user = Some(user).filter(|user| !user.is_empty() && user.bytes().all(allowed))?;
                format!("{}@{}", user.to_ascii_lowercase(), Self::exact(ObjectType::Domain, domain)?.value)
            }
        };
        (value.len() <= kind.max_length()).then_some(Self { kind, value })
    }

    pub fn kind(&self) -> ObjectType {
        self.kind
    }

    /// Always printable ASCII.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The address or domain that this value is, or lies on. A hash has none.
    pub fn host(&self) -> Option<Self> {
        match self.kind {
            ObjectType::Ip | ObjectType::Domain => Some(self.clone()),
            ObjectType::Url => host(Url::parse(&self.value).ok()?.host_str()?),
            ObjectType::SenderMailAddress => host(self.value.split_once('@')?.1),
            ObjectType::FileSha1 | ObjectType::FileSha256 => None,
        }
    }
}

impl fmt::Display for Indicator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.key(), self.value)
    }
}

/// Undoes the usual ways of making a link unclickable, such as `hxxp://evil[.]example`.
pub fn refang(text: &str) -> String {
    const MARKS: [(&str, &str); 16] = [
        ("[.]", "."),
        ("(.)", "."),
        ("{.}", "."),
        ("[dot]", "."),
        ("(dot)", "."),
        ("[DOT]", "."),
        ("[:]", ":"),
        ("[://]", "://"),
        ("[/]", "/"),
        ("[@]", "@"),
        ("[at]", "@"),
        ("(at)", "@"),
        ("hxxp://", "http://"),
        ("hxxps://", "https://"),
        ("hXXp://", "http://"),
        ("hXXps://", "https://"),
    ];
    MARKS.iter().fold(text.to_owned(), |text, (mark, meant)| text.replace(mark, meant))
}

/// The host in text that may also have a scheme, a user or a port. A path would be dropped
/// unseen, and `/24` with it, so it is refused.
fn loose_host(text: &str) -> Option<Indicator> {
    let text = text.split_once("://").map_or(text, |(_, rest)| rest).trim_start_matches(['*', '.']);
    Indicator::exact(ObjectType::Ip, text).or_else(|| {
        let url = Url::parse(&format!("http://{text}")).ok()?;
        host(url.host_str().filter(|_| url.path() == "/" && url.query().is_none())?)
    })
}

/// Reads a host as a browser does, which covers IDNA and octal, hex and short IPv4 forms.
fn host(text: &str) -> Option<Indicator> {
    let address = |ip: IpAddr| Indicator { kind: ObjectType::Ip, value: ip.to_canonical().to_string() };
    match Host::parse(text).ok()? {
        Host::Ipv4(ip) => Some(address(ip.into())),
        Host::Ipv6(ip) => Some(address(ip.into())),
        Host::Domain(name) if name.ends_with('.') => host(name.trim_end_matches('.')),
        Host::Domain(name) => {
            let allowed = |b: u8| b.is_ascii_alphanumeric() || b == b'-' || b == b'_';
            let is_label = |label: &str| (1..=63).contains(&label.len()) && label.bytes().all(allowed);
            let is_name = name.len() <= ObjectType::Domain.max_length() && name.split('.').all(is_label);
            is_name.then_some(Indicator { kind: ObjectType::Domain, value: name })
        }
    }
}

fn url(text: &str) -> Option<String> {
    let mut url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let host = host(url.host_str()?)?;
    match host.value.parse() {
        Ok(ip) => url.set_ip_host(ip).ok()?,
        Err(_) => url.set_host(Some(&host.value)).ok()?,
    }
    url.set_username("").ok()?;
    url.set_password(None).ok()?;
    url.set_fragment(None);
    // The platform would read a star as a wildcard, and block more than was shown.
    Some(String::from(url)).filter(|url| !url.contains('*'))
}
