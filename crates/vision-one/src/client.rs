//! The one client, for the simulator and for a real tenant. It builds requests and decodes replies;
//! the caller does the sending, so any runtime can use it.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;
use wire::{Refusal, clip};

use crate::filter::any_of;
use crate::reply::{self, Error, Item, Page, Versioned};
use crate::{
    Alert, AlertUpdate, Detection, Endpoint, Exception, Indicator, Method, NewBlock, Note, ObjectType,
    Request, Response, Severity, Status, SuspiciousObject, Task, format_time, parse_time,
};

const BLOCK_LIST: [&str; 2] = ["threatintel", "suspiciousObjects"];
/// How far before and after an alert's events its detections are looked for.
const CONTEXT_MS: i64 = 30 * 60_000;

#[derive(Clone)]
pub struct Client {
    base: Url,
    token: String,
}

/// Send `request`, then pass the answer to [`Call::decode`].
#[derive(Clone, Debug)]
pub struct Call<T> {
    pub request: Request,
    success: u16,
    read: fn(&Response) -> Result<T, Error>,
}

/// Which alerts to list, newest first, ten to a page. An empty list matches everything.
#[derive(Clone, Debug, Default)]
pub struct AlertQuery {
    /// Milliseconds since the epoch. The platform's default is the last 24 hours.
    pub start: Option<i64>,
    pub end: Option<i64>,
    pub statuses: Vec<Status>,
    pub severities: Vec<Severity>,
}

impl Client {
    /// `base_url` is an origin such as `https://api.eu.xdr.trendmicro.com`. Plain HTTP would expose
    /// the token, so it is accepted only on loopback.
    pub fn new(base_url: &str, token: &str) -> Result<Self, Refusal> {
        let is_loopback = |url: &Url| url.host_str().is_some_and(wire::is_loopback);
        let base = Url::parse(base_url.trim())
            .ok()
            .filter(|url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url)))
            .filter(|url| matches!(url.path().trim_end_matches('/'), "" | "/v3.0"))
            .filter(|url| url.username().is_empty() && url.password().is_none() && url.query().is_none())
            .ok_or_else(|| {
                Refusal::invalid(
                    "The Vision One base URL must be an https origin, like https://api.xdr.trendmicro.com",
                )
            })?;
        let token = token.trim();
        if token.is_empty() || !token.bytes().all(|b| b.is_ascii_graphic()) {
            return Err(Refusal::invalid("The Vision One token must be one line of ASCII without spaces"));
        }
        Ok(Self { base, token: token.to_owned() })
    }

    pub fn check_connectivity(&self) -> Call<()> {
        self.call(Method::Get, &["healthcheck", "connectivity"], 200, |response| {
            let available =
                reply::json::<Value>(response)?.get("status").is_some_and(|status| status == "available");
            available.ok_or_else(|| reply::uncertain("the service does not say that it is available"))
        })
    }

    pub fn list_alerts(&self, query: &AlertQuery) -> Call<Page<Alert>> {
        let clause = |field, values: Value| {
            let values = values.as_array().into_iter().flatten().filter_map(Value::as_str);
            any_of(values.map(|value| (field, value))).map(|filter| format!("({filter})"))
        };
        let clauses = [clause("status", json!(query.statuses)), clause("severity", json!(query.severities))];
        let filter = clauses.into_iter().flatten().reduce(|left, right| format!("{left} and {right}"));
        self.get(&["workbench", "alerts"])
            .query("startDateTime", query.start.map(format_time))
            .query("endDateTime", query.end.map(format_time))
            .header("TMV1-Filter", filter)
    }

    pub fn get_alert(&self, id: &str) -> Call<Versioned<Alert>> {
        self.call(Method::Get, &["workbench", "alerts", id], 200, |response| {
            Ok(Versioned { value: reply::json(response)?, etag: response.header("etag").map(str::to_owned) })
        })
    }

    /// Rejected with status 412 if the alert has changed since `etag` was read.
    pub fn update_alert(&self, id: &str, etag: &str, update: &AlertUpdate) -> Call<()> {
        let etag: String =
            etag.trim_start_matches("W/").chars().filter(|c| c.is_ascii_graphic() && *c != '"').collect();
        self.call(Method::Patch, &["workbench", "alerts", id], 204, |_| Ok(()))
            .header("If-Match", Some(format!("\"{etag}\"")))
            .body(&json!(update))
    }

    /// Gives the new note's id, if the platform names it.
    pub fn add_note(&self, alert_id: &str, content: &str) -> Call<Option<String>> {
        let read = |response: &Response| Ok(response.header("location").and_then(reply::last_segment));
        self.call(Method::Post, &["workbench", "alerts", alert_id, "notes"], 201, read)
            .body(&json!({ "content": content }))
    }

    pub fn list_notes(&self, alert_id: &str) -> Call<Page<Note>> {
        self.list(&["workbench", "alerts", alert_id, "notes"])
    }

    /// The alert's own events, and what else its hosts did around then: the API has no filter by
    /// alert. `None` when the alert names neither an event nor a host.
    pub fn list_detections(&self, alert: &Alert) -> Option<Call<Page<Detection>>> {
        let events = || alert.filters().flat_map(|filter| &filter.matched_events);
        let hosts: Vec<Endpoint> = alert.hosts().take(20).map(|host| Endpoint::from(&host)).collect();
        let hosts = hosts.iter().map(|host| match host {
            Endpoint::AgentGuid(guid) => ("agentGuid", guid.as_str()),
            Endpoint::EndpointName(name) => ("endpointName", name.as_str()),
        });
        let filter = any_of(hosts.chain(events().map(|event| ("uuid", event.uuid.as_str()))))?;
        let first_seen =
            alert.indicators.iter().flat_map(|indicator| indicator.first_seen_date_times.iter().flatten());
        let times = events()
            .map(|event| &event.matched_date_time)
            .chain(first_seen)
            .chain([&alert.created_date_time]);
        let times: Vec<i64> = times.filter_map(|time| parse_time(time)).collect();
        let call = self
            .list(&["oat", "detections"])
            .query("detectedStartDateTime", times.iter().min().map(|time| format_time(time - CONTEXT_MS)))
            .query("detectedEndDateTime", times.iter().max().map(|time| format_time(time + CONTEXT_MS)));
        Some(call.header("TMV1-Filter", Some(filter)))
    }

    pub fn list_blocks(&self) -> Call<Page<SuspiciousObject>> {
        self.list(&BLOCK_LIST)
    }

    /// Narrows the block list to `indicator`, or to its type if the value cannot go in a filter.
    /// Either way, look through the pages with [`crate::Listed::is`].
    pub fn find_block(&self, indicator: &Indicator) -> Call<Page<SuspiciousObject>> {
        let (key, value) = (indicator.kind().key(), indicator.value());
        // The console writes hashes in capitals, and filters are not known to fold case.
        let is_hash = matches!(indicator.kind(), ObjectType::FileSha1 | ObjectType::FileSha256);
        let other = if is_hash { value.to_ascii_uppercase() } else { value.to_owned() };
        let filter = any_of([(key, value), (key, &other)]).or_else(|| any_of([("type", key)]));
        self.list_blocks().header("TMV1-Filter", filter)
    }

    /// Overwrites an entry that is already there, so look with [`Self::find_block`] first.
    pub fn add_block(&self, block: &NewBlock) -> Call<Item> {
        let element = json!({
            block.indicator.kind().key(): block.indicator.value(),
            "description": clip(&block.description, 1_000),
            "scanAction": "block",
            "riskLevel": "high",
            "daysToExpiration": block.days.map_or(-1, i32::from),
        });
        self.batch(&BLOCK_LIST, element)
    }

    pub fn delete_block(&self, indicator: &Indicator) -> Call<Item> {
        let element = json!({ indicator.kind().key(): indicator.value() });
        self.batch(&["threatintel", "suspiciousObjects", "delete"], element)
    }

    pub fn list_exceptions(&self) -> Call<Page<Exception>> {
        self.list(&["threatintel", "suspiciousObjectExceptions"])
    }

    pub fn isolate(&self, endpoint: &Endpoint, description: &str) -> Call<Item> {
        self.respond("isolate", endpoint, description)
    }

    pub fn restore(&self, endpoint: &Endpoint, description: &str) -> Call<Item> {
        self.respond("restore", endpoint, description)
    }

    pub fn get_task(&self, id: &str) -> Call<Task> {
        self.get(&["response", "tasks", id])
    }

    /// Tasks created from `since` on, in milliseconds: where to find one whose reply was lost.
    pub fn list_tasks(&self, since: i64) -> Call<Page<Task>> {
        self.get(&["response", "tasks"]).query("startDateTime", Some(format_time(since)))
    }

    /// `call` again, for the page at `next_link`. The token goes along, so a link to another origin
    /// or resource is an error.
    pub fn next_page<T>(&self, mut call: Call<Page<T>>, next_link: &str) -> Result<Call<Page<T>>, Error> {
        let path = Url::parse(&call.request.url).map_or_default(|url| url.path().to_owned());
        let link = Url::parse(next_link)
            .ok()
            .filter(|link| link.origin() == self.base.origin() && link.path() == path);
        call.request.url =
            link.ok_or_else(|| reply::uncertain("the link to the next page leads elsewhere"))?.into();
        Ok(call)
    }

    fn respond(&self, action: &str, endpoint: &Endpoint, description: &str) -> Call<Item> {
        let mut element = json!(endpoint);
        if let Some(fields) = element.as_object_mut() {
            fields.insert("description".into(), clip(description, 20_480).into());
        }
        self.batch(&["response", "endpoints", action], element)
    }

    /// One element to a request, so that each approval has an outcome of its own.
    fn batch(&self, path: &[&str], element: Value) -> Call<Item> {
        self.call(Method::Post, path, 207, reply::item).body(&Value::Array(vec![element]))
    }

    fn list<T: DeserializeOwned>(&self, path: &[&str]) -> Call<Page<T>> {
        self.get(path).query("top", Some("200".into()))
    }

    fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Call<T> {
        self.call(Method::Get, path, 200, reply::json)
    }

    fn call<T>(
        &self,
        method: Method,
        path: &[&str],
        success: u16,
        read: fn(&Response) -> Result<T, Error>,
    ) -> Call<T> {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            // A URL cannot hold a segment of dots or nothing; left out, it would name another route.
            let named =
                path.iter().map(|segment| if segment.trim_matches('.').is_empty() { "-" } else { segment });
            segments.clear().push("v3.0").extend(named);
        }
        let headers = vec![("Authorization".into(), format!("Bearer {}", self.token))];
        Call { request: Request { method, url: url.into(), headers, body: Vec::new() }, success, read }
    }
}

impl<T> Call<T> {
    /// When no answer came at all, the outcome is [`Error::Uncertain`].
    pub fn decode(&self, response: &Response) -> Result<T, Error> {
        let read = |response: &Response| {
            if response.status == self.success {
                (self.read)(response)
            } else {
                Err(reply::failure(response))
            }
        };
        read(response).or_else(|_| {
            // Errors are logged and shown, and a proxy's error page may quote the request's headers.
            let token =
                self.request.header("authorization").unwrap_or_default().trim_start_matches("Bearer ");
            let body = String::from_utf8_lossy(&response.body).replace(token, "[token]").into_bytes();
            read(&Response { status: response.status, headers: response.headers.clone(), body })
        })
    }

    fn query(mut self, name: &str, value: Option<String>) -> Self {
        if let (Some(value), Ok(mut url)) = (value, Url::parse(&self.request.url)) {
            url.query_pairs_mut().append_pair(name, &value);
            self.request.url = url.into();
        }
        self
    }

    fn header(mut self, name: &str, value: Option<String>) -> Self {
        self.request.headers.extend(value.map(|value| (name.to_owned(), value)));
        self
    }

    fn body(mut self, json: &Value) -> Self {
        self.request.body = json.to_string().into_bytes();
        self.header("Content-Type", Some("application/json;charset=utf-8".into()))
    }
}
