use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wire::Refusal;
use worker::wasm_bindgen::JsValue;
use worker::{Env, Headers, Method, Request, RequestInit, RequestRedirect, Response};

use crate::Outcome;

/// A variable or secret of this Worker. An empty one counts as unset.
pub fn setting(env: &Env, name: &str) -> Option<String> {
    env.var(name).ok().map(|value| value.to_string()).filter(|value| !value.is_empty())
}

pub fn bearer(request: &Request) -> Option<String> {
    let header = request.headers().get("authorization").ok()??;
    let (scheme, token) = header.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().to_owned())
}

/// A query parameter. An empty one counts as unset.
pub fn query(request: &Request, name: &str) -> Option<String> {
    let url = request.url().ok()?;
    let (_, value) = url.query_pairs().find(|(key, value)| key == name && !value.is_empty())?;
    Some(value.into_owned())
}

/// The whole body, refused as soon as it passes `limit` bytes.
pub async fn body(request: &mut Request, limit: usize) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    if request.inner().body().is_none() {
        return Ok(bytes);
    }
    let mut chunks = request.stream()?;
    while let Some(chunk) = chunks.next().await {
        bytes.extend(chunk?);
        if bytes.len() > limit {
            let message = format!("The body is over {limit} bytes. Nothing changed.");
            return Err(Refusal::new("too_large", message, "Send a smaller body.").into());
        }
    }
    Ok(bytes)
}

/// Decodes a JSON body, naming the field at fault. An empty body reads as `{}`.
pub fn json_body<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Refusal> {
    let mut reader = serde_json::Deserializer::from_slice(if bytes.is_empty() { b"{}" } else { bytes });
    let value = serde_path_to_error::deserialize(&mut reader).map_err(Refusal::invalid)?;
    reader.end().map_err(Refusal::invalid)?;
    Ok(value)
}

pub fn json(status: u16, value: &impl Serialize) -> Outcome<Response> {
    Ok(Response::from_json(value)?.with_status(status))
}

/// A JSON request to a binding, a Durable Object or an outside service.
pub fn request(method: Method, url: &str, bearer: Option<&str>, body: Option<&[u8]>) -> Outcome<Request> {
    let headers = Headers::new();
    headers.set("content-type", "application/json")?;
    if let Some(token) = bearer {
        headers.set("authorization", &format!("Bearer {token}"))?;
    }

    Ok(Request::new_with_init(
        url,
        RequestInit::new().with_method(method).with_headers(headers).with_body(body.and_then(js_body)),
    )?)
}

/// The request again, for a Durable Object. Its body is read first, within a limit: an object that
/// answers without reading a stream fails.
pub fn with_body(request: &Request, body: &[u8]) -> Outcome<Request> {
    // Some clients send a body with every method, and the runtime refuses to make such a request.
    let body = if matches!(request.method(), Method::Get | Method::Head) { &[] } else { body };
    let mut init = RequestInit::new();
    init.with_method(request.method())
        .with_headers(request.headers().clone())
        .with_redirect(RequestRedirect::Manual)
        .with_body(js_body(body));
    Ok(Request::new_with_init(&request.inner().url(), &init)?)
}

fn js_body(bytes: &[u8]) -> Option<JsValue> {
    (!bytes.is_empty()).then(|| worker::js_sys::Uint8Array::from(bytes).into())
}

pub async fn to_object(env: &Env, binding: &str, name: &str, request: Request) -> Outcome<Response> {
    Ok(env.durable_object(binding)?.get_by_name(name)?.fetch_with_request(request).await?)
}

/// The body of a reply from one of our own Workers or objects, whose refusal becomes ours.
pub async fn reply_of<T: DeserializeOwned>(mut response: Response) -> Outcome<T> {
    #[derive(serde::Deserialize)]
    struct Refused {
        error: Refusal,
    }
    let body = response.bytes().await?;
    if response.status_code() >= 400 {
        return Err(serde_json::from_slice::<Refused>(&body)?.error.into());
    }
    Ok(serde_json::from_slice(&body)?)
}

/// A response whose body is already text of the given type.
pub fn text(status: u16, content_type: &str, body: String) -> Outcome<Response> {
    Ok(Response::builder()
        .with_status(status)
        .with_header("content-type", content_type)?
        .fixed(body.into_bytes()))
}
