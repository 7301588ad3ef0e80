use percent_encoding::percent_decode_str;
use replay::topology::Question;
use worker::{Method, Request};

use super::store::Grant;

pub enum Route {
    Health,
    Sample,
    Create,
    Delete,
    SignIn(Grant),
    Login(String),
    Socket(String),
    Mcp,
    Findings,
    Topology(String, Question),
    GetNetwork(String),
    PutNetwork(String),
    DeleteNetwork(String),
}

impl Route {
    pub fn of(request: &Request) -> Option<Self> {
        let url = request.url().ok()?;
        let decode = |segment| percent_decode_str(segment).decode_utf8_lossy();
        let decoded: Vec<_> = url.path_segments()?.map(decode).collect();
        let segments: Vec<&str> = decoded.iter().map(AsRef::as_ref).collect();
        Some(match (request.method(), segments.as_slice()) {
            (Method::Get, ["api", "v1", "health"]) => Self::Health,
            (Method::Get, ["api", "v1", "sample"]) => Self::Sample,
            (Method::Get, ["api", "v1", "findings"]) => Self::Findings,
            // Vigil does not escape an asset's id, so it may span segments.
            (Method::Get, ["api", "v1", "topology", "asset", rest @ ..]) => match rest {
                [id @ .., "adjacent"] if !id.is_empty() => Self::Topology(id.join("/"), Question::Adjacent),
                [id @ .., "blast-radius"] if !id.is_empty() => {
                    Self::Topology(id.join("/"), Question::BlastRadius)
                }
                id => Self::Topology(id.join("/"), Question::Asset),
            },
            (Method::Post, ["api", "viewers"]) => Self::Create,
            (Method::Delete, ["api", "viewers", "me"]) => Self::Delete,
            (Method::Post, ["api", "v1", "sessions"]) => Self::SignIn(Grant::Page),
            (Method::Post, ["mcp-login"]) => Self::SignIn(Grant::Api),
            (Method::Post, ["mcp"]) => Self::Mcp,
            (Method::Get, ["login"]) => Self::Login(edge::query(request, "token").unwrap_or_default()),
            (Method::Get, ["api", "viewers", id, "ws"]) => Self::Socket(id.to_string()),
            (Method::Get, ["api", "networks", id]) => Self::GetNetwork(id.to_string()),
            (Method::Put, ["api", "networks", id]) => Self::PutNetwork(id.to_string()),
            (Method::Delete, ["api", "networks", id]) => Self::DeleteNetwork(id.to_string()),
            _ => return None,
        })
    }
}
